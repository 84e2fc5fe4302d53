package eval_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// corpus returns documents named "1", "2" and so on.
func corpus(texts ...string) (docs medspan.Corpus) {
	for i, text := range texts {
		docs = append(docs, marked.Parse(fmt.Sprint(i+1), text))
	}
	return docs
}

func mentions(texts ...string) []medspan.Mention { return corpus(texts...).Mentions() }

func ner(t testing.TB, gold, predicted []medspan.Mention, cfg *eval.Config) *eval.Report {
	t.Helper()
	report, err := eval.NER(gold, predicted, cfg)
	fixture.Check(t, err)
	return report
}

func linking(t testing.TB, gold, predicted []medspan.Mention, cfg *eval.Config) *eval.Report {
	t.Helper()
	report, err := eval.Linking(gold, predicted, cfg)
	fixture.Check(t, err)
	return report
}

// tally writes a score's counts as "correct/gold/predicted".
func tally(s eval.Score) string { return fmt.Sprintf("%d/%d/%d", s.Correct, s.Gold, s.Predicted) }

func tallies(groups []eval.Group) (all []string) {
	for _, g := range groups {
		all = append(all, g.Name+" "+tally(g.Score))
	}
	return all
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want one with %q", err, cause)
	}
}

func TestOutcomes(t *testing.T) {
	type counts = map[eval.Outcome]int
	for _, c := range []struct {
		name, gold, predicted string
		want                  counts
	}{
		{"same", "[tos](S) seca", "[tos](S) seca", counts{eval.Correct: 1}},
		{"longer", "[tos](S) seca", "[tos seca](S)", counts{eval.WrongSpan: 1}},
		{"touching", "[ab](S)cd", "ab[cd](S)", counts{eval.FalseNegative: 1, eval.FalsePositive: 1}},
		{"labels swapped", "[tos](S), [asma](E)", "[tos](E), [asma](S)", counts{eval.WrongLabel: 2}},
		{"label and span", "[tos](S) seca, [asma](E)", "[tos seca](E), [asma](E)", counts{eval.WrongLabel: 1, eval.Correct: 1}},
		{"in two pieces", "[tos seca](S)", "[tos](S) [seca](S)", counts{eval.WrongSpan: 1, eval.FalsePositive: 1}},
		{"two as one", "[tos](S) y [asma](S)", "[tos y asma](S)", counts{eval.WrongSpan: 1, eval.FalseNegative: 1}},
		{"exact before overlapping", "[dolor de [pie](S)](S)", "dolor de [pie](S)", counts{eval.Correct: 1, eval.FalseNegative: 1}},
		{"right label before right span", "[[tos](S) seca](E)", "[tos seca](S)", counts{eval.WrongSpan: 1, eval.FalseNegative: 1}},
		{"repeated prediction", "[tos](S)", "[[tos](S)](S)", counts{eval.Correct: 1, eval.FalsePositive: 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ner(t, mentions(c.gold), mentions(c.predicted), nil).Outcomes
			maps.DeleteFunc(got, func(_ eval.Outcome, n int) bool { return n == 0 })
			corpustest.Equal(t, got, c.want)
		})
	}
}

func TestScoresByGroup(t *testing.T) {
	gold := mentions("[Tos](S), [fiebre alta](S) y [asma](E).", "[Dolor de pie y de mano](S), [tos](S).", "Sin cambios.")
	predicted := mentions("[Tos](S), [fiebre](S) alta y [asma](E).", "Dolor de pie y de mano, [tos](S).", "Sin [cambios](E).")
	r := ner(t, gold, predicted, &eval.Config{Training: mentions("[TOS](S)")})

	corpustest.Equal(t, r.Score, eval.Score{Precision: 0.6, Recall: 0.6, F1: 0.6, Correct: 3, Gold: 5, Predicted: 5})
	corpustest.Equal(t, tally(r.Overlap), "4/5/5")
	corpustest.Equal(t, tallies(r.Labels), []string{"E 1/1/2", "S 2/4/3"})
	corpustest.Equal(t, tallies(r.Documents), []string{"1 2/3/3", "2 1/2/1", "3 0/0/1"})
	corpustest.Equal(t, tallies(r.Lengths), []string{"1 3/3/5", "2 0/1/0", "5-7 0/1/0"})
	corpustest.Equal(t, tallies(r.Novelty), []string{"seen 2/2/2", "unseen 1/3/3"})
	// Precision (1/2 + 2/3)/2, recall (1 + 1/2)/2, F1 (2/3 + 4/7)/2, and 21/32 from the first two.
	corpustest.Equal(t, fmt.Sprintf("%.5f", r.Macro), "{0.58333 0.75000 0.61905 0.65625}")
}

func TestDiscontinuousMentionIsNotItsExtent(t *testing.T) {
	whole := corpus("[dolor de pie y mano](S)")
	gapped := corpus("[dolor de pie y mano](S)")
	gapped[0].Entities[0].Fragments = []medspan.Span{{Start: 0, End: 8}, {Start: 15, End: 19}}
	corpustest.Equal(t, ner(t, gapped.Mentions(), whole.Mentions(), nil).Outcomes[eval.WrongSpan], 1)
	corpustest.Equal(t, ner(t, gapped.Mentions(), gapped.Mentions(), nil).F1, 1.0)
}

