package conll

import (
	"io"
	"math"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
)

// A lookahead reads a file again, so that documents need not wait for its end.
// It changes when they are yielded, and never what they hold.
type lookahead struct {
	file io.ReaderAt // nil if it cannot be read again
	from int64
}

func newLookahead(r io.Reader) lookahead {
	file, ok := r.(interface {
		io.Seeker
		io.ReaderAt
	})
	if !ok {
		return lookahead{}
	}
	from, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return lookahead{}
	}
	return lookahead{file, from}
}

func (a lookahead) open() io.Reader { return io.NewSectionReader(a.file, a.from, math.MaxInt64-a.from) }

// mayHaveMarker reports false only if it is sure that no line starts a document.
func (a lookahead) mayHaveMarker() bool {
	if a.file == nil {
		return true
	}
	for source, err := range textfile.Lines(a.open()) {
		if err != nil || classify(source).kind == markerLine {
			return true
		}
	}
	return false
}

// lastLines returns where each named document ends, or nil if that cannot be known.
func (a lookahead) lastLines(columns map[string]string, decode decodeFunc) map[string]int {
	if a.file == nil {
		return nil
	}
	lines := map[string]int{}
	for s, err := range scanSentences(a.open(), &ReadConfig{Columns: columns, Skip: func(error) {}}, decode) {
		if err != nil {
			return nil
		}
		if s.document != "" && s.marker == nil {
			lines[strings.Clone(s.document)] = s.rows[len(s.rows)-1].Number
		}
	}
	return lines
}
