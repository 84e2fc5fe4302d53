package eval_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// assessed takes each mention's code for a binary attribute, as in [tos](S=Negated).
func assessed(texts ...string) medspan.Corpus {
	docs := corpus(texts...)
	for _, doc := range docs {
		for i, e := range doc.Entities {
			doc.Entities[i].Assertion = medspan.AssertionOf(map[string]string{e.Code(): ""})
		}
	}
	return docs
}

func TestAssertion(t *testing.T) {
	gold := assessed("[a](S=Negated) [b](S=Negated) [c](S) [d](S=Negated) e [f](S=Family) [g](S)").Mentions()
	predicted := assessed("[a](S=Negated) [b](S) [c](S=Negated) d [e](S=Negated) [f](S=Family) [g](S=Historical)").Mentions()
	r, err := eval.Assertion(gold, predicted, nil)
	fixture.Check(t, err)
	corpustest.Equal(t, []string{tally(*r.Flags[0].Score), tally(*r.Flags[4].Score), tally(r.Score)}, []string{"1/3/2", "1/1/1", "2/4/3"})
	corpustest.Equal(t, r.Notes, []string{
		"Flags that the gold never sets, which have no score: uncertain, hypothetical, historical",
		"Gold mentions with no prediction of their span and label (1 of them have flags, which count as missed): 1",
		"Predictions ignored because the gold lacks their span and label: 1",
		"Predictions that were never assessed, which count as having no flag: 1",
	})
	data, err := json.Marshal(r)
	fixture.Check(t, err)
	if !strings.Contains(string(data), `{"name":"historical","score":null,"predicted":1}`) || strings.Contains(string(data), "macro") {
		t.Errorf("got %s", data)
	}

	plain := mentions("[a](S)")
	_, err = eval.Assertion(gold, plain, nil)
	corpustest.Equal(t, errors.Is(err, eval.ErrNotAssessed), true)
	_, err = eval.Assertion(plain, predicted, nil)
	corpustest.Equal(t, errors.Is(err, eval.ErrNoGold), true)
}

func TestEachFlagHasItsOwnPairedTest(t *testing.T) {
	many := func(text string) []medspan.Mention { return assessed(slices.Repeat([]string{text}, 20)...).Mentions() }
	gold := many("[a](S=Negated) [b](S=Family)")
	baseline, err := eval.Assertion(gold, many("[a](S=Assessed) [b](S=Family)"), nil)
	fixture.Check(t, err)
	r, err := eval.Assertion(gold, gold, &eval.Config{Resamples: 99, Baseline: baseline})
	fixture.Check(t, err)
	corpustest.Equal(t, r.Flags[0].Confidence.F1, eval.Interval{Low: 1, High: 1})
	corpustest.Equal(t, *r.Flags[0].Comparison, eval.Comparison{Measure: "f1", Difference: 1, Interval: eval.Interval{Low: 1, High: 1}, P: 0.01})
	corpustest.Equal(t, *r.Flags[4].Comparison, eval.Comparison{Measure: "f1", Baseline: 1, P: 1})
}

func TestTheErrorPageShowsContextAndCues(t *testing.T) {
	before := "Niega " + strings.Repeat("é", 200) + " no <b> "
	gold, predicted := assessed(before+"[tos](S) [asma](S=Negated)"), assessed(before+"[tos](S=Negated) [asma](S=Negated)")
	predicted[0].Entities[0].Assertion.Cues = []medspan.Span{{End: 5}, {Start: 407, End: 409}}
	r, err := eval.Assertion(gold.Mentions(), predicted.Mentions(), nil)
	fixture.Check(t, err)
	var page strings.Builder
	fixture.Check(t, r.WriteHTML(&page, slices.Concat(predicted, gold)))
	for _, want := range []string{"negated: wrongly set", "“Niega” “no”", `>no<span class="tag">cue</span></mark> &lt;b&gt; <mark`, ">…éé"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}
