package eval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

var allRules = []eval.Rules{eval.DefaultRules, eval.SympTEMIST, eval.MultiCardioNER, eval.CANTEMIST}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name            string
		gold, predicted []medspan.Mention
		// The tallies under the default, the two TSV scorers' and the CANTEMIST rules.
		plain, tsv, cantemist string
	}{
		{"repeated prediction", mentions("[tos](S)"), mentions("[[tos](S)](S)"), "1/1/2", "1/1/1", "1/1/1"},
		{"repeated on both sides", mentions("[[tos](S)](S)"), mentions("[[tos](S)](S)"), "2/2/2", "1/2/1", "1/1/1"},
		{"other text", mentions("[tos](S)"), mentions("[TOS](S)"), "1/1/1", "0/1/1", "1/1/1"},
		{"line break as a space", mentions("[tos\nseca](S)"), mentions("[tos seca](S)"), "1/1/1", "1/1/1", "1/1/1"},
		{"another gold label", mentions("[a](S) [b](E)"), mentions("[a](E) b"), "0/2/1", "0/2/1", "1/2/1"},
		{"unknown label", mentions("[a](S) [b](S)"), mentions("[a](S) [b](X)"), "1/2/2", "1/2/2", "1/2/1"},
		{"listed empty document", mentions("[a](S)"), mentions("[a](S)", "[b](S)"), "1/1/2", "1/1/1", "1/1/2"},
		{"unlisted document", mentions("[a](S)"), mentions("[a](S)", "", "[c](S)"), "1/1/2", "1/1/1", "1/1/1"},
	} {
		for i, want := range []string{c.plain, c.tsv, c.tsv, c.cantemist} {
			t.Run(c.name+"/"+allRules[i].String(), func(t *testing.T) {
				r := ner(t, c.gold, c.predicted, &eval.Config{Rules: allRules[i], Documents: []string{"1", "2"}})
				corpustest.Equal(t, tally(r.Score), want)
			})
		}
	}
}

func TestFirstOfRepeatedPredictionsIsKept(t *testing.T) {
	r := linking(t, mentions("[tos](S=B)"), mentions("[[tos](S=A)](S=B)"), &eval.Config{Rules: eval.SympTEMIST})
	corpustest.Equal(t, tally(r.Score), "0/1/1")
	corpustest.Equal(t, r.Ignored, eval.Ignored{Predictions: 1, Repeated: 1})
}

func TestCANTEMISTTakesEitherCodeOfARepeatedSpan(t *testing.T) {
	gold := mentions("[[tumor](M=A)](M=B)")
	for _, predicted := range []string{"[tumor](M=A)", "[tumor](M=B)", "[[tumor](M)](M=B)"} {
		corpustest.Equal(t, tally(linking(t, gold, mentions(predicted), &eval.Config{Rules: eval.CANTEMIST}).Score), "1/1/1")
	}
}

func TestRoundingSendsTiesToEven(t *testing.T) {
	for _, c := range []struct {
		rules         eval.Rules
		correct, gold int
		want          float64
	}{
		{eval.DefaultRules, 1, 32, 0.03125}, {eval.SympTEMIST, 1, 32, 0.0312}, {eval.MultiCardioNER, 3, 32, 0.0938}, {eval.CANTEMIST, 1, 16, 0.062},
	} {
		gold := mentions(strings.Repeat("[a](S) ", c.gold))
		corpustest.Equal(t, ner(t, gold, gold[:c.correct], &eval.Config{Rules: c.rules}).Recall, c.want)
	}
}

func TestRulesByName(t *testing.T) {
	var rules eval.Rules
	fixture.Check(t, rules.UnmarshalText([]byte("MultiCardioNER")))
	corpustest.Equal(t, rules, eval.MultiCardioNER)
	wantError(t, rules.UnmarshalText([]byte("conll")), "use one of default, symptemist")
	_, err := eval.NER(mentions("[a](S)"), nil, &eval.Config{Rules: 9})
	wantError(t, err, "unknown rules 9")
}

// randomMentions returns mentions that often repeat, overlap or end before they start.
func randomMentions(random *rand.Rand, documents int) []medspan.Mention {
	all := mentions("[a](A=1)")
	for range random.IntN(40) {
		start := random.IntN(6)
		all = append(all, medspan.Mention{
			Document: fmt.Sprint(1 + random.IntN(documents)), Label: string(rune('A' + random.IntN(2))),
			Start: start, End: start + random.IntN(4) - 1, Text: string(rune('a' + random.IntN(2))),
			Links: []medspan.Link{{Code: fmt.Sprint(random.IntN(2))}},
		})
	}
	return all
}

// naiveTally links by a plain search, with the rules spelt out.
func naiveTally(gold, predicted []medspan.Mention, rules eval.Rules) string {
	place := func(m medspan.Mention) string { return fmt.Sprint(m.Document, m.Label, m.Start, m.End) }
	var counted []medspan.Mention
	for i, p := range predicted {
		repeats := slices.ContainsFunc(predicted[:i], func(m medspan.Mention) bool { return place(m) == place(p) })
		inGold := slices.ContainsFunc(gold, func(m medspan.Mention) bool { return m.Document == p.Document })
		if rules == eval.DefaultRules || inGold && !repeats {
			counted = append(counted, p)
		}
	}
	score := eval.Score{Gold: len(gold), Predicted: len(counted)}
	for _, g := range gold {
		if i := slices.IndexFunc(counted, func(p medspan.Mention) bool {
			return place(p) == place(g) && p.Code() == g.Code() && (rules == eval.DefaultRules || p.Text == g.Text)
		}); i >= 0 {
			counted = slices.Delete(counted, i, i+1)
			score.Correct++
		}
	}
	return tally(score)
}

func TestRandomMentions(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		gold, predicted := randomMentions(random, 2), randomMentions(random, 3)
		before := fmt.Sprint(gold, predicted)
		for _, rules := range allRules {
			r := linking(t, gold, predicted, &eval.Config{Rules: rules})
			if want := naiveTally(gold, predicted, rules); rules != eval.CANTEMIST && tally(r.Score) != want {
				t.Fatalf("seed %d, %v: got %s, want %s", seed, rules, tally(r.Score), want)
			}
			if r.Predicted+r.Ignored.Predictions != len(predicted) || r.Gold+r.Ignored.GoldRepeated != len(gold) {
				t.Fatalf("seed %d, %v: mentions are unaccounted for: %s, %+v", seed, rules, tally(r.Score), r.Ignored)
			}
			if r.F1 > r.Overlap.F1 || r.Overlap.F1 > 1 {
				t.Fatalf("seed %d, %v: F1 is %v, and %v with overlaps", seed, rules, r.F1, r.Overlap.F1)
			}
		}
		if fmt.Sprint(gold, predicted) != before {
			t.Fatalf("seed %d: scoring altered its input", seed)
		}

		inOrder := linking(t, gold, predicted, nil).String()
		slices.Reverse(gold)
		slices.Reverse(predicted)
		if reversed := linking(t, gold, predicted, nil).String(); reversed != inOrder {
			t.Fatalf("seed %d: the report depends on the order of the rows:\n%s\n%s", seed, inOrder, reversed)
		}
	}
}
