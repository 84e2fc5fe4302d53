package layout

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is the visible part of a line that has one.
type line struct {
	Span
	// indent and width are the columns before its first character and after its last.
	indent, width int
	// reach is the width that it would have with the next line's first word.
	reach int
	// last is set if an empty line, a paragraph separator or the text's end follows.
	last   bool
	marker marker
	ending ending
	// after is the verdict on the break that follows it.
	after verdict
}

const (
	tabWidth           = 8
	softHyphen         = "\u00ad"
	paragraphSeparator = '\u2029'
)

// HasEmptyLine reports whether some blank space parts two paragraphs, whatever its line breaks are.
func HasEmptyLine(blank string) bool { return gapOf(blank).breaks > 1 }

// breakAt returns the length of the line break with which s starts, or 0.
func breakAt(s string) int {
	switch r, size := utf8.DecodeRuneInString(s); r {
	case '\r', '\n':
		size = 1
		if strings.HasPrefix(s, "\r\r\n") { // a CRLF that was converted twice
			size = 3
		} else if strings.HasPrefix(s, "\r\n") {
			size = 2
		}
		if strings.HasPrefix(s[size:], "\f") { // a new page makes no empty line
			size++
		}
		return size
	case '\v', '\f', '\u0085', '\u2028', paragraphSeparator:
		return size
	}
	return 0
}

// measure returns the length in bytes and the width in columns of the first line of s.
func measure(s string) (length, width int) {
	for length < len(s) {
		plain := printableRun(s[length:])
		length, width = length+plain, width+plain
		if length+1 < len(s) && s[length] == 0xc3 && !utf8.RuneStart(s[length+1]) { // most accented letters
			length, width = length+2, width+1
			continue
		}
		if length == len(s) || breakAt(s[length:]) > 0 {
			break
		}
		r, size := utf8.DecodeRuneInString(s[length:])
		switch {
		case r == '\t':
			width += tabWidth - width%tabWidth
		case 'À' <= r && r < '\u0300', !isHidden(r) && !unicode.Is(unicode.Mn, r):
			width++
		}
		length += size
	}
	return length, width
}

func widthOf(s string) int {
	if s == "" {
		return 0
	}
	_, width := measure(s)
	return width
}

// lines yields the lines that have something visible, with their measures.
func lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		var held line // waits for the next line
		for start := 0; start < len(text); {
			length, width := measure(text[start:])
			end := start + length
			visible := trim(text, Span{Start: start, End: end})
			if visible.Start == visible.End {
				held.last = true
			} else {
				held.reach = held.width + 1 + widthOf(firstToken(text[visible.Start:visible.End]))
				if held.End > 0 && !yield(held) {
					return
				}
				held = line{Span: visible, indent: widthOf(text[start:visible.Start]), width: width - widthOf(text[visible.End:end])}
				held.last = firstRune(text[end:]) == paragraphSeparator
			}
			start = end + breakAt(text[end:])
		}
		if held.End > 0 {
			held.last = true
			yield(held)
		}
	}
}

// firstToken returns s up to its first space.
func firstToken(s string) string {
	token, _, _ := strings.Cut(head(s, 2*longestWord), " ")
	return token
}

// A gap is the blank space between two blocks.
type gap struct {
	breaks int // 2 or more if it holds an empty line
	indent int // of the block after it
}

func gapOf(blank string) gap {
	var g gap
	for {
		length, width := measure(blank)
		blank = blank[length:]
		if blank == "" {
			g.indent = width
			return g
		}
		g.breaks++
		if firstRune(blank) == paragraphSeparator {
			g.breaks++
		}
		blank = blank[breakAt(blank):]
	}
}
