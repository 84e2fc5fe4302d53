package cpu

// The products of a search run on the calling thread, and read the caller's memory
// directly. Their scores have a row for each query.

// Dots sets scores to the products of row-major queries and vectors.
func (d *Device) Dots(scores, queries, vectors []float32, depth int) {
	scratch := getArena()
	defer scratch.release()
	count := len(vectors) / depth
	for start := 0; start < count; start += blockCols {
		cols := min(blockCols, count-start)
		scratch.used = 0
		b := d.packTransposed(scratch.take(packedLen(depth, cols)), rowMajor(vectors[start*depth:], depth), cols, depth)
		d.run(product{
			rows: len(queries) / depth, cols: cols, depth: depth,
			a: rowMajor(queries, depth), b: b, base: zero, c: rowMajor(scores[start:], count),
		}, scratch)
	}
}

// QuantizedDots sets scores to the products of queries and row-major vectors,
// each times its vector's scale. The sums are exact if they fit in 32 bits.
func (d *Device) QuantizedDots(scores []float32, queries [][]int16, vectors []int8, scales []float32) {
	const block = 128 // vectors that stay in cache until every query has used them
	count := len(scales)
	for start := 0; start < count; start += block {
		end, depth := min(start+block, count), len(vectors)/count
		for first := 0; first < len(queries); first += 2 {
			second := min(first+1, len(queries)-1)
			d.kernels.quantizedDots(
				[2][]float32{row(scores, first, count)[start:end], row(scores, second, count)[start:end]},
				[2][]int16{queries[first], queries[second]}, vectors[start*depth:end*depth], scales[start:end])
		}
	}
}
