package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/pipeline"
)

func ExampleJob() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	notes, results := filepath.Join(dir, "note.txt"), filepath.Join(dir, "mentions.csv")
	if err = os.WriteFile(notes, []byte("Refiere tos."), 0o600); err == nil {
		err = annotate(context.Background(), notes, results)
	}
	table, _ := os.ReadFile(results)
	fmt.Print(string(table), err)
	// Output:
	// filename,label,start_span,end_span,text,code,name,system,confidence
	// note,SINTOMA,8,11,tos,R05,tos,,
	// <nil>
}

func annotate(ctx context.Context, input, output string) error {
	var files corpusio.Files
	if err := files.AddInputs(input); err != nil {
		return err
	}
	job, err := pipeline.StartJob(&files, files.Scan(nil, input), output, &pipeline.JobConfig{Resume: true})
	if err != nil {
		return err
	}
	defer job.Close()

	terms := []medspan.Term{{Code: "R05", Name: "tos"}}
	gazetteer, err := ner.NewGazetteer("SINTOMA", terms, nil)
	if err != nil {
		return err
	}
	var id pipeline.Identity
	id.AddTerms(terms)
	_, err = job.Run(ctx, gazetteer, &id)
	return err
}
