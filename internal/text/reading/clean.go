package reading

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan/internal/text/fold"
)

const (
	softHyphen, zeroWidthSpace = '\u00ad', '\u200b'
	// hyphens are the plain one, and those of word processors.
	hyphens = "-\u2010\u2011"
	// firstMark is the first character that needs a look, but for blank and invisible ones.
	firstMark = '\u0300'
)

// A cleaner undoes what typing and printing do to a text.
type cleaner struct {
	rewriter
	// startsBlock reports whether a visible character is the first of its block.
	startsBlock func(at int) bool
	cost        func(word string) float64
}

// clean drops invisible characters, joins the halves of hyphenated words, opens
// ligatures and composes accents. Blank space becomes one space, or between
// blocks one or two line breaks, and there is none at either end.
func clean(text string, startsBlock func(at int) bool, cost func(string) float64) (string, []edit) {
	c := cleaner{rewriter{text: text}, startsBlock, cost}
	for at := 0; at < len(text); {
		if isPrintable(text[at]) || text[at] == ' ' && at > 0 && at+1 < len(text) && isPrintable(text[at+1]) {
			at++
		} else {
			at = c.character(at)
		}
	}
	return c.result()
}

func isPrintable(b byte) bool { return b > ' ' && b < 0x7f }

// character cleans what starts at an offset, and returns the offset after it.
func (c *cleaner) character(at int) int {
	r, size := utf8.DecodeRuneInString(c.text[at:])
	switch {
	case r > softHyphen && r < firstMark:
	case isBlank(r) || c.isInvisible(r, at):
		return c.gap(at)
	case r >= 'ﬀ' && r <= 'ﬆ':
		c.replace(at, at+size, norm.NFKC.String(string(r)))
	case strings.ContainsRune(hyphens, r):
		if g := c.measure(at + size); g.lineBreaks == 0 { // or else gap decides what becomes of it
			c.replace(at, at+size, "-")
		}
	case unicode.Is(unicode.Mn, r):
		return c.compose(at)
	}
	return at + size
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// isInvisible reports whether the character at an offset is neither seen nor spelling.
func (c *cleaner) isInvisible(r rune, at int) bool {
	if r < softHyphen {
		return false
	}
	previous, _ := utf8.DecodeLastRuneInString(c.text[:at])
	partsWords := r == zeroWidthSpace && unicode.In(previous, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	return !partsWords && fold.Invisible(previous, r)
}

// compose joins the accents that start at an offset to the letter before them.
func (c *cleaner) compose(at int) int {
	end := len(c.text) - len(strings.TrimLeftFunc(c.text[at:], func(r rune) bool { return unicode.Is(unicode.Mn, r) && !fold.Invisible(' ', r) }))
	if letter, size := utf8.DecodeLastRuneInString(c.text[c.done:at]); unicode.IsLetter(letter) {
		c.replace(at-size, end, norm.NFC.String(c.text[at-size:end]))
	}
	return end
}

// A gap is a run of blank and invisible characters.
type gap struct {
	end, lineBreaks int
	blank           bool
}

func (c *cleaner) measure(start int) gap {
	g := gap{end: len(c.text)}
	for i, r := range c.text[start:] {
		switch {
		case r == '\n' && i > 0 && c.text[start+i-1] == '\r':
		case r >= '\n' && r <= '\r', r == '\u0085', r == '\u2028', r == '\u2029':
			g.lineBreaks, g.blank = g.lineBreaks+1, true
		case isBlank(r):
			g.blank = true
		case !c.isInvisible(r, start+i):
			g.end = start + i
			return g
		}
	}
	return g
}

// gap replaces the gap that starts at an offset, and returns its end.
func (c *cleaner) gap(start int) int {
	g := c.measure(start)
	switch {
	case !g.blank || start == 0 || g.end == len(c.text):
		c.replace(start, g.end, "")
	case g.lineBreaks == 0:
		c.replace(start, g.end, " ")
	case c.startsBlock(g.end):
		c.replace(start, g.end, "\n\n"[:min(g.lineBreaks, 2)])
	default:
		c.unwrap(start, g.end)
	}
	return g.end
}

// unwrap replaces a line break inside a block.
func (c *cleaner) unwrap(start, end int) {
	last, size := utf8.DecodeLastRuneInString(c.text[:start])
	before, after := lastWord(c.text[:start-size]), firstWord(c.text[end:])
	switch {
	case strings.HasPrefix(c.text[start:], string(softHyphen)):
		c.replace(start, end, "")
	case !strings.ContainsRune(hyphens, last) || before == "" || after == "":
		c.replace(start, end, " ")
	case c.isCompound(before, after):
		c.replace(start-size, start, "-")
		c.replace(start, end, "")
	default:
		c.replace(start-size, end, "")
	}
}

// isCompound reports whether a hyphen at the end of a line would also stand
// between the words around it on one line, as in COVID-19, X-linked and anti-TNF.
func (c *cleaner) isCompound(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	switch {
	case unicode.IsDigit(last) || unicode.IsDigit(first) || utf8.RuneCountInString(before) == 1:
		return true
	case unicode.IsUpper(first) != unicode.IsUpper(last) && !unicode.IsMark(last):
		return true
	}
	return c.cost != nil && c.cost(strings.ToLower(before+"-"+after)) < c.cost(strings.ToLower(before+after))
}

func isOutsideWord(r rune) bool {
	if r < utf8.RuneSelf {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func firstWord(text string) string {
	if end := strings.IndexFunc(text, isOutsideWord); end >= 0 {
		return text[:end]
	}
	return text
}

func lastWord(text string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return !isOutsideWord(r) })):]
}
