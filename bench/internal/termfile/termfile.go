// Package termfile reads the terminology files that the benchmarks are given.
package termfile

import (
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
)

// Read returns the terms of a file, read with the default settings.
func Read(path string) ([]medspan.Term, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return el.ReadTerms(file, nil)
}
