// Package textio turns a file's bytes into text and lines, and says where in
// the file an error lies.
package textio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrInvalidUTF8 is the cause of errors about bytes that are not text.
var ErrInvalidUTF8 = errors.New("text is not valid UTF-8")

var errEncoding = fmt.Errorf("%w, nor UTF-16 with a byte order mark: save the file as UTF-8, or name its encoding", ErrInvalidUTF8)

// NewReader returns the text of r as UTF-8, without a byte order mark. Reading
// fails with [ErrInvalidUTF8] unless r holds UTF-8, or UTF-16 with such a mark.
func NewReader(r io.Reader) io.Reader {
	// The validator comes second because BOMOverride skips its fallback after a UTF-8 mark.
	return reader{transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

type reader struct{ text io.Reader }

func (r reader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errEncoding
	}
	return n, err
}

// ReadAll returns the whole text of r, line ends untouched. Its error is an [*Error].
func ReadAll(r io.Reader) (string, error) {
	var text strings.Builder
	if _, err := io.CopyBuffer(&text, NewReader(r), make([]byte, 4096)); err != nil {
		return "", &Error{Name(r), 1 + strings.Count(text.String(), "\n"), err}
	}
	return text.String(), nil
}

// Blocks returns a function that gives the text of r in blocks of whole lines,
// of at least size bytes but for the last, and then "". Its error is an [*Error].
func Blocks(r io.Reader, size int) func() (string, error) {
	buffered, line := bufio.NewReader(NewReader(r)), 1
	return func() (string, error) {
		var block strings.Builder
		_, err := io.CopyN(&block, buffered, int64(size))
		if err == nil {
			var rest string
			rest, err = buffered.ReadString('\n')
			block.WriteString(rest)
		}
		if line += strings.Count(block.String(), "\n"); err != nil && !errors.Is(err, io.EOF) {
			return "", &Error{Name(r), line, err}
		}
		return block.String(), nil
	}
}

// A Line is a line of a file, without its line end.
type Line struct {
	File   string
	Number int // from 1
	Text   string
}

// Lines yields the lines of r, which may be of any length and end in LF, CRLF
// or CR. An error is an [*Error], and is the last thing yielded.
func Lines(r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		line := Line{File: Name(r)}
		buffered := bufio.NewReader(NewReader(r))
		for {
			text, err := buffered.ReadString('\n')
			if err != nil && err != io.EOF {
				yield(Line{}, &Error{line.File, line.Number + 1 + strings.Count(text, "\r"), err})
				return
			}
			if text == "" {
				return
			}
			for part := range strings.SplitSeq(strings.TrimRight(text, "\r\n"), "\r") {
				line.Number, line.Text = line.Number+1, part
				if !yield(line, nil) {
					return
				}
			}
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

// Name returns the name of a reader that has one, as an *os.File does.
func Name(r io.Reader) string {
	if file, ok := r.(interface{ Name() string }); ok {
		return file.Name()
	}
	return ""
}

// Named returns r with a name for errors to give.
func Named(r io.Reader, name string) io.Reader { return named{r, name} }

type named struct {
	io.Reader
	name string
}

func (n named) Name() string { return n.name }
