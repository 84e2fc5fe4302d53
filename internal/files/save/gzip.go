package save

import (
	"cmp"
	"compress/gzip"
	"io"
	"path/filepath"
	"strings"
)

// IsGzip reports whether a file's name ends in .gz.
func IsGzip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// Compressing returns write, through gzip if the file's name asks for that.
func Compressing(path string, write func(io.Writer) error) func(io.Writer) error {
	if !IsGzip(path) {
		return write
	}
	return func(w io.Writer) error {
		zipper := gzip.NewWriter(w)
		return cmp.Or(write(zipper), zipper.Close())
	}
}
