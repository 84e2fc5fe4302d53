package eval_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func sequences(lines ...string) (tags [][]string) {
	for _, line := range lines {
		tags = append(tags, strings.Fields(line))
	}
	return tags
}

func TestTagsAgreeWithSeqeval(t *testing.T) {
	data, err := os.ReadFile("testdata/seqeval.json")
	fixture.Check(t, err)
	var cases []struct {
		eval.TagConfig
		Gold, Predicted []string
		Scores          map[string][3]float64
	}
	fixture.Check(t, json.Unmarshal(data, &cases))
	if len(cases) == 0 {
		t.Fatal("the fixture has no cases")
	}
	for i, c := range cases {
		r, err := eval.Tags(sequences(c.Gold...), sequences(c.Predicted...), &c.TagConfig)
		fixture.Check(t, err)
		got := map[string][3]float64{
			"micro avg": {r.Precision, r.Recall, r.F1},
			"macro avg": {r.Macro.Precision, r.Macro.Recall, r.Macro.F1},
		}
		for _, label := range r.Labels {
			got[label.Name] = [3]float64{label.Precision, label.Recall, label.F1}
		}
		if diff := cmp.Diff(c.Scores, got, cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Errorf("case %d, %s (-seqeval +ours):\n%s", i, r.Mode, diff)
		}
	}
}

func TestTagReportNamesItsMode(t *testing.T) {
	gold, predicted := sequences("B-S I-S"), sequences("I-S I-S")
	for mode, c := range map[string]struct {
		cfg *eval.TagConfig
		f1  float64
	}{"lenient": {nil, 1}, "strict IOB2": {&eval.TagConfig{Strict: true}, 0}} {
		r, err := eval.Tags(gold, predicted, c.cfg)
		fixture.Check(t, err)
		corpustest.Equal(t, r.F1, c.f1)
		wantText(t, r.String(), mode+" mode")
	}
}

func TestBadTags(t *testing.T) {
	for cause, c := range map[string]struct {
		predicted [][]string
		cfg       *eval.TagConfig
	}{
		"1 sequences and the predictions 2": {sequences("O O", "O"), nil},
		"2 gold tags and 1 predicted":       {sequences("O"), nil},
		"predicted sequence 1":              {sequences("O tos"), nil},
		"S-S":                               {sequences("S-S O"), &eval.TagConfig{Strict: true}},
		"BIO3":                              {sequences("O O"), &eval.TagConfig{Scheme: "BIO3"}},
	} {
		_, err := eval.Tags(sequences("B-S O"), c.predicted, c.cfg)
		wantError(t, err, cause)
	}
}
