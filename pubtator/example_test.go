package pubtator_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan/pubtator"
)

func ExampleScan() {
	file := strings.NewReader(`100|t|Lithium overdose.
100|a|Tremor followed.
100	0	7	Lithium	Chemical	D008094
100	18	24	Tremor	Disease	D014202
100	CID	D008094	D014202
`)
	for doc, err := range pubtator.Scan(file, nil) {
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range doc.Entities {
			fmt.Println(doc.TextOf(e), e.Label, e.Code())
		}
		fmt.Println(doc.Extra[0].Type, doc.Extra[0].Values)
	}
	// Output:
	// Lithium Chemical D008094
	// Tremor Disease D014202
	// CID [D008094 D014202]
}
