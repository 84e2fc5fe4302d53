package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A row is a whole number of cache lines, of two vectors each. The kernels take two
// lines at a time, which gives four independent sums, and then any last line.
var rowTiles = []int{4, 2}

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// rowAddress returns the address of the row whose number is at index.
func rowAddress(table, rowBytes reg.Register, index Mem) reg.Register {
	address := GP64()
	MOVLQSX(index, address)
	IMULQ(rowBytes, address)
	ADDQ(table, address)
	return address
}

func nthVector(start reg.Register, n int) Mem { return Mem{Base: start, Disp: n * vectorBytes} }

func rowDots() {
	kernel("rowDots", "(scores, x, table []float32, rows []int32)")
	scores, table, rows, rowBytes := base("scores"), base("table"), base("rows"), length("x")
	SHLQ(U8(2), rowBytes)
	repeat("row", length("rows"), 1, func() {
		x, row, left := base("x"), rowAddress(table, rowBytes, Mem{Base: rows}), length("x")
		sums := []reg.VecVirtual{cleared(), cleared(), cleared(), cleared()}
		for _, tile := range rowTiles {
			repeat(fmt.Sprint("tile", tile), left, tile*lanes, func() {
				for v := range tile {
					VFMADD231PS(nthVector(row, v), load(nthVector(x, v)), sums[v])
				}
				ADDQ(U32(tile*vectorBytes), x)
				ADDQ(U32(tile*vectorBytes), row)
			})
		}
		VADDPS(sums[1], sums[0], sums[0])
		VADDPS(sums[3], sums[2], sums[2])
		VADDPS(sums[2], sums[0], sums[0])
		VMOVSS(combineLanes(sums[0], VADDPS), Mem{Base: scores})
		ADDQ(U8(4), scores)
		ADDQ(U8(4), rows)
	})
	finish()
}

// exchange keeps a tile of x in registers while it goes through the rows. rowDots has
// just brought them into the cache, so it is free to prefetch the next rows.
func exchange() {
	kernel("exchange", "(x, table []float32, rows []int32, gains []float32, next []int32)")
	x, table, rows, gains, next := base("x"), base("table"), base("rows"), base("gains"), base("next")
	left, rowBytes := length("x"), length("x")
	SHLQ(U8(2), rowBytes)
	for _, tile := range rowTiles {
		repeat(fmt.Sprint("tile", tile), left, tile*lanes, func() {
			var old, sums []reg.VecVirtual
			for v := range tile {
				old, sums = append(old, load(nthVector(x, v))), append(sums, cleared())
			}
			i := GP64()
			XORQ(i, i)
			repeat(fmt.Sprint("row", tile), length("rows"), 1, func() {
				row, gain := rowAddress(table, rowBytes, Mem{Base: rows, Index: i, Scale: 4}), YMM()
				ahead := rowAddress(table, rowBytes, Mem{Base: next, Index: i, Scale: 4})
				VBROADCASTSS(Mem{Base: gains, Index: i, Scale: 4}, gain)
				for v := range tile {
					if v%2 == 0 {
						PREFETCHT0(nthVector(ahead, v))
					}
					value := load(nthVector(row, v))
					VFMADD231PS(gain, value, sums[v])
					VFMADD231PS(gain, old[v], value)
					VMOVUPS(value, nthVector(row, v))
				}
				INCQ(i)
			})
			for v := range tile {
				VADDPS(old[v], sums[v], sums[v])
				VMOVUPS(sums[v], nthVector(x, v))
			}
			ADDQ(U32(tile*vectorBytes), x)
			ADDQ(U32(tile*vectorBytes), table)
		})
	}
	finish()
}
