package brat_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
)

func ExampleReadDir() {
	folder := fstest.MapFS{ // or os.DirFS("corpus")
		"note-1.txt": {Data: []byte("Náusea y tos")},
		"note-1.ann": {Data: []byte("T1\tSINTOMA 9 12\ttos\nN1\tReference T1 ICD10:R05\tTos\n")},
	}
	corpus, err := brat.ReadDir(folder, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, doc := range corpus {
		for _, e := range doc.Entities {
			fmt.Println(doc.ID, doc.TextOf(e), e.Label, e.Code())
		}
	}
	// Output: note-1 tos SINTOMA R05
}

func ExampleWrite() {
	doc := &medspan.Document{ID: "note-1", Text: "dolor\ntorácico"}
	doc.Add(medspan.Entity{Span: medspan.Span{End: len(doc.Text)}, Label: "SINTOMA"})
	if err := brat.Write(os.Stdout, doc, nil); err != nil {
		log.Fatal(err)
	}
	// Output: T1	SINTOMA 0 5;6 14	dolor torácico
}