func TestMistakesComeCommonestFirst(t *testing.T) {
	gold := []string{"[Tos](S) y [tos](S)", "[asma](S)"}
	for i := range 40 {
		gold = append(gold, fmt.Sprintf("[b%02d](S)", i))
	}
	r := ner(t, mentions(gold...), nil, nil)
	missed := func(text string, count int) eval.Mistake {
		return eval.Mistake{Count: count, Outcome: eval.FalseNegative, Gold: eval.Reading{Text: text, Label: "S"}}
	}
	corpustest.Equal(t, r.Mistakes[:2], []eval.Mistake{missed("tos", 2), missed("asma", 1)})
	corpustest.Equal(t, r.Mistakes[24:], []eval.Mistake{missed("b22", 1)})
}

func TestLinking(t *testing.T) {
	gold := mentions("[a](S=1) [b](S=11+22) [c](S=NO_CODE) [d](S=4) [e f](S=5) [g](S=6) [h](S)")
	predicted := mentions("[a](S=1) [b](S=22+11) [c](S=NO_CODE) [d](S) [e](S=5) f [g](S=7) h")
	predicted[5].Links = []medspan.Link{{Code: "7"}, {Code: "8"}, {Code: "6"}}
	r := linking(t, gold, predicted, nil)

	corpustest.Equal(t, tally(r.Score), "2/6/5")
	corpustest.Equal(t, tally(r.Overlap), "3/6/5")
	corpustest.Equal(t, r.Accuracy, 2.0/6)
	corpustest.Equal(t, r.AccuracyAt, []float64{2.0 / 6, 2.0 / 6, 3.0 / 6})
	corpustest.Equal(t, r.Outcomes[eval.WrongCode], 2)
	corpustest.Equal(t, r.Ignored, eval.Ignored{Predictions: 1, Unlinked: 1, GoldUnlinked: 1})
}

func TestAnyGoldCodeCounts(t *testing.T) {
	gold := mentions("[tos](S=A)")
	gold[0].Links = append(gold[0].Links, medspan.Link{Code: "B"})
	corpustest.Equal(t, linking(t, gold, mentions("[tos](S=B)"), nil).Accuracy, 1.0)
}

func TestNoPredictionsScoreZero(t *testing.T) {
	gold := mentions("[tos](S=R05)")
	corpustest.Equal(t, ner(t, gold, nil, nil).Score, eval.Score{Gold: 1})
	corpustest.Equal(t, linking(t, gold, nil, nil).AccuracyAt, []float64{0})
}

func TestMixUpsAreErrors(t *testing.T) {
	for cause, c := range map[string]struct {
		gold, predicted []medspan.Mention
		want            error
	}{
		"no mentions":              {nil, mentions("[tos](S=1)"), eval.ErrNoGold},
		"no mentions with a code":  {mentions("[tos](S)"), mentions("[tos](S=1)"), eval.ErrNoGold},
		"no prediction has a code": {mentions("[tos](S=1)"), mentions("[tos](S)"), eval.ErrDisjoint},

		`no label (gold has "DISEASE"; predictions have "ENFERMEDAD")`: {mentions("[asma](DISEASE=1)"), mentions("[asma](ENFERMEDAD=1)"), eval.ErrDisjoint},
		`no document (gold has "1"; predictions have "2")`:             {mentions("[tos](S=1)"), mentions("", "[tos](S=1)"), eval.ErrDisjoint},
	} {
		_, err := eval.Linking(c.gold, c.predicted, nil)
		wantError(t, err, cause)
		if !errors.Is(err, c.want) {
			t.Errorf("%v does not wrap %v", err, c.want)
		}
	}
}

func TestListedDocumentIsShared(t *testing.T) {
	r := ner(t, mentions("[tos](S)"), mentions("", "[tos](S)"), &eval.Config{Documents: []string{"1", "2", "3"}})
	corpustest.Equal(t, tallies(r.Documents), []string{"1 0/1/0", "2 0/0/1", "3 0/0/0"})
}

func TestNotesNameLikelySlips(t *testing.T) {
	gold := mentions("[náusea](SÍNTOMA), [tos](SÍNTOMA), [asma](SÍNTOMA)", "[tos](SÍNTOMA)")
	predicted := mentions("[náusea](SÍNTOMA), [tos](síntoma), [asma](SI\u0301NTOMA)", "", "[tos](SÍNTOMA)")
	predicted[0].End = len("náusea")
	corpustest.Equal(t, ner(t, gold, predicted, nil).Notes, []string{
		`Predicted labels that the gold lacks: "SI\u0301NTOMA", "síntoma"`,
		`Documents that the gold does not list, whose predictions are false positives: "3"`,
		`Documents with gold mentions but no prediction: "2"`,
		"Predictions whose text is not as long as their span (offsets count code points): 1",
	})
	corpustest.Equal(t, ner(t, gold, slices.Clone(gold), nil).Notes, []string{})
}
