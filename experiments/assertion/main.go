// Assertion scores the rules of package assertion on four public corpora, and prints
// the table of docs/assertion.md.
//
//	go run ./experiments/assertion -data DIR -part test
//
// DIR holds negex, e3c, nubes and ct-ebm-sp. The rules were developed on -part train.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
)

// A task is a corpus whose entities have their true Assertion, and the flags that it marks.
type task struct {
	name     string
	read     func(data fs.FS, test bool) (medspan.Corpus, error)
	measures []measure
}

// A measure compares one flag.
type measure struct {
	name string
	has  func(*medspan.Assertion) bool
}

var (
	negated      = measure{"negated", func(a *medspan.Assertion) bool { return a.Negated }}
	uncertain    = measure{"uncertain", func(a *medspan.Assertion) bool { return a.Uncertain }}
	hypothetical = measure{"hypothetical", func(a *medspan.Assertion) bool { return a.Hypothetical }}
	historical   = measure{"historical", func(a *medspan.Assertion) bool { return a.Historical }}
	// CT-EBM-SP's Speculated covers "riesgo de" and "si", which are hypothetical here.
	speculated = measure{"uncertain or hypothetical", func(a *medspan.Assertion) bool { return a.Uncertain || a.Hypothetical }}
)

var tasks = []task{
	{"NegEx kit", readNegEx, []measure{negated, hypothetical, historical}},
	{"E3C en", e3cReader("en"), []measure{negated}},
	{"E3C fr", e3cReader("fr"), []measure{negated}},
	{"E3C es", e3cReader("es"), []measure{negated}},
	{"E3C it", e3cReader("it"), []measure{negated}},
	{"NUBes disorders", nubesReader(disordersOf), []measure{negated, uncertain}},
	{"NUBes words", nubesReader(wordsOf), []measure{negated, uncertain}},
	{"CT-EBM-SP disorders", readTrials, []measure{negated, uncertain, speculated, historical}},
}

func main() {
	log.SetFlags(0)
	data := flag.String("data", "", "the `folder` of the corpora")
	part := flag.String("part", "train", "train or test")
	faults := flag.Bool("errors", false, "also list the errors on the training part")
	flag.Parse()
	if *data == "" || *part != "train" && (*part != "test" || *faults) {
		log.Fatal("assertion: give -data, and -part train or test; -errors is for train")
	}
	errorList := io.Discard
	if *faults {
		errorList = os.Stderr
	}
	if err := run(context.Background(), os.DirFS(*data), *part == "test", os.Stdout, errorList); err != nil {
		log.Fatal("assertion: ", err)
	}
}

func run(ctx context.Context, data fs.FS, test bool, out, errorList io.Writer) error {
	rules, err := assertion.NewRules(nil)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "| Corpus | Flag | With the flag | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
	for _, t := range tasks {
		gold, err := t.read(data, test)
		if err == nil && len(gold) == 0 {
			err = errors.New("no documents")
		}
		var found medspan.Corpus
		for _, doc := range gold {
			found = append(found, doc.Clone())
		}
		if err == nil {
			err = rules.Annotate(ctx, found...)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		for _, m := range t.measures {
			fmt.Fprintf(out, "| %s | %s | %s |\n", t.name, m.name, score(t.name, m, gold, found, errorList))
		}
	}
	return nil
}

// score returns the cells of a row.
func score(corpus string, m measure, gold, found medspan.Corpus, errorList io.Writer) string {
	const context = 90 // bytes
	var hits, wanted, given float64
	for i, doc := range gold {
		for j, e := range doc.Entities {
			want, got := m.has(e.Assertion), m.has(found[i].Entities[j].Assertion)
			hits, wanted, given = hits+count(want && got), wanted+count(want), given+count(got)
			if want != got {
				before, after := doc.Text[max(0, e.Start-context):e.Start], doc.Text[e.End:min(len(doc.Text), e.End+context/2)]
				fmt.Fprintf(errorList, "%s, %s, wanted %t: %q\n", corpus, m.name, want, before+"["+doc.TextOf(e)+"]"+after)
			}
		}
	}
	return fmt.Sprintf("%.0f | %.3f | %.3f | %.3f", wanted, hits/max(given, 1), hits/max(wanted, 1), 2*hits/max(wanted+given, 1))
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
