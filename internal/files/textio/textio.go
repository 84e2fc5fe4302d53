// Package textio turns a file's bytes into text and lines. The root package
// imports it, so its errors are bare causes: package textfile, which most
// readers use, makes them into ParseErrors.
package textio

import (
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

// ReadText returns the whole text of r, line ends untouched. With an error it
// returns the number of the line at fault, or 0 if the file is too large.
func ReadText(r io.Reader, l *limit.Limit) (text string, line int, err error) {
	var read strings.Builder
	enough := int64(min(l.Max(), math.MaxInt-1)) + 1
	if _, err := io.CopyBuffer(&read, io.LimitReader(NewReader(r), enough), make([]byte, 4096)); err != nil {
		return "", 1 + strings.Count(read.String(), "\n"), err
	}
	if err := l.Check("the file", read.Len()); err != nil {
		return "", 0, err
	}
	return read.String(), 0, nil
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
