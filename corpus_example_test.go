package medspan_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan"
)

func ExampleScanJSONL() {
	file := strings.NewReader(`{"id":"note-1","text":"Náusea y tos","entities":[{"start":9,"end":12,"label":"SINTOMA"}]}`)
	for doc, err := range medspan.ScanJSONL(file, nil) {
		if err != nil {
			log.Fatal(err)
		}
		e := doc.Entities[0]
		fmt.Printf("%s is at bytes %d-%d\n", doc.TextOf(e), e.Start, e.End)
	}
	// Output: tos is at bytes 10-13
}

func ExampleCorpus_Reassemble() {
	corpus := medspan.Corpus{{ID: "note-1", Text: "Sin cambios. Tos seca."}}
	sentences := corpus.Sentences()
	sentences[1].Add(medspan.Entity{Span: medspan.Span{Start: 0, End: 8}, Label: "SINTOMA"})

	whole, err := corpus.Reassemble(sentences)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(whole[0].Entities[0].Span)
	// Output: {13 21}
}
