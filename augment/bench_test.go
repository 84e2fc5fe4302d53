package augment

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

// BenchmarkOneSentence shows how the time grows with a sentence's mentions, as in a list with no full stop.
func BenchmarkOneSentence(b *testing.B) {
	encoder := encoderFunc(func(text string) []float32 { return []float32{1, float32(text[len(text)-1])} })
	for _, mentions := range []int{1000, 10_000} {
		var text strings.Builder
		var terms []string
		for i := range mentions {
			word := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
			fmt.Fprintf(&text, "[dolor x%s](SINTOMA), ", word)
			terms = append(terms, "||molestia x"+word)
		}
		corpus := corpusOf(text.String())
		b.Run(fmt.Sprint("synonyms/", mentions), func(b *testing.B) {
			for b.Loop() {
				_, _, err := Synonyms(b.Context(), corpus, listed{"dolor": "molestia pinchazo"}, nil)
				fixture.Check(b, err)
			}
		})
		b.Run(fmt.Sprint("context/", mentions), func(b *testing.B) {
			for b.Loop() {
				_, _, err := Context(b.Context(), corpus, encoder, termsOf(terms...), recipeWith(func(r *Recipe) { r.RareBelow = 2 }))
				fixture.Check(b, err)
			}
		})
	}
}
