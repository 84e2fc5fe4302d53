package ner

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestAPublishedTaggerFindsWhatThePipelineFinds(t *testing.T) {
	const name = "dslim/bert-base-NER"
	abstracts, err := brat.ReadDir(os.DirFS(fixture.Data(t, "formats/brat/NCBI-disease")), nil)
	fixture.Check(t, err)
	news := "The World Health Organization met in Geneva on Monday. Delegates from Portugal, Brazil and the United " +
		"Kingdom heard that Pfizer and the University of Lisbon will test a Spanish vaccine in São Paulo (Brazil). "
	texts := []string{news}
	for _, doc := range abstracts {
		texts = append(texts, doc.Text[:min(len(doc.Text), 1200)])
	}

	// The pipeline stops at token 512, so of a long text it gets our last window.
	tagger := loadTagger(t, name, &Config{WholeDocument: true, Scheme: IOB1, KeepCase: true}) // as the pipeline reads and decodes
	long := &medspan.Document{Text: strings.Join(texts[1:5], " ") + " " + news}
	windows := tagger.splitter.allPassages(long)[0].windows
	last := windows[len(windows)-1]
	tail := long.Text[tagger.splitter.tokenizer.Encode(long.Text)[1-last.shift].Start:]
	var found [][]medspan.Mention
	fixture.Python(t, map[string]any{"Model": name, "Texts": append(texts, tail)}, &found, "testdata/pipeline.py")

	tag := func(doc *medspan.Document) []medspan.Mention {
		fixture.Check(t, tagger.Annotate(t.Context(), doc))
		return medspan.Corpus{doc}.Mentions()
	}
	total := 0
	for i, text := range texts {
		if diff := cmp.Diff(found[i], tag(&medspan.Document{Text: text}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("text %d:\n%s", i, diff)
		}
		total += len(found[i])
	}
	t.Logf("%d entities in %d texts", total, len(texts))
	if total < 50 {
		t.Error("that is too few to compare")
	}

	// inNews keeps the mentions in the news that ends a text, with offsets relative to the news.
	inNews := func(text string, mentions []medspan.Mention) (kept []medspan.Mention) {
		start := utf8.RuneCountInString(strings.TrimSuffix(text, news))
		for _, m := range mentions {
			m.Start, m.End = m.Start-start, m.End-start
			if m.Start >= 0 {
				kept = append(kept, m)
			}
		}
		return kept
	}
	want := inNews(tail, found[len(texts)])
	if diff := cmp.Diff(want, inNews(long.Text, tag(long))); diff != "" || len(want) < 8 || last.units[0].token < 512 {
		t.Errorf("%d entities after token %d:\n%s", len(want), last.units[0].token, diff)
	}
}

func TestAPublishedTaggerIsReadBySentenceAsIOB2(t *testing.T) {
	fixture.Data(t)
	sentences := []string{
		"The [World Health Organization](ORG) met in [Geneva](LOC) on Monday.",
		"[Angela Merkel](PER) spoke at the [University of Lisbon](ORG).",
		"Nothing else was said.",
		"[Pfizer](ORG) will test a [Spanish](MISC) vaccine in [São Paulo](LOC) ([Brazil](LOC)).",
	}
	tagger := loadTagger(t, "dslim/bert-base-NER", nil)
	for _, text := range append(sentences, strings.Join(sentences, " ")) {
		expectTagged(t, tagger, text)
	}
}

func TestRealTokenizersLoseFewMentionsAndCountThemAll(t *testing.T) {
	corpus, err := brat.ReadDir(os.DirFS(fixture.Data(t, "symptemist/ner/train")), nil)
	fixture.Check(t, err)
	for _, name := range []string{"google-bert/bert-base-multilingual-cased", "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"} {
		c := splitterOf(t, name, 0, 0)
		for _, text := range []string{"Refiere [tos](S).", "[Fiebre alta](S)", "Tiene [dolor (EVA 7)](S), [fiebre (38 ºC)](S)."} {
			if _, misfits := roundTrip(t, c, parse(text)[0]); misfits.Total() != 0 {
				t.Errorf("%s: %s: %v", name, text, misfits)
			}
		}
		var found medspan.Corpus
		var misfits medspan.Misfits
		for _, doc := range corpus {
			back, lost := roundTrip(t, c, doc)
			found = append(found, back)
			misfits.Add(lost)
		}
		report, err := eval.NER(corpus.Mentions(), found.Mentions(), nil)
		fixture.Check(t, err)
		t.Logf("%s: F1 %.4f; %v", name, report.F1, misfits)
		if counted := float64(misfits.Mentions-misfits.Total()) / float64(misfits.Mentions); report.F1 < 0.98 || report.Recall != counted {
			t.Errorf("the recall is %v, and the counts say %v", report.Recall, counted)
		}
	}
}

func TestTransformersGivesASavedTaggerTheSameLogits(t *testing.T) {
	fixture.Data(t)
	const text = "Tiene diabetes y dolor torácico (leve)."
	var dirs []string
	var want [][]float32
	for _, tagger := range trained(t) {
		dir := t.TempDir()
		fixture.Check(t, tagger.Save(dir))
		fixture.Check(t, tagger.model.Run(t.Context(), [][]int32{tagger.splitter.passagesOf(text)[0].windows[0].ids}, func(_, _ int, logits []float32) {
			dirs, want = append(dirs, dir), append(want, slices.Clone(logits))
		}))
	}
	var got [][]float32
	fixture.Python(t, map[string]any{"Models": dirs, "Text": text}, &got, "testdata/logits.py")
	for i := range want {
		if e := fixture.RelativeError(got[i], want[i]); e > 1e-5 {
			t.Errorf("the logits of model %d are off by %g", i, e)
		}
	}
}

func TestAHeadForEachLabelLosesFewOverlappingMentions(t *testing.T) {
	corpus, err := brat.ReadDir(os.DirFS(fixture.Data(t, "spaccc/brat/test")), nil)
	fixture.Check(t, err)
	c := splitterOf(t, "google-bert/bert-base-multilingual-cased", 0, 0)
	lost := func(head Head) float64 {
		set, err := newTagset(iob2(corpus.Labels(), head), (&Recipe{Head: head}).settings(nil))
		fixture.Check(t, err)
		_, _, misfits := examplesOf(corpus, c, set)
		t.Logf("%v: %v", head, misfits)
		return float64(misfits.Total()) / float64(misfits.Mentions)
	}
	if one, each := lost(CRF), lost(CRFPerLabel); !(each < one/3) {
		t.Errorf("one head loses %.3f of the mentions, and one for each label %.3f", one, each)
	}
}
