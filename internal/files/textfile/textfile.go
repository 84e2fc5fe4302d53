// Package textfile reads a text file whole, by lines or in blocks. Every error
// is a [*medspan.ParseError], which gives the file and the line.
package textfile

import (
	"io"
	"iter"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textio"
)

// ReadAll is [ReadWithin] for a file that describes a model or its training.
func ReadAll(r io.Reader) (string, error) { return ReadWithin(r, limit.Header) }

// ReadWithin returns the whole text of r, line ends untouched.
func ReadWithin(r io.Reader, l *limit.Limit) (string, error) {
	text, line, err := textio.ReadText(r, l)
	if err != nil {
		return "", &medspan.ParseError{File: textio.Name(r), Line: line, Err: err}
	}
	return text, nil
}

// A Line is a line of a file, without its line end.
type Line struct {
	File   string
	Number int // from 1
	Text   string
}

// Lines yields the lines of r, which may end in LF, CRLF or CR. An error is the
// last thing yielded.
func Lines(r io.Reader) iter.Seq2[Line, error] { return LenientLines(r, nil) }

// LenientLines is [Lines], but a line that is too long or not UTF-8 goes to
// skip if that is not nil, and reading goes on.
func LenientLines(r io.Reader, skip func(error)) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		line := Line{File: textio.Name(r)}
		for text, err := range textio.SplitLines(r) {
			line.Number, line.Text = line.Number+1, text
			switch {
			case err == nil:
				if !yield(line, nil) {
					return
				}
			case skip != nil && textio.IsBadLine(err):
				skip(line.Reject(err, nil))
			default:
				yield(Line{}, line.Reject(err, nil))
				return
			}
		}
	}
}

// Blank reports whether the line holds nothing but white space.
func (l Line) Blank() bool { return strings.TrimSpace(l.Text) == "" }

// Reject returns an error at the line. A lenient reader passes a skip
// function, which then takes the error, and Reject returns nil.
func (l Line) Reject(cause error, skip func(error)) error {
	err := &medspan.ParseError{File: l.File, Line: l.Number, Err: cause}
	if skip == nil {
		return err
	}
	skip(err)
	return nil
}

// Warn passes an error at the line to warn, unless that is nil.
func (l Line) Warn(cause error, warn func(error)) {
	if warn != nil {
		warn(l.Reject(cause, nil))
	}
}
