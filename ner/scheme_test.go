package ner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/segment"
)

// fromElsewhere returns the folder of a tiny trained tagger with no medspan.json.
// names replace its five tags: O, then B and I for ENFERMEDAD and for SINTOMA.
func fromElsewhere(t *testing.T, names []string) string {
	t.Helper()
	dir := fixture.Copy(t, "tagger-version1")
	fixture.Check(t, os.Remove(filepath.Join(dir, "medspan.json")))
	if names != nil {
		byID := map[int]string{}
		for id, name := range names {
			byID[id] = name
		}
		fixture.EditJSON(t, filepath.Join(dir, "config.json"), map[string]any{"id2label": byID})
	}
	return dir
}

func TestACheckpointFromElsewhereFindsWhatItFoundAtHome(t *testing.T) {
	want, got := toyCorpus().Unannotated(), toyCorpus().Unannotated()
	fixture.Check(t, loadTagger(t, fixture.Dir("tagger-version1"), nil).Annotate(t.Context(), want...))
	fixture.Check(t, loadTagger(t, fromElsewhere(t, nil), nil).Annotate(t.Context(), got...))
	expectSameEntities(t, want, got)
}

// With the names of B and I swapped, the tagger begins its mentions with I.
func TestATaggerThatBeginsMentionsWithIKeepsThem(t *testing.T) {
	dir := fromElsewhere(t, []string{"O", "I-ENFERMEDAD", "B-ENFERMEDAD", "I-SINTOMA", "B-SINTOMA"})
	const text = "Refiere [tos](SINTOMA)."
	expectTagged(t, loadTagger(t, dir, nil), text)
	doc := parse(text).Unannotated()[0]
	fixture.Check(t, loadTagger(t, dir, &Config{Scheme: IOB2}).Annotate(t.Context(), doc))
	if len(doc.Entities) > 0 && doc.Entities[0].Score > 0.6 {
		t.Errorf("IOB2, given outright, lets I begin %v", doc.Entities)
	}
}

func TestEachDocumentShowsItsOwnScheme(t *testing.T) {
	tagger := loadTagger(t, fromElsewhere(t, []string{"O", "B-ENFERMEDAD", "I-ENFERMEDAD", "I-SINTOMA", "B-SINTOMA"}), nil)
	alone, together := toyCorpus().Unannotated(), toyCorpus().Unannotated()
	fixture.Check(t, tagger.Annotate(t.Context(), together...))
	for _, doc := range alone {
		fixture.Check(t, tagger.Annotate(t.Context(), doc))
	}
	expectSameEntities(t, alone, together)
}

func TestABRepeatedInsideAWordIsOneMention(t *testing.T) {
	d := decoderOf(t, "O B-X I-X B-Y I-Y", schemeShown)
	for _, c := range []struct{ text, rows, want string }{
		{"ataxia-telangiectasia gene", "B-X | B-X:70 O:30 | B-X | I-X", "0-4 X 0.92"},
		{"fever cough", "B-X | B-X", "0-1 X 1.00, 1-2 X 1.00"},
		{"HIV/AIDS", "B-X | O | B-X", "0-1 X 1.00, 2-3 X 1.00"},
		{"a-b", "B-X | B-Y | B-X", "0-1 X 1.00, 1-2 Y 1.00, 2-3 X 1.00"},
		{"a-b", "B-X | I-X | B-X", "0-2 X 1.00, 2-3 X 1.00"},
		{"中美", "B-X | B-X", "0-1 X 1.00, 1-2 X 1.00"},
	} {
		var units []unit
		for _, word := range segment.Words(c.text) {
			units = append(units, unit{Span: medspan.Span(word)})
		}
		if got := describe(joinPieces(c.text, units, d.decode(logitsOf(t, d, c.rows), nil))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}
