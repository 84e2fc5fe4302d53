package eval_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// system returns n gold mentions and n predictions, about three in four of them right.
func system(n, perDocument int) (gold, predicted []medspan.Mention) {
	random := rand.New(rand.NewPCG(1, 0))
	labels := []string{"ENFERMEDAD", "FARMACO", "PROCEDIMIENTO", "SINTOMA"}
	for i := range n {
		text := fmt.Sprint("Dolor de grado ", random.IntN(n/2))
		m := medspan.Mention{Document: fmt.Sprint("note-", i/perDocument), Label: labels[random.IntN(4)], Text: text}
		m.Start = i % perDocument * 100
		m.End = m.Start + len(text)
		gold = append(gold, m)
		switch random.IntN(12) {
		case 0:
			m.Start, m.Text = m.Start+6, text[6:]
		case 1:
			m.Start, m.End = m.Start+50, m.End+50
		case 2:
			m.Label = labels[random.IntN(4)]
		}
		predicted = append(predicted, m)
	}
	return gold, predicted
}

func BenchmarkNER(b *testing.B) {
	for _, size := range [][2]int{{100_000, 20}, {1_000_000, 20}, {1_000_000, 1_000_000}} {
		b.Run(fmt.Sprintf("mentions=%d/perDocument=%d", size[0], size[1]), func(b *testing.B) {
			gold, predicted := system(size[0], size[1])
			b.ReportAllocs()
			for b.Loop() {
				ner(b, gold, predicted, nil)
			}
		})
	}
}

func BenchmarkReadMentions(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("mentions=", n), func(b *testing.B) {
			gold, _ := system(n, 20)
			var file bytes.Buffer
			fixture.Check(b, eval.WriteMentions(&file, gold, nil))
			b.SetBytes(int64(file.Len()))
			b.ReportAllocs()
			for b.Loop() {
				_, err := eval.ReadMentions(bytes.NewReader(file.Bytes()), nil)
				fixture.Check(b, err)
			}
		})
	}
}
