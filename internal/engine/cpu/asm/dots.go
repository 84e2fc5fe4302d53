package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// quantizedDots multiplies two queries by four vectors at a time. The vectors are
// widened to 16 bits, so that no sum saturates.
func quantizedDots() {
	kernel("quantizedDots", "(first, second *float32, firstQuery, secondQuery *int16, vectors *int8, scales *float32, count, depth int)")
	const tile, step = 4, 16
	scores := []reg.Register{integer("first"), integer("second")}
	vectors, scales, depth := integer("vectors"), integer("scales"), integer("depth")
	repeat("tile", integer("count"), tile, func() {
		var sums [2][tile]reg.VecVirtual
		for q := range sums {
			for v := range tile {
				sums[q][v] = cleared()
			}
		}
		queries, upper, lower := []reg.Register{integer("firstQuery"), integer("secondQuery")}, copyOf(vectors), GP64()
		LEAQ(Mem{Base: upper, Index: depth, Scale: 2}, lower)
		repeat("step", copyOf(depth), step, func() {
			words := []reg.VecVirtual{load(Mem{Base: queries[0]}), load(Mem{Base: queries[1]})}
			for v := range tile {
				widened := YMM()
				VPMOVSXBW(nthRow([]reg.Register{upper, lower}[v/2], depth, v%2), widened)
				for q := range sums {
					pairs := YMM()
					VPMADDWD(words[q], widened, pairs)
					VPADDD(pairs, sums[q][v], sums[q][v])
				}
			}
			ADDQ(U8(2*step), queries[0])
			ADDQ(U8(2*step), queries[1])
			ADDQ(U8(step), upper)
			ADDQ(U8(step), lower)
		})
		for q, s := range sums {
			VPHADDD(s[1], s[0], s[0])
			VPHADDD(s[3], s[2], s[2])
			VPHADDD(s[2], s[0], s[0])
			totals := XMM()
			VEXTRACTI128(U8(1), s[0], totals)
			VPADDD(s[0].AsX(), totals, totals)
			VCVTDQ2PS(totals, totals)
			VMULPS(Mem{Base: scales}, totals, totals)
			VMOVUPS(totals, Mem{Base: scores[q]})
			ADDQ(U8(4*tile), scores[q])
		}
		ADDQ(U8(4*tile), scales)
		LEAQ(Mem{Base: vectors, Index: depth, Scale: tile}, vectors)
	})
	finish()
}
