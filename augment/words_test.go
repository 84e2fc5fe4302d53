package augment

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestBuiltInLists(t *testing.T) {
	// Each language has function words, protected ones, and clinical words that look like either.
	for language, kinds := range map[string][3]string{
		"es": {"del La según", "No sin ningún NINGUN tres izquierda derecho", "tos pie ano mano"},
		"en": {"The of with", "not without doesn't denies three left right", "pain back ear"},
		"fr": {"l' des à", "n' pas sans aucune trois gauche droite", "dos sein pus"},
		"it": {"dell' È nei", "non senza nessuna tre sinistro destra", "ano tosse mano"},
		"pt": {"no pela à", "não nao sem nenhum três esquerdo direita", "dor pé mão"},
	} {
		words, err := WordsOf(language)
		fixture.Check(t, err)
		filter := newWordFilter(&Recipe{Words: words})
		for kind, holds := range []func(string) bool{filter.isFunctional, filter.protects, filter.mayReplace} {
			for word := range strings.FieldsSeq(kinds[kind]) {
				if !holds(word) {
					t.Errorf("%s: %q is not of kind %d", language, word, kind)
				}
			}
		}
	}
	_, err := WordsOf("es", "nl")
	wantError(t, err, `none for "nl"`)
}

func TestListsAreReplaceable(t *testing.T) {
	recipe := recipeWith(func(r *Recipe) { r.Words = Words{Function: []string{"Van"}, Protected: []string{"geen"}} })
	vectors := listed{"geen": "wel", "van": "uit", "de": "het"}
	corpustest.Equal(t, synonymCopies(t, "[geen pijn van de rug](S)", vectors, recipe), []string{"[geen pijn van het rug](S)"})
}

func TestReadWords(t *testing.T) {
	for name, file := range corpustest.SavedForms("# articles\nel la\n\"según\",l';  # more\n") {
		t.Run(name, func(t *testing.T) {
			words, err := ReadWords(strings.NewReader(file))
			fixture.Check(t, err)
			corpustest.Equal(t, words, []string{"el", "la", "según", "l"})
		})
	}
	_, err := ReadWords(strings.NewReader("el\nseg\xfan\n"))
	corpustest.ErrorAt(t, err, 2, "not valid UTF-8")
	_, err = ReadWords(strings.NewReader("e\x00l\x00"))
	corpustest.ErrorAt(t, err, 1, "NUL")
	_, err = ReadWords(strings.NewReader("# none\n"))
	wantError(t, err, "no words")
}
