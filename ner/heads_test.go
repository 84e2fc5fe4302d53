package ner

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/internal/text/tags"
)

// longCorpus joins the toy corpus's texts into documents of several sentences.
func longCorpus() medspan.Corpus {
	var texts []string
	random, all := rand.New(rand.NewPCG(1, 2)), toyCorpus()
	for i := range 90 {
		var sentences []string
		for range 1 + i%4 {
			sentence := marked.Format(all[random.IntN(len(all))])
			if rest, lower := strings.CutPrefix(sentence, "sin"); lower {
				sentence = "Sin" + rest
			}
			sentences = append(sentences, sentence)
		}
		texts = append(texts, strings.Join(sentences, " "))
	}
	return parse(texts...)
}

// nestedCorpus is longCorpus with ZONA mentions nested in the others.
func nestedCorpus() medspan.Corpus {
	places := longCorpus().Unannotated()
	for i, doc := range places {
		places[i] = marked.Parse(doc.ID, strings.ReplaceAll(doc.Text, "torácico", "[torácico](ZONA)"))
	}
	merged, _ := medspan.Merge(longCorpus(), places) // the texts are equal
	return merged
}

func windowRecipe(head Head) *Recipe {
	recipe := quickRecipe(12)
	recipe.Head, recipe.Passage, recipe.Context = head, 24, 6
	return recipe
}

func TestACRFWithContextTagsAndIsSavedWhole(t *testing.T) {
	tagger, dir := mustTrain(t, "bert", longCorpus(), windowRecipe(CRF)), t.TempDir()
	fixture.Check(t, tagger.Save(dir))
	loaded := loadTagger(t, dir, nil)
	for _, text := range []string{
		"", " \r\n\t", "Refiere [tos](SINTOMA).",
		strings.Repeat("Sin cambios. ", 400) + "Tiene [fiebre](SINTOMA).",
		strings.Repeat("sin cambios y [dolor torácico](SINTOMA) y ", 100) + "sin cambios.",
	} {
		expectTagged(t, loaded, text)
	}
	want, got := longCorpus().Unannotated(), longCorpus().Unannotated()
	fixture.Check(t, tagger.Annotate(t.Context(), want...))
	fixture.Check(t, loaded.Annotate(t.Context(), got...))
	expectSameEntities(t, want, got)
	transitions, err := loaded.classifier.Transitions(loaded.model.Device())
	if err != nil || slices.Max(transitions) <= 0 {
		t.Errorf("the transitions are %v: %v", transitions, err)
	}
}

func TestAHeadForEachLabelFindsOverlappingMentions(t *testing.T) {
	tagger := mustTrain(t, "bert", nestedCorpus(), windowRecipe(CRFPerLabel))
	expectTagged(t, tagger, "Tiene [diabetes](ENFERMEDAD). Refiere [dolor [torácico](ZONA)](SINTOMA).")
	if misfits := tagger.Report().Misfits; misfits.Total() != 0 || misfits.Mentions != len(nestedCorpus().Mentions()) {
		t.Error(misfits)
	}
	c := splitterOf(t, fixture.Dir("bert"), 0, 0)
	if _, misfits := roundTripWith(t, CRFPerLabel, c, parse("[[dolor [alto](A)](A)](B)")[0]); misfits != (medspan.Misfits{Mentions: 3, Nested: 1}) {
		t.Errorf("only one label's own mentions should clash: %+v", misfits)
	}
}

// A window that began inside a mention would have an infinite loss.
func TestACRFLearnsFromAMentionThatIsLongerThanTheWindow(t *testing.T) {
	recipe := quickRecipe(1)
	recipe.Head = CRF
	tagger := mustTrain(t, "bert", parse("Tiene ["+strings.Repeat("tos y ", 90)+"fiebre](S) y [tos](S)."), recipe)
	if loss := tagger.Report().Epochs[0].Loss; !(loss > 0 && loss < 2) {
		t.Errorf("the loss is %v", loss)
	}
}

func TestACRFScoresByItsMarginals(t *testing.T) {
	set, err := newTagset(iob2([]string{"X"}, CRF), (&Recipe{Head: CRF}).settings(nil))
	fixture.Check(t, err)
	transitions := make([]float32, 4*4)
	transitions[1*4+2] = float32(math.Log(6))
	// With equal logits, the paths OO, OB, BO and BB weigh 1, and BI 6.
	chunks := newDecoder(set, transitions).decode(make([]float32, 2*3), nil)
	if got, want := fmt.Sprintf("%d-%d %.4f", chunks[0].Start, chunks[0].End, chunks[0].score), "0-2 0.7000"; got != want || len(chunks) != 1 {
		t.Errorf("got %v, want %s: the mean of 0.8 and 0.6", chunks, want)
	}
}

func TestTheSchemesOfOtherTaggersDecode(t *testing.T) {
	for _, c := range []struct{ names, path, want string }{
		{"O B-X I-X B-Y I-Y", "B-X I-X B-X O B-Y", "[{0 2 X} {2 3 X} {4 5 Y}]"},
		{"B-X I-X E-X S-X O", "S-X S-X B-X I-X E-X B-X E-X", "[{0 1 X} {1 2 X} {2 5 X} {5 7 X}]"},
		{"B-X I-X L-X U-X O", "U-X B-X L-X O U-X", "[{0 1 X} {1 3 X} {4 5 X}]"},
		{"O Drug Dose Day Way", "Drug Drug Dose O Dose", "[{0 2 Drug} {2 3 Dose} {4 5 Dose}]"},
	} {
		names, labels := strings.Fields(c.names), map[int]string{}
		maps.Insert(labels, slices.All(names))
		dir, saved := fixture.Copy(t, "bert"), t.TempDir()
		fixture.EditJSON(t, filepath.Join(dir, "config.json"), map[string]any{"id2label": labels})
		fixture.Check(t, loadTagger(t, dir, nil).Save(saved))
		tagger := loadTagger(t, saved, nil)

		var logits []float32
		for name := range strings.FieldsSeq(c.path) {
			row := make([]float32, len(names))
			row[slices.Index(names, name)] = 1
			logits = append(logits, row...)
		}
		var got []tags.Chunk
		for _, chunk := range tagger.decoder.decode(logits, nil) {
			got = append(got, chunk.Chunk)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s gives %v, want %s", c.path, got, c.want)
		}
		doc := &medspan.Document{Text: "Refiere disnea y dolor torácico desde ayer (sin fiebre)."}
		fixture.Check(t, tagger.Annotate(t.Context(), doc))
		if len(doc.Entities) == 0 || !slices.Contains(tagger.Labels(), doc.Entities[0].Label) {
			t.Errorf("%s: with the labels %v it finds %v", c.names, tagger.Labels(), doc.Entities)
		}
	}
}
