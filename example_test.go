package medspan_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/ner"
)

// tinyTagger knows a handful of words. Name your own folder, or a Hugging Face id.
const tinyTagger = "internal/testkit/fixture/testdata/tagger-version1"

func Example() {
	ctx := context.Background()
	tagger, err := ner.Load(ctx, tinyTagger, nil)
	if err != nil {
		log.Panic(err)
	}
	defer tagger.Close()
	linker, err := el.New(ctx, nil, []medspan.Term{{Code: "R05", Name: "Tos"}, {Code: "R50", Name: "Fiebre"}}, nil)
	if err != nil {
		log.Panic(err)
	}
	defer linker.Close()

	doc := &medspan.Document{ID: "note-1", Text: "Refiere tos. Tiene fiebre."}
	if err := (medspan.Pipeline{tagger, linker}).Annotate(ctx, doc); err != nil {
		log.Panic(err)
	}
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Label, e.Code())
	}
	// Output:
	// tos SINTOMA R05
	// fiebre SINTOMA R50
}

func ExamplePipeline_Stream() {
	ctx := context.Background()
	tagger, err := ner.Load(ctx, tinyTagger, nil)
	if err != nil {
		log.Panic(err)
	}
	defer tagger.Close()

	file := strings.NewReader(`{"id":"1","text":"Refiere tos."}
		{"id":"2","text":5}
		{"id":"3","text":"Sin cambios."}`)
	report := func(err error) { fmt.Println(err) }
	for doc, err := range (medspan.Pipeline{tagger}).Stream(ctx, medspan.ScanJSONL(file, &medspan.JSONLConfig{Skip: report})) {
		if _, own := errors.AsType[*medspan.DocumentError](err); own {
			report(err)
			continue
		} else if err != nil {
			log.Panic(err)
		}
		fmt.Println(doc.ID, "has", len(doc.Entities))
	}
	// Output:
	// line 2: the key "text" cannot hold a JSON number
	// 1 has 1
	// 3 has 0
}

func ExampleDocumentErrors() {
	gazetteer, err := ner.NewGazetteer("SINTOMA", []medspan.Term{{Name: "tos"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	good, latin1 := &medspan.Document{ID: "1", Text: "Refiere tos."}, &medspan.Document{ID: "2", Text: "n\xe1usea"}
	failures, only := medspan.DocumentErrors(gazetteer.Annotate(context.Background(), good, latin1))
	fmt.Println(failures, only, len(good.Entities))
	// Output: [document "2": text is not valid UTF-8: byte 1] true 1
}

func ExampleSetLimits() {
	previous := medspan.SetLimits(medspan.Limits{Document: 10})
	defer medspan.SetLimits(previous)

	_, err := medspan.ReadJSONL(strings.NewReader(`{"text":"Refiere dolor torácico."}`), nil)
	fmt.Println(errors.Is(err, medspan.ErrTooLarge))
	fmt.Println(err)
	// Output:
	// true
	// line 1: past a limit: the text has more than 10 bytes (Limits.Document)
}
