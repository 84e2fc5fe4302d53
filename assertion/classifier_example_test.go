package assertion_test

import (
	"context"
	"fmt"
	"log"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/transformer"
)

func ExampleLoad() {
	ctx := context.Background()
	// This tiny model is for tests. In its corpus, "xx" stood for the left side.
	classifier, err := assertion.Load(ctx, "testdata/classifier-version1", nil)
	if err != nil {
		log.Panic(err)
	}
	defer classifier.Close()

	doc := &medspan.Document{Text: "Tiene dolor xx."}
	doc.Add(medspan.Entity{Span: medspan.Span{Start: 6, End: 11}, Label: "S"})
	if err := classifier.Annotate(ctx, doc); err != nil {
		log.Panic(err)
	}
	e := doc.Entities[0]
	fmt.Println(doc.TextOf(e), e.Present(), e.Attrs)
	// Output: dolor true map[side:left]
}

func ExampleTrain() {
	ctx := context.Background()
	encoder, err := transformer.Load(ctx, "../internal/testkit/fixture/testdata/bert", nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()

	var corpus medspan.Corpus
	for range 10 {
		corpus = append(corpus, &medspan.Document{Text: "Sin fiebre. Tos leve.", Entities: []medspan.Entity{
			{Span: medspan.Span{Start: 4, End: 10}, Label: "SINTOMA", Assertion: &medspan.Assertion{Negated: true}},
			{Span: medspan.Span{Start: 12, End: 15}, Label: "SINTOMA", Attrs: map[string]string{"severity": "mild"}},
		}})
	}
	recipe := assertion.DefaultRecipe()
	recipe.Attributes = []string{"severity"}
	classifier, err := assertion.Train(ctx, encoder, corpus, nil, recipe)
	if err != nil {
		log.Panic(err)
	}
	defer classifier.Close()
	fmt.Println(classifier.Flags(), classifier.Attributes())
	// Output: [negated] [severity]
}
