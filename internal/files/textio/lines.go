package textio

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan/internal/files/limit"
)

// SplitLines yields each line of r without its line end, which may be LF, CRLF
// or CR, or an error in its place. It goes on after an error only if [IsBadLine].
func SplitLines(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		lines := lineReader{Reader: bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
		for {
			text, err := lines.next()
			if err == nil && !utf8.Valid(text) {
				text, err = nil, errEncoding
			}
			if errors.Is(err, io.EOF) || !yield(string(text), err) || err != nil && !IsBadLine(err) {
				return
			}
		}
	}
}

// IsBadLine reports whether an error of [SplitLines] is about one line, which is
// too long or not UTF-8, and not a failure to read.
func IsBadLine(err error) bool {
	return errors.Is(err, ErrInvalidUTF8) || errors.Is(err, limit.ErrTooLarge)
}

type lineReader struct {
	*bufio.Reader
	text    []byte
	tooLong bool // the rest of the current line is to be discarded
	returns int  // the CRs read since the last line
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
		// Any run of CRs before an LF is one line end, as in a file that was converted to CRLF twice.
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
		r.returns = 0
		if !r.tooLong {
			if err := limit.Line.Check("the line", len(r.text)+len(part)); err != nil {
				r.tooLong = true
				return nil, err
			}
			r.text = append(r.text, part...)
		}
		_, _ = r.Discard(min(len(part)+1, len(ahead)))
		if endsInReturn {
			r.returns = 1
		}
		if len(part) < len(ahead) {
			if !r.tooLong {
				return r.text, nil
			}
			r.tooLong = false
		}
	}
}
