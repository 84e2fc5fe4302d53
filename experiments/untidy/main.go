// Untidy rewrites a tidy corpus as hospitals type and print their notes, and
// moves its mentions along. docs/results.md scores taggers on what it writes.
//
//	untidy capitals wrapped <gold.jsonl >untidy.jsonl
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"slices"

	"github.com/medspan/medspan"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdin, os.Stdout); err != nil {
		log.Fatal("untidy: ", err)
	}
}

func run(names []string, in io.Reader, out io.Writer) error {
	var known []string
	for _, fault := range faults {
		known = append(known, fault.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is none of the faults %v", name, known)
		}
	}
	corpus, err := medspan.ReadJSONL(in, nil)
	if err != nil {
		return err
	}
	for i, doc := range corpus {
		corpus[i] = spoil(doc, func(name string) bool { return slices.Contains(names, name) })
	}
	return medspan.WriteJSONL(out, corpus...)
}
