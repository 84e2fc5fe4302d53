package terminology_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/medspan/medspan/terminology"
)

func Example() {
	const table = "code,term\nE10-E14,Diabetes mellitus\nE11,Diabetes tipo 2\nE119,Diabetes tipo 2 sin complicación\nR05,Tos\n"
	icd, err := terminology.Read(strings.NewReader(table), &terminology.Config{System: "ICD-10"})
	if err != nil {
		log.Fatal(err)
	}
	diabetes, err := icd.Under("E10-E14")
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range diabetes.Terms {
		fmt.Println(term.Code, term.Name)
	}
	fmt.Println(icd.Concepts[2].Parents, icd.Concepts[2].Leaf)
	// Output:
	// E11 Diabetes tipo 2
	// E119 Diabetes tipo 2 sin complicación
	// [E11] true
}
