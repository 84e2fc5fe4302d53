package textfile

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textio"
)

// Blocks returns a function that gives the text of r in blocks of whole lines,
// of at least size bytes but for the last, and then "".
func Blocks(r io.Reader, size int) func() (string, error) {
	buffered, line := bufio.NewReader(textio.NewReader(r)), 1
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
		line += strings.Count(text, "\n")
		if err != nil && !errors.Is(err, io.EOF) {
			return "", &medspan.ParseError{File: textio.Name(r), Line: line, Err: err}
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
		block.WriteByte(b)
		if b == '\n' {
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
