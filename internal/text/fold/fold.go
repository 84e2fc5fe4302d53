// Package fold gives the form in which words and names are compared.
//
// Whatever is ignored, folding evens out what a reader does not see as a difference:
//   - composed and decomposed letters are equal, and the result is composed (NFC);
//   - ligatures are opened: ﬁ is fi, œ is oe and æ is ae;
//   - invisible characters are dropped, but for the joiners of scripts that spell with them;
//   - each run of blank space is one space, and there is none at either end;
//   - the apostrophes, quotes and hyphens of word processors are plain ones;
//   - the micro sign is the Greek mu.
//
// Folding a folded text changes nothing. A saved linker's names are sorted by
// their folded form, so a change here needs a new version of that format.
package fold

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Ignore is a set of differences that do not count.
type Ignore uint8

const (
	// Case gives lower case, in which ß is ss, as their capitals are the same.
	Case Ignore = 1 << iota
	// Accents drops the accents of Latin, Greek and Cyrillic letters. ñ and й are
	// letters of their own, and the marks of other scripts are vowels, so these stay.
	Accents
)

// Text returns the folded form of a text.
func Text(text string, ignore Ignore) string {
	var buffer [96]byte
	folded := Append(buffer[:0], text, ignore)
	if string(folded) == text {
		return text
	}
	return string(folded)
}

// Append appends the folded form of a text to buffer. If buffer has room, it does
// not allocate for ASCII or for composed Latin letters.
func Append(buffer []byte, text string, ignore Ignore) []byte {
	folded, ok := appendTabled(buffer, text, ignore)
	if ok {
		return folded
	}
	return append(buffer, foldAny(text, ignore)...)
}

// tabled is the number of characters in loneForms: Latin, Greek and most of Cyrillic.
const tabled = 0x480

// loneForms has, for each Ignore, the folded form of each character on its own.
var loneForms = sync.OnceValue(func() *[(Case | Accents) + 1][tabled]string {
	var forms [(Case | Accents) + 1][tabled]string
	for ignore := range forms {
		for r := range forms[ignore] {
			forms[ignore][r] = foldAny(string(rune(r)), Ignore(ignore))
		}
	}
	return &forms
})

// appendTabled is the fast path of Append. It fails on a character that cannot be folded alone.
func appendTabled(buffer []byte, text string, ignore Ignore) (folded []byte, ok bool) {
	start, spaceDue := len(buffer), false
	for _, r := range text {
		if '!' <= r && r <= '~' && !spaceDue {
			if ignore&Case != 0 && 'A' <= r && r <= 'Z' {
				r += 'a' - 'A'
			}
			buffer = append(buffer, byte(r))
			continue
		}
		if unicode.IsSpace(r) {
			spaceDue = len(buffer) > start
			continue
		}
		if r >= tabled || dependsOnNeighbours(r, ignore) {
			return nil, false
		}
		form := loneForms()[ignore&(Case|Accents)][r]
		if spaceDue && form != "" {
			buffer, spaceDue = append(buffer, ' '), false
		}
		buffer = append(buffer, form...)
	}
	return buffer, true
}

// foldAny folds a text of any script.
func foldAny(text string, ignore Ignore) string {
	text = norm.NFD.String(visible(text)) // an invisible character would keep marks out of order
	folded, spaceDue := make([]byte, 0, len(text)), false
	for i, r := range text {
		previous, _ := utf8.DecodeLastRune(folded)
		if spaceDue {
			previous = ' '
		}
		if unicode.IsSpace(r) {
			spaceDue = len(folded) > 0
			continue
		}
		if isIgnoredMark(previous, r, ignore) {
			continue
		}
		if spaceDue {
			folded, spaceDue = append(folded, ' '), false
		}
		folded = appendPlain(folded, previous, text[i:], ignore)
	}
	return norm.NFC.String(string(folded))
}
