package assertion_test

import (
	"context"
	"fmt"
	"log"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
)

func ExampleRules() {
	rules, err := assertion.NewRules(nil)
	if err != nil {
		log.Fatal(err)
	}
	// A tagger or a gazetteer would find the entities.
	doc := &medspan.Document{
		Text: "Refiere disnea. Niega fiebre. Madre con asma.",
		Entities: []medspan.Entity{
			{Span: medspan.Span{Start: 8, End: 14}}, {Span: medspan.Span{Start: 22, End: 28}}, {Span: medspan.Span{Start: 40, End: 44}},
		},
	}
	if err := rules.Annotate(context.Background(), doc); err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Present())
		for _, cue := range e.Assertion.Cues {
			fmt.Println("  because of", doc.Text[cue.Start:cue.End])
		}
	}
	// Output:
	// disnea true
	// fiebre false
	//   because of Niega
	// asma false
	//   because of Madre
}
