package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isTerminator(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '!' || r == '?'
	}
	return unicode.Is(unicode.Sentence_Terminal, r)
}

func isCloser(r rune) bool {
	return r != ' ' && r != '.' && (strings.ContainsRune(closers, r) || isHidden(r))
}

// findSentences marks the start of each sentence of a block. It looks only
// where a terminator stands.
func (r *reader) findSentences(block Span) {
	r.sentenceStarts.add(block.Start)
	text, start := r.text[:block.End], block.Start
	inLowerCase := startsLower(text[start:])
	for i := start; i < len(text); {
		i += runWithoutTerminator(text[i:])
		terminator, size := utf8.DecodeRuneInString(text[i:])
		if !isTerminator(terminator) || startsDigit(text[i+size:]) && terminator == '.' {
			i += size
			continue
		}
		sentence, rest := text[start:i+size], text[i+size:]
		if !strings.HasPrefix(rest, " ") {
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return isTerminator(r) || isCloser(r) })
		}
		punctuation, next := trimRight(text[i:len(text)-len(rest)]), trimLeft(rest)
		i = len(text) - len(next)
		if next != "" && r.endsSentence(sentence, punctuation, next, len(next) < len(rest), inLowerCase) {
			start = i
			r.sentenceStarts.add(start)
		}
	}
}

// endsSentence judges the punctuation, a terminator and any brackets and quotes
// after it, between the sentence up to that terminator and the next visible text.
func (r *reader) endsSentence(sentence, punctuation, next string, spaced, inLowerCase bool) bool {
	first := firstRune(next)
	if !spaced {
		// Chinese and Japanese sentences follow their own full stops directly.
		return strings.ContainsRune("。！？", lastRune(punctuation)) && !unicode.IsMark(first)
	}
	body := next
	if !inWord(first) {
		if isTerminator(first) || strings.ContainsRune(",;:)]、，", first) {
			return false
		}
		body = strings.TrimLeftFunc(head(next, 2*longestWord), func(r rune) bool { return !inWord(r) })
	}
	word, _ := firstWord(body)
	switch {
	case punctuation[0] != '.':
		// A question in brackets is an aside.
		return !strings.HasSuffix(punctuation, ")") || isTitled(word)
	case startsLower(word) && !isBullet(first) && !startsUpper(word[1:]): // hCG and eGFR start a sentence so
		return inLowerCase && r.endsInLowerCase(sentence, word)
	case isNumbering(sentence):
		return false
	case punctuation != "." && isTitled(word):
		return true
	}
	return r.fullStopEnds(sentence, next, body)
}

// isNumbering reports whether a sentence so far is only an item's number and a full stop.
func isNumbering(s string) bool {
	s = s[:len(s)-1]
	return len(s) <= 8 && (numberOf(withoutHidden(s)) > 0 || startsDigit(s) && strings.Contains(s, ".") && strings.Trim(s, "0123456789.") == "")
}
