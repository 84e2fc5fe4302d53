package cli

import (
	"bytes"
	"encoding/csv"
	"io"
	"path/filepath"
	"strings"

	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
)

// TableHasCommas reports whether a table is to be written as CSV. It refuses the extension of a corpus format.
func TableHasCommas(path string) (bool, error) {
	format, err := corpusio.OutputFormat(path, "")
	if err == nil && !format.IsTable() && filepath.Ext(strings.TrimSuffix(path, ".gz")) != "" {
		return false, console.Usagef("%s: this output is a table, and not %s: name it .tsv or .csv", path, format)
	}
	return format == corpusio.CSV, nil
}

// WriteTable writes what writeTSV gives, with commas if the name ends in .csv.
func WriteTable(files *corpusio.Files, path string, writeTSV func(io.Writer) error) error {
	if comma, _ := TableHasCommas(path); !comma { // the name was checked at the start
		return files.WriteFile(path, writeTSV)
	}
	var table bytes.Buffer
	if err := writeTSV(&table); err != nil {
		return err
	}
	tabs := csv.NewReader(&table)
	tabs.Comma = '\t'
	rows, err := tabs.ReadAll()
	if err != nil {
		return err
	}
	return files.WriteFile(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
