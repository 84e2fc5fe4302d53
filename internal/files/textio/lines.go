package textio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan/internal/files/limit"
)

// A Line is a line of a file, without its line end.
type Line struct {
	File   string
	Number int // from 1
	Text   string
}

// Lines yields the lines of r, which may end in LF, CRLF or CR. An error is an
// [*Error], and is the last thing yielded.
func Lines(r io.Reader) iter.Seq2[Line, error] { return LenientLines(r, nil) }

// LenientLines is [Lines], but a line that is too long or not UTF-8 goes to
// skip if that is not nil, and reading goes on.
func LenientLines(r io.Reader, skip func(error)) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := lineReader{Reader: bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
		for line := (Line{File: Name(r), Number: 1}); ; line.Number++ {
			text, err := lines.next()
			if err == nil && !utf8.Valid(text) {
				err = errEncoding
			}
			switch {
			case err == nil:
				if line.Text = string(text); !yield(line, nil) {
					return
				}
			case errors.Is(err, io.EOF):
				return
			case skip != nil && (errors.Is(err, ErrInvalidUTF8) || errors.Is(err, limit.ErrTooLarge)):
				skip(&Error{line.File, line.Number, err})
			default:
				yield(Line{}, &Error{line.File, line.Number, err})
				return
			}
		}
	}
}

type lineReader struct {
	*bufio.Reader
	text []byte
	// refused is set inside a line that was too long, and returns counts the CRs
	// after the last line.
	refused bool
	returns int
}

// next returns a line, which is valid until the next call, or io.EOF.
func (r *lineReader) next() ([]byte, error) {
	for r.text = r.text[:0]; ; {
		if _, err := r.Peek(1); errors.Is(err, io.EOF) && len(r.text) > 0 {
			return r.text, nil
		} else if err != nil {
			return nil, err
		}
		ahead, _ := r.Peek(r.Buffered())
		// Any run of CRs before an LF is one line end, as a file has that was converted twice.
		switch {
		case r.returns > 0 && ahead[0] == '\r':
			r.returns++
			_, _ = r.Discard(1)
			continue
		case r.returns > 0 && ahead[0] == '\n':
			r.returns = 0
			_, _ = r.Discard(1)
			continue
		case r.returns > 1:
			r.returns--
			return nil, nil
		}
		part, _, _ := bytes.Cut(ahead, []byte("\n"))
		part, _, endsInReturn := bytes.Cut(part, []byte("\r"))
		if r.returns = 0; !r.refused {
			if err := limit.Line.Check("the line", len(r.text)+len(part)); err != nil {
				r.refused = true
				return nil, err
			}
			r.text = append(r.text, part...)
		}
		_, _ = r.Discard(min(len(part)+1, len(ahead)))
		if endsInReturn {
			r.returns = 1
		}
		if len(part) < len(ahead) {
			if !r.refused {
				return r.text, nil
			}
			r.refused = false
		}
	}
}

// Blank reports whether the line holds nothing but white space.
func (l Line) Blank() bool { return strings.TrimSpace(l.Text) == "" }

// Reject returns an [*Error] at the line. A lenient reader passes a skip
// function, which then takes the error, and Reject returns nil.
func (l Line) Reject(cause error, skip func(error)) error {
	err := &Error{l.File, l.Number, cause}
	if skip == nil {
		return err
	}
	skip(err)
	return nil
}
