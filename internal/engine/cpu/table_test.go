package cpu

import (
	"math/rand/v2"
	"testing"
)

func TestRowKernelsMatchTheirTwins(t *testing.T) {
	for _, width := range []int{5, 16, 32, 48, 304} {
		for _, rows := range [][]int32{{}, {8}, {3, 0, 3, 8, 1, 5, 2}} {
			// One array holds all arguments with gaps, so a stray write shows too.
			run := func(k kernels) []float32 {
				memory := normal(rand.New(rand.NewPCG(1, 2)), 10*width+50, 0.3)
				scores, x, table := memory[:len(rows)], memory[20:][:width], memory[width+30:][:9*width]
				k.rowDots(scores, x, table, rows)
				k.exchange(x, table, rows, memory[10:][:len(rows)], rows)
				return memory
			}
			expectClose(t, "rowDots and exchange", run(fastest()), run(portable{}), 1e-5)
		}
	}
}

func TestTable(t *testing.T) {
	table, err := New(1).NewTable(3, 2)
	if err != nil {
		t.Fatal(err)
	}
	defer table.Free()
	copy(table.Row(0), []float32{1, 2})
	copy(table.Row(2), []float32{3, -4})
	x, scores := table.NewVector(), make([]float32, 2)
	table.Mean(x, []int32{0, 2})
	table.Dots(scores, x, []int32{2, 0})
	expectClose(t, "dots with the mean", scores, []float32{10, 0}, 0)
	table.Exchange(x, []int32{0}, []float32{2}, []int32{1})
	table.Add(x, []int32{1, 1})
	expectClose(t, "the updated row", table.Row(0), []float32{5, 0}, 0)
	expectClose(t, "twice the updated vector", table.Row(1), []float32{8, 6}, 0)

	defer func() {
		if recover() == nil {
			t.Error("a row outside the table was read")
		}
	}()
	table.Dots(scores, x, []int32{3})
}
