package eval_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
)

// Gold from a shared task's table, against a tagger's documents.
func Example() {
	gold, err := eval.ReadMentions(strings.NewReader(`filename,label,start_span,end_span,text
note-1,SINTOMA,0,6,Náusea
note-1,SINTOMA,9,17,tos seca
`), nil)
	if err != nil {
		log.Fatal(err)
	}
	tagged := medspan.Corpus{{ID: "note-1", Text: "Náusea y tos seca", Entities: []medspan.Entity{
		{Span: medspan.Span{Start: 0, End: 7}, Label: "SINTOMA"}, // bytes, where files count code points
		{Span: medspan.Span{Start: 10, End: 13}, Label: "SINTOMA"},
	}}}

	report, err := eval.NER(gold, tagged.Mentions(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("strict F1:", report.F1, "overlap F1:", report.Overlap.F1)
	for _, m := range report.Mistakes {
		fmt.Printf("%s: %q for %q\n", m.Outcome, m.Predicted.Text, m.Gold.Text)
	}
	// Output:
	// strict F1: 0.5 overlap F1: 1
	// wrong_span: "tos" for "tos seca"
}

func ExampleTags() {
	gold := [][]string{{"O", "B-SINTOMA", "I-SINTOMA"}}
	predicted := [][]string{{"O", "I-SINTOMA", "I-SINTOMA"}}
	for _, strict := range []bool{false, true} {
		report, err := eval.Tags(gold, predicted, &eval.TagConfig{Strict: strict})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %v\n", report.Mode, report.F1)
	}
	// Output:
	// lenient: 1
	// strict IOB2: 0
}

func ExampleAssertion() {
	fever := medspan.Mention{Document: "note-1", Label: "SYMPTOM", Start: 3, End: 8, Text: "fever"}
	gold, predicted := fever, fever
	gold.Attrs = map[string]string{"polarity": "NEG"}
	predicted.Assertion = &medspan.Assertion{Negated: true}

	report, err := eval.Assertion([]medspan.Mention{gold}, []medspan.Mention{predicted}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, flag := range report.Flags {
		if flag.Score != nil { // the gold labels it
			fmt.Println(flag.Name, flag.Score.F1)
		}
	}
	// Output: negated 1
}
