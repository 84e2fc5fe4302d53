package augment

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/meaning"
)

func TestAnOppositeIsNoSynonym(t *testing.T) {
	recipe, words := DefaultRecipe(), meaning.Builtin().Reader("")
	for pair, want := range map[[2]string]int{
		{"superior", "inferior"}: 0, {"aumentado", "disminuido"}: 0, {"disminución", "aumento"}: 0, {"dolor", "indolora"}: 0,
		{"hipertensión", "hipotensión"}: 0, {"febril", "afebril"}: 0, {"acute", "chronic"}: 0, {"benigne", "maligne"}: 0,
		{"dolor", "molestia"}: 1, {"aumento", "incremento"}: 1, {"fever", "pyrexia"}: 1,
	} {
		neighbors := []medspan.Neighbor{{Word: pair[1], Cosine: 0.99}}
		if got := synonymsAmong(neighbors, pair[0], newWordFilter(recipe), words, recipe); len(got) != want {
			t.Errorf("%s has the synonyms %v", pair[0], got)
		}
	}
}
