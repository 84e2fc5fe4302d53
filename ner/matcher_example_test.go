package ner_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/terminology"
)

func ExampleMatcher() {
	ctx := context.Background()
	terms, err := terminology.Read(strings.NewReader("HP:0001798||Anonychia|Aplastic nails\nHP:0001792||Small nail|Hypoplastic nails\nHP:0000822||Hypertension"), nil)
	if err != nil {
		log.Fatal(err)
	}
	matcher, err := ner.NewMatcher(ctx, terms, nil)
	if err != nil {
		log.Fatal(err)
	}
	doc := &medspan.Document{Text: "She has HTN, and aplastic or hypoplastic nails."}
	if err := matcher.Annotate(ctx, doc); err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Code(), e.Links[0].Name)
	}
	// Output:
	// HTN HP:0000822 Hypertension
	// aplastic nails HP:0001798 Anonychia
	// hypoplastic nails HP:0001792 Small nail
}
