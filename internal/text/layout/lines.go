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

// An ending is what a line's last characters say about the break after them.
type ending uint8

const (
	open   ending = iota // nothing
	goesOn               // a comma, a connective, half a word
	stop                 // the end of a sentence
	colon
)

const (
	tabWidth           = 8
	softHyphen         = "\u00ad"
	paragraphSeparator = '\u2029'
)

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
		start := length
		for length < len(s) && s[length]-' ' < 0x7f-' ' {
			length++
		}
		width += length - start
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

// endingOf classifies the end of a line. next is the line under it, or "".
func (r *reader) endingOf(l *line, next string) ending {
	s := r.text[l.Start:l.End]
	last, size := utf8.DecodeLastRuneInString(s)
	switch {
	case inWord(last):
		if strings.HasPrefix(r.text[l.End:], softHyphen) || r.endsInConnective(s) || r.cutsClassName(s, next) {
			return goesOn
		}
	case strings.ContainsRune(",([{¿¡", last):
		return goesOn
	case last == '-' || last == '‐':
		_, half := lastWord(s[:len(s)-size])
		if unicode.IsLetter(lastRune(half)) || unicode.IsMark(lastRune(half)) {
			return goesOn
		}
	}
	bare := strings.TrimRightFunc(s, isCloser)
	switch last = lastRune(bare); {
	case last == ':':
		return colon
	case last == '.' && bare == s && next != "":
		return r.endingAtFullStop(s[:len(s)-1], next)
	case isTerminator(last):
		return stop
	case closesBracket(s, next):
		return goesOn
	}
	return open
}

// cutsClassName reports a break such as the one in "tipo⏎2" or "hepatitis⏎C".
func (r *reader) cutsClassName(s, next string) bool {
	name, rest := firstWord(next)
	if !isClassName(name) || !classifiers.has(wordBefore(s)) {
		return false
	}
	// In a list, "hepatitis⏎E. coli" and "gripe⏎2 abortos" are two items each.
	following, _ := firstWord(trimLeft(strings.TrimPrefix(rest, ".")))
	if strings.HasPrefix(rest, ".") {
		return following == "" || r.lang.IsCommon(following)
	}
	return !startsDigit(name) || following == "" || r.lang.IsCommon(following) || !strings.HasSuffix(strings.ToLower(following), "s")
}

// closesBracket reports whether s leaves a bracket open that next closes.
func closesBracket(s, next string) bool {
	s = tail(s, widestMargin)
	opened := strings.LastIndexByte(s, '(')
	if opened < 0 || strings.Contains(s[opened:], ")") {
		return false
	}
	inside, _, closed := strings.Cut(head(next, widestMargin), ")")
	return closed && !strings.Contains(inside, "(")
}
