package tokenizer

import (
	"slices"
	"unicode/utf8"
)

// An editor rewrites a text from left to right. It copies nothing before the
// first change, and works in place until the result outgrows what has been read.
// It never alters the part that it has yet to read.
type editor struct {
	text    []char
	read    int    // how much of text has been kept or replaced
	copied  int    // how much of that is in out
	out     []char // the result so far
	inPlace bool   // out is the start of text
}

func edit(text []char) editor { return editor{text: text, out: text[:0], inPlace: true} }

// keep passes over n chars.
func (e *editor) keep(n int) { e.read += n }

// put replaces the next n chars.
func (e *editor) put(n int, chars ...char) {
	e.flush()
	e.read += n
	e.copied = e.read
	if e.inPlace && len(e.out)+len(chars) > e.read {
		e.out, e.inPlace = append(make([]char, 0, len(e.text)+len(e.text)/8), e.out...), false
	}
	e.out = append(e.out, chars...)
}

// rewrite gives the next n chars a new spelling.
func (e *editor) rewrite(n int, spelling string) {
	var room [4]char
	e.put(n, appendRewritten(room[:0], e.text[e.read:e.read+n], spelling)...)
}

// decompose is rewrite for a letter with marks. If the new spelling is longer, the
// extra chars get the letter's offset.
func (e *editor) decompose(n int, spelling string) {
	old, surplus := e.text[e.read:e.read+n], utf8.RuneCountInString(spelling)-n
	if surplus <= 0 || n == 1 {
		e.rewrite(n, spelling)
		return
	}
	e.put(n, appendRewritten(nil, append(slices.Repeat(old[:1], surplus), old...), spelling)...)
}

// result keeps the rest, and returns the new text.
func (e *editor) result() []char {
	e.read = len(e.text)
	e.flush()
	return e.out
}

func (e *editor) flush() {
	if e.inPlace && len(e.out) == e.copied {
		e.out = e.text[:e.read]
	} else {
		e.out = append(e.out, e.text[e.copied:e.read]...)
	}
}

// appendRewritten appends the new spelling of old, and gives the new chars the
// offsets of the old ones, in order. If the spelling is shorter, its first char
// covers the extra old ones. If it is longer, the extra new ones get the offset of
// the last old one.
func appendRewritten(out, old []char, spelling string) []char {
	absorbed := max(0, len(old)-utf8.RuneCountInString(spelling))
	for _, r := range spelling {
		out = append(out, old[0].as(r))
		old, absorbed = old[min(1+absorbed, len(old)-1):], 0
	}
	return out
}
