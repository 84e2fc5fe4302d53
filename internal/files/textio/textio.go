// Package textio turns a file's bytes into text and lines, and says where in
// the file an error lies.
package textio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan/internal/files/limit"
)

// ErrInvalidUTF8 is the cause of errors about bytes that are not text.
var ErrInvalidUTF8 = errors.New("text is not valid UTF-8")

var errEncoding = fmt.Errorf("%w, nor UTF-16 with a byte order mark: convert this file to UTF-8, or read it alone and name its encoding", ErrInvalidUTF8)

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

// ReadAll is [ReadWithin] for a file that describes a model or its training.
func ReadAll(r io.Reader) (string, error) { return ReadWithin(r, limit.Header) }

// ReadWithin returns the whole text of r, line ends untouched. Its error is an [*Error].
func ReadWithin(r io.Reader, l *limit.Limit) (string, error) {
	var text strings.Builder
	enough := int64(min(l.Max(), math.MaxInt-1)) + 1
	if _, err := io.CopyBuffer(&text, io.LimitReader(NewReader(r), enough), make([]byte, 4096)); err != nil {
		return "", &Error{Name(r), 1 + strings.Count(text.String(), "\n"), err}
	}
	if err := l.Check("the file", text.Len()); err != nil {
		return "", &Error{File: Name(r), Err: err}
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
			err = finishLine(&block, buffered)
		}
		text := block.String()
		if at := longLine(text); at >= 0 {
			text, err = text[:at], limit.Line.Check("the line", len(text)-at)
		}
		if line += strings.Count(text, "\n"); err != nil && !errors.Is(err, io.EOF) {
			return "", &Error{Name(r), line, err}
		}
		return text, nil
	}
}

// finishLine copies up to the end of a line, or until it is past the limit.
func finishLine(block *strings.Builder, r *bufio.Reader) error {
	for n, most := 0, limit.Line.Max(); n <= most; n++ {
		b, err := r.ReadByte()
		if err != nil {
			return err
		}
		if block.WriteByte(b); b == '\n' {
			break
		} else if b == '\r' {
			if next, err := r.Peek(1); err != nil || next[0] != '\n' {
				return err
			}
			n--
		}
	}
	return nil
}

// longLine returns the start of the first line that is past the limit, or -1.
func longLine(text string) int {
	for at, most := 0, limit.Line.Max(); len(text)-at > most; {
		end := strings.LastIndexAny(text[at:at+most+1], "\r\n")
		if end < 0 {
			return at
		}
		at += end + 1
	}
	return -1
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
