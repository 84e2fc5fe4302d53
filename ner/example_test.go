package ner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

// These models are tiny ones for tests. Name your own folder, or a Hugging Face id.
const (
	tinyTagger  = "../internal/testkit/fixture/testdata/tagger-version1"
	tinyEncoder = "../internal/testkit/fixture/testdata/bert"
)

func ExampleLoad() {
	ctx := context.Background()
	tagger, err := ner.Load(ctx, tinyTagger, nil)
	if err != nil {
		log.Panic(err)
	}
	defer tagger.Close()

	doc := &medspan.Document{Text: "Tiene diabetes. Refiere dolor torácico."}
	if err := tagger.Annotate(ctx, doc); err != nil {
		log.Panic(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Label)
	}
	// Output:
	// diabetes ENFERMEDAD
	// dolor torácico SINTOMA
}

func ExampleTrain() {
	ctx := context.Background()
	encoder, err := transformer.Load(ctx, tinyEncoder, nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()
	corpus := medspan.Corpus{
		{Text: "Refiere tos.", Entities: []medspan.Entity{{Span: medspan.Span{Start: 8, End: 11}, Label: "SINTOMA"}}},
		{Text: "Sin cambios."},
	}

	recipe := ner.DefaultRecipe()
	recipe.Epochs, recipe.LearningRate = 60, 0.01 // a pretrained encoder needs far less of both
	tagger, err := ner.Train(ctx, encoder, corpus, nil, recipe)
	if err != nil {
		log.Panic(err)
	}
	defer tagger.Close()

	tagged := corpus.Unannotated()
	if err := tagger.Annotate(ctx, tagged...); err != nil {
		log.Panic(err)
	}
	for _, m := range tagged.Mentions() {
		fmt.Println(m.Text, m.Label)
	}
	// Output: tos SINTOMA
}

func ExampleGazetteer() {
	terms := []medspan.Term{{Code: "R52", Name: "dolor"}, {Code: "R07.4", Name: "dolor torácico"}, {Code: "R05", Name: "tos"}}
	gazetteer, err := ner.NewGazetteer("SINTOMA", terms, &ner.GazetteerConfig{IgnoreCase: true, IgnoreAccents: true})
	if err != nil {
		log.Fatal(err)
	}
	doc := &medspan.Document{Text: "DOLOR TORACICO y tos en estos días."}
	if err := gazetteer.Annotate(context.Background(), doc); err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Code())
	}
	// Output:
	// DOLOR TORACICO R07.4
	// tos R05
}

// Any annotators can be fused. Mostly they are taggers, from [ner.Load].
func ExampleFusion() {
	first, err := ner.NewGazetteer("SINTOMA", []medspan.Term{{Name: "fiebre alta"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	second, err := ner.NewGazetteer("SINTOMA", []medspan.Term{{Name: "fiebre"}, {Name: "tos"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fusion := ner.Fusion{Ranked: []medspan.Annotator{first, second}}
	doc := &medspan.Document{Text: "Tiene fiebre alta y tos."}
	if err := fusion.Annotate(context.Background(), doc); err != nil {
		log.Fatal(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e))
	}
	// Output:
	// fiebre alta
	// tos
}

func ExampleTeach() {
	ctx := context.Background()
	encoder, err := transformer.Load(ctx, tinyEncoder, nil)
	if err != nil {
		log.Panic(err)
	}
	defer encoder.Close()
	teacher, err := ner.NewGazetteer("SINTOMA", []medspan.Term{{Name: "tos"}}, nil) // or a matcher
	if err != nil {
		log.Panic(err)
	}

	notes := medspan.Corpus{{Text: "Refiere tos."}, {Text: "Sin cambios."}}
	tagger, err := ner.Teach(ctx, encoder, teacher, notes, nil, nil)
	if err != nil {
		log.Panic(err)
	}
	defer tagger.Close()
	fmt.Println(tagger.Labels())
	// Output: [SINTOMA]
}
