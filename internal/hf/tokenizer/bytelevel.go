package tokenizer

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// byteAlphabet spells each byte as a visible character, as GPT-2 does: a byte
// that is visible in Latin-1 stands for itself, and the rest count up from U+0100.
var byteAlphabet = func() (alphabet [256]rune) {
	next := rune(0x100)
	for b := range rune(len(alphabet)) {
		alphabet[b] = b
		if b == ' ' || !unicode.IsPrint(b) {
			alphabet[b] = next
			next++
		}
	}
	return alphabet
}()

// byteLevel cuts text as GPT-2 does, and spells each word in [byteAlphabet].
func byteLevel(prefixSpace, cut bool) preTokenizer {
	return func(yield stage) stage {
		var word []char
		return func(text []char) {
			if prefixSpace && text[0].r != ' ' {
				text = slices.Concat([]char{{r: ' ', inserted: true, at: text[0].at}}, text)
			}
			for len(text) > 0 {
				n := len(text)
				if cut {
					n = gpt2WordLength(text)
				}
				word = appendByteLevel(word[:0], text[:n])
				yield(word)
				text = text[n:]
			}
		}
	}
}

func appendByteLevel(out, text []char) []char {
	out = slices.Grow(out, len(text))
	var bytes [utf8.UTFMax]byte
	for _, c := range text {
		for _, b := range utf8.AppendRune(bytes[:0], c.r) {
			out = append(out, c.as(byteAlphabet[b]))
		}
	}
	return out
}

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

// gpt2WordLength measures the first word of text: a contraction; or a run of
// letters, of numbers or of other signs, with one space before it; or white
// space. GPT-2's regular expression for this looks ahead, which Go's cannot.
func gpt2WordLength(text []char) int {
	if text[0].r == '\'' {
		for _, contraction := range contractions {
			if n := len(contraction); n <= len(text) && stringOf(text[:n]) == contraction {
				return n
			}
		}
	}
	space := 0
	if text[0].r == ' ' {
		space = 1
	}
	for _, class := range []func(rune) bool{unicode.IsLetter, unicode.IsNumber, isOtherSymbol} {
		if n := leading(text[space:], class); n > 0 {
			return space + n
		}
	}
	n := leading(text, unicode.IsSpace)
	if n > 1 && n < len(text) {
		return n - 1 // the last space may belong to the next word
	}
	return n
}

func isOtherSymbol(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsSpace(r)
}
