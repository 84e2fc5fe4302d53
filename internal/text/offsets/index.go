// Package offsets converts between the bytes that spans count in memory and
// the code points that they count in files.
package offsets

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// A Span is a range of offsets, for the packages that the root package imports.
// As an alias of an unnamed struct, it is assignable to and from medspan.Span.
type Span = struct{ Start, End int }

// An Index converts the offsets of one text, in any order. It takes one pass to
// build and half the text's memory, or none if each byte counts one.
type Index struct {
	text     string
	counting counting
	// marks[i] is the last boundary between characters at or before byte i*stride.
	marks []mark
}

// stride is the bytes between marks, and so the most that a conversion reads.
const stride = 32

// A mark is a boundary between characters, in bytes and as a file counts it.
type mark struct{ offset, count int }

// New returns the index of text's code points.
func New(text string) *Index { return counting{}.index(text) }

// Points returns the number of code points before a byte offset, which must
// lie between two characters.
func (x *Index) Points(offset int) int {
	if x.marks == nil || offset < 0 {
		return offset
	}
	at := x.marks[min(offset/stride, len(x.marks)-1)]
	for at.offset < min(offset, len(x.text)) {
		at = x.next(at)
	}
	return at.count + offset - at.offset
}

// Bytes is the inverse of [Index.Points]. It reports false for an offset
// outside the text.
func (x *Index) Bytes(points int) (int, bool) {
	switch {
	case points <= 0:
		return 0, points == 0
	case x.marks == nil:
		return points, points <= len(x.text)
	}
	at := x.marks[sort.Search(len(x.marks), func(i int) bool { return x.marks[i].count > points })-1]
	for at.count < points && at.offset < len(x.text) {
		at = x.next(at)
	}
	return at.offset, at.count == points
}

// Len returns the number of code points in the text.
func (x *Index) Len() int { return x.Points(len(x.text)) }

// next returns the boundary after a character.
func (x *Index) next(at mark) mark {
	size, width := x.counting.measure(x.text[at.offset:])
	return mark{at.offset + size, at.count + width}
}

// A counting is a way in which a tool may have counted a text's characters.
// The zero value counts code points.
type counting struct {
	utf16     bool // a character beyond the BMP counts two, as in Java and JavaScript
	bytes     bool
	crlfAsOne bool // as in a file that Python opened in text mode
	lfAsTwo   bool // the text has lost its carriage returns since
	bom       bool // a byte order mark, no longer in the text, counts one
}

func (c counting) index(text string) *Index {
	x := &Index{text: text, counting: c}
	if c == (counting{}) && isASCII(text) {
		return x
	}
	var at mark
	if c.bom {
		at.count = 1
	}
	x.marks = make([]mark, 0, len(text)/stride+1)
	for at.offset < len(text) {
		next := x.next(at)
		if next.offset > len(x.marks)*stride {
			x.marks = append(x.marks, at)
		}
		at = next
	}
	if len(x.marks) < cap(x.marks) {
		x.marks = append(x.marks, at)
	}
	return x
}

// measure returns the size of the first character of text in bytes, and its width in this counting.
func (c counting) measure(text string) (size, width int) {
	if text[0] > '\r' && text[0] < utf8.RuneSelf {
		return 1, 1
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case c.crlfAsOne && strings.HasPrefix(text, "\r\n"):
		return 2, 1
	case c.lfAsTwo && r == '\n', c.utf16 && r > 0xffff:
		return size, 2
	case c.bytes:
		return size, size
	}
	return size, 1
}
