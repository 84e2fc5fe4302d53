package corpusio_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/medspan/medspan/corpusio"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	export := filepath.Join(dir, "doccano.jsonl")
	if err := os.WriteFile(export, []byte(`{"id":7,"text":"Tiene tos","label":[[6,9,"SINTOMA"]],"ward":3}`), 0o600); err != nil {
		log.Print(err)
		return
	}

	var files corpusio.Files
	corpus, err := files.Read(nil, export)
	if err == nil {
		err = files.Write(corpusio.Standard, corpus, &corpusio.WriteConfig{Format: corpusio.CSV})
	}
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Print(files.TakeReport())
	fmt.Println("over the input:", errors.Is(files.Write(export, corpus, nil), corpusio.ErrIsInput))
	// Output:
	// filename,label,start_span,end_span,text
	// 7,SINTOMA,6,9,tos
	// csv has no place for users' own keys (1)
	// over the input: true
}
