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

// An Index converts the offsets of one text, in any order. It takes one pass
// to build, and a binary search over the non-ASCII characters to ask.
type Index struct {
	size int
	// irregular has the characters whose size or count is not 1.
	irregular []character
}

// A character occupies the bytes from start to end. count is its end as a file counts it.
type character struct{ start, end, count int }

// New returns the index of text's code points.
func New(text string) *Index { return counting{}.index(text) }

// Points returns the number of code points before a byte offset, which must
// lie between two characters.
func (x *Index) Points(offset int) int {
	i := sort.Search(len(x.irregular), func(i int) bool { return x.irregular[i].end > offset })
	if i == 0 {
		return offset
	}
	return x.irregular[i-1].count + offset - x.irregular[i-1].end
}

// Bytes is the inverse of [Index.Points]. It reports false for an offset
// outside the text.
func (x *Index) Bytes(points int) (int, bool) {
	if points < 0 || points > x.Len() {
		return 0, false
	}
	i := sort.Search(len(x.irregular), func(i int) bool { return x.irregular[i].count > points })
	offset := points
	if i > 0 {
		offset += x.irregular[i-1].end - x.irregular[i-1].count
	}
	insideCharacter := i < len(x.irregular) && offset > x.irregular[i].start
	return offset, !insideCharacter
}

// Len returns the number of code points in the text.
func (x *Index) Len() int { return x.Points(x.size) }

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
	x, count := &Index{size: len(text)}, 0
	if c.bom {
		count++
		x.irregular = append(x.irregular, character{0, 0, count})
	}
	for start := 0; start < len(text); {
		size, width := c.measure(text[start:])
		count += width
		if size != 1 || width != 1 {
			x.irregular = append(x.irregular, character{start, start + size, count})
		}
		start += size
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
