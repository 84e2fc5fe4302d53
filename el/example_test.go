package el_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
)

func Example() {
	ctx := context.Background()
	terms, err := el.ReadTerms(strings.NewReader("I50||Insuficiencia cardíaca|fallo cardíaco\nR05||Tos\n"), &el.TermsConfig{System: "ICD-10"})
	if err != nil {
		log.Fatal(err)
	}
	linker, err := el.New(ctx, nil, terms, nil)
	if err != nil {
		log.Fatal(err)
	}

	doc := &medspan.Document{Text: "Fallo cardiaco (FC). Empeora el FC."}
	doc.Add(medspan.Entity{Span: medspan.Span{Start: 32, End: 34}, Label: "ENFERMEDAD"})
	if err := linker.Annotate(ctx, doc); err != nil {
		log.Fatal(err)
	}
	for _, link := range doc.Entities[0].Links { // none if the linker is in doubt
		fmt.Println(doc.TextOf(doc.Entities[0]), link.System, link.Code, link.Name)
	}
	// Output: FC ICD-10 I50 Insuficiencia cardíaca
}

func ExamplePairs() {
	terms := []medspan.Term{{Code: "R06.0", Name: "Disnea"}, {Code: "R06.0", Name: "Falta de aire"}, {Code: "R05", Name: "Tos"}}
	fmt.Println(el.Pairs(terms, 0, 1))
	// Output: [{R06.0 disnea falta de aire}]
}

func ExampleLoad() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "linker")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	built, err := el.New(ctx, nil, []medspan.Term{{Code: "R06.0", Name: "Disnea"}, {Code: "R06.0", Name: "Falta de aire"}, {Code: "R05", Name: "Tos"}}, nil)
	if err != nil {
		log.Panic(err)
	}
	defer built.Close()
	if err := built.Save(dir); err != nil {
		log.Panic(err)
	}

	linker, err := el.Load(ctx, dir, nil, nil)
	if err != nil {
		log.Panic(err)
	}
	defer linker.Close()
	links, err := linker.Link(ctx, "sensación de falta de aire")
	if err != nil {
		log.Panic(err)
	}
	for _, link := range links[0] {
		fmt.Println(link.Code, link.Name)
	}
	// Output: R06.0 Disnea
}
