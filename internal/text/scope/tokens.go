package scope

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/fold"
)

// A token is a word, a number or one sign.
type token struct {
	Span
	// key is the form in which it is compared with the lists.
	key []byte
	// roles are those of punctuation and numbers, and 0 for a word.
	roles role
}

// The keys that stand for many tokens.
var (
	anyNumber, anyYear = []byte("0"), []byte("2000")
	dash               = []byte("–") // any that joins no words
	query              = []byte("¿") // also the ? of "?pneumonia"
)

// A tokenizer cuts texts and the lists' entries alike. It reuses its memory.
type tokenizer struct {
	tokens []token
	keys   []byte
}

func (t *tokenizer) cut(text string) []token {
	t.tokens, t.keys = t.tokens[:0], t.keys[:0]
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		next := at + size
		switch {
		case r == ' ', r == '\n', r == '*', r == '_', r == '\'', r == '’', r == '´', r == '`':
		case isDigit(text[at]):
			next = t.addNumber(text, at)
		case isLetter(r):
			next = wordEnd(text, next)
			t.addWord(text, Span{Start: at, End: next})
		default:
			t.addSign(text, Span{Start: at, End: next}, r)
		}
		at = next
	}
	return t.tokens
}

func (t *tokenizer) addWord(text string, s Span) {
	word, start := text[s.Start:s.End], len(t.keys)
	ignore := fold.Case | fold.Accents
	if len(word) <= 4 && utf8.RuneCountInString(word) <= 2 {
		ignore = fold.Case // sí is not si, nor è e
	}
	t.keys = fold.Append(t.keys, word, ignore)
	key := t.keys[start:]
	if len(key) == 0 {
		return // a mark that folding drops
	}
	if len(key) > 2 && bytes.IndexByte(key, "ñ"[0]) >= 0 {
		key = bytes.ReplaceAll(key, []byte("ñ"), []byte("n"))
	}
	t.tokens = append(t.tokens, token{Span: s, key: key})
}

// addNumber takes 38,5 and 120/80 whole, and returns their end.
func (t *tokenizer) addNumber(text string, start int) int {
	next := start + 1
	for next < len(text) && (isDigit(text[next]) || next+1 < len(text) && isDigit(text[next+1]) && isInNumber(text[next])) {
		next++
	}
	key := anyNumber
	if next-start == 4 && (text[start:start+2] == "19" || text[start:start+2] == "20") && isDigit(text[start+2]) {
		key = anyYear
	}
	t.tokens = append(t.tokens, token{Span{Start: start, End: next}, key, number})
	return next
}

func (t *tokenizer) addSign(text string, s Span, r rune) {
	start := len(t.keys)
	t.keys = utf8.AppendRune(t.keys, r)
	found := token{s, t.keys[start:], filler}
	switch r {
	case ',':
		found.roles = comma
	case '&':
		found.roles = and
	case ':', '=', '|', '→':
		found.roles = colon
	case ';', '•':
		found.roles = stop
	case '.':
		if isUnspacedStop(text, s) {
			found.roles = stop
		}
	case '?':
		if following, _ := utf8.DecodeRuneInString(text[s.End:]); isLetter(following) {
			found.key = query
			t.endSentence()
		}
	case '(', '[':
		found.roles = opening
	case ')', ']':
		found.roles = closing
	case '-', '–', '—', '−':
		following, _ := utf8.DecodeRuneInString(text[s.End:])
		if r != '-' || !isLetter(following) && !unicode.IsDigit(following) {
			found.key, found.roles = dash, colon
		}
	}
	t.tokens = append(t.tokens, found)
}

// endSentence makes a stop of a last full stop, which layout does not see in "No rash. ?Sepsis".
func (t *tokenizer) endSentence() {
	if n := len(t.tokens); n > 0 && t.tokens[n-1].key[0] == '.' {
		t.tokens[n-1].roles = stop
	}
}

// isUnspacedStop reports whether a full stop ends a sentence in "cough.Denies".
func isUnspacedStop(text string, s Span) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:s.Start])
	first, size := utf8.DecodeRuneInString(text[s.End:])
	second, _ := utf8.DecodeRuneInString(text[s.End+size:])
	return !unicode.IsUpper(last) && unicode.IsUpper(first) && unicode.IsLower(second)
}

func wordEnd(text string, from int) int {
	for i, r := range text[from:] {
		if !isLetter(r) && (r < '0' || r > '9') {
			return from + i
		}
	}
	return len(text)
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isInNumber(b byte) bool { return b == '.' || b == ',' || b == ':' || b == '/' }
