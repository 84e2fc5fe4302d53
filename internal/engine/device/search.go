package device

// A Searcher is a device that searches an index in its own memory. The CPU is
// not one: it reads the index where it lies.
type Searcher interface {
	// Keep takes row-major vectors of bytes, and a scale for each.
	Keep(values []int8, scales []float32) (Vectors, error)
}

// Vectors are those that a [Searcher] keeps.
type Vectors interface {
	// Dots gives each query a row of scores: its exact products with the vectors
	// from start up to end, each times its scale. It is safe for concurrent use.
	Dots(scores []float32, queries [][]int16, start, end int) error
	Free()
}
