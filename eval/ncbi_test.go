package eval

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestNCBIRulesTakeAnySharedID(t *testing.T) {
	gold := medspan.Corpus{marked.Parse("a", "[a](D=OMIM:1) [b](D=D2|D3) [c](D=D4+D5) [d](D=D6) [e](D=D7)")}.Mentions()
	predicted := medspan.Corpus{marked.Parse("a", "[a](D=C9|1) [b](D=D3) [c](D=D5|8) [d](D=D66) [e](D=D7)")}.Mentions()
	for rules, want := range map[Rules]float64{NCBI: 0.8, DefaultRules: 0.2} {
		if report, err := Linking(gold, predicted, &Config{Rules: rules}); err != nil || report.Accuracy != want {
			t.Errorf("%v: %v, %v", rules, report, err)
		}
	}
}
