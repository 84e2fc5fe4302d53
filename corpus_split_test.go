package medspan_test

import (
	"fmt"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestHoldOutKeepsRareLabelsAndKnownTextsOutOfDev(t *testing.T) {
	var corpus medspan.Corpus
	for i := range 10 {
		corpus = append(corpus, marked.Parse(fmt.Sprint(i), fmt.Sprintf("Tiene [tos](L%d) %d. Vino el %[2]d. Sin cambios.", max(i, 5), i)))
	}
	for seed := range uint64(5) {
		train, dev := corpus.Sentences().HoldOut(0.5, seed)
		if len(train.Labels()) != 5 || len(dev) == 0 || len(train)%3 != 0 || len(train)/3+len(dev)/2 != 10 || len(train.Shared(dev)) > 0 {
			t.Errorf("seed %d: %d training sentences with the labels %v, and %d for dev", seed, len(train), train.Labels(), len(dev))
		}
	}
	if train, dev := corpus[5:].HoldOut(0.5, 1); len(train) != 5 || dev != nil {
		t.Errorf("where each label is rare: %d and %d documents", len(train), len(dev))
	}
}
