package scope

import (
	"bytes"
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// A Lexicon holds the cues of one language. It is safe for concurrent use.
type Lexicon struct {
	// anywhere and atStart are tries of bytes. The second has the entries that begin with ^.
	anywhere, atStart node
}

type node struct {
	labels   []byte
	children []*node
	// rest follows a *, and next the end of a word.
	rest, next *node
	// meaning is that of the entry that ends here, and atEnd that of the same with $.
	meaning, atEnd meaning
}

// NewLexicon compiles a language's cues.
func NewLexicon(lang *language.Language) *Lexicon {
	l := &Lexicon{}
	var t tokenizer
	for group, entry := range lang.Cues() {
		l.insert(entry, &t).add(group)
	}
	return l
}

// insert returns the place of an entry's meaning.
func (l *Lexicon) insert(entry string, t *tokenizer) *meaning {
	entry, atStart := strings.CutPrefix(entry, "^")
	entry, atEnd := strings.CutSuffix(entry, "$")
	n, first := &l.anywhere, true
	if atStart {
		n = &l.atStart
	}
	for field := range strings.FieldsSeq(entry) {
		tokens := t.cut(field)
		if field == "*" {
			tokens = []token{{}}
		}
		for _, word := range tokens {
			if !first {
				n = made(&n.next)
			}
			n, first = n.insert(word.key), false
		}
		if strings.HasSuffix(field, "*") {
			n = made(&n.rest)
		}
	}
	if atEnd {
		return &n.atEnd
	}
	return &n.meaning
}

func made(n **node) *node {
	if *n == nil {
		*n = &node{}
	}
	return *n
}

func (n *node) insert(key []byte) *node {
	for _, b := range key {
		if n.child(b) == nil {
			n.labels, n.children = append(n.labels, b), append(n.children, &node{})
		}
		n = n.child(b)
	}
	return n
}

func (n *node) child(b byte) *node {
	if i := bytes.IndexByte(n.labels, b); i >= 0 {
		return n.children[i]
	}
	return nil
}

// isFiller reports whether a token may stand between the words of an entry.
func (l *Lexicon) isFiller(t token) bool {
	var found meaning
	n := &l.anywhere
	for i := 0; n != nil; i++ {
		if n.rest != nil && n.rest.meaning != (meaning{}) {
			found = n.rest.meaning
		}
		if i == len(t.key) {
			if n.meaning != (meaning{}) {
				found = n.meaning
			}
			break
		}
		n = n.child(t.key[i])
	}
	return found.is(filler) || t.key[0] == '-'
}

// A search looks for the longest entry that starts at a token. Of two as long, the more exact wins.
type search struct {
	*Lexicon
	tokens []token
	found  meaning
	// end is the index of the token after the entry found.
	end int
}

// longest returns the meaning of the tokens from first to end. Where no entry starts, it is the first's own.
func (l *Lexicon) longest(tokens []token, first int, startsItem bool) (found meaning, end int) {
	s := search{Lexicon: l, tokens: tokens, found: meaning{roles: tokens[first].roles}, end: first + 1}
	s.matchWord(&l.anywhere, first)
	if startsItem {
		s.matchWord(&l.atStart, first)
	}
	return s.found, s.end
}

func (s *search) matchWord(n *node, i int) {
	t := &s.tokens[i]
	for at := 0; n != nil; at++ {
		if n.rest != nil && t.roles&^number == 0 {
			s.matchRest(n.rest, i+1)
		}
		if at == len(t.key) {
			s.matchRest(n, i+1)
			return
		}
		n = n.child(t.key[at])
	}
}

// matchRest goes on from the end of a word.
func (s *search) matchRest(n *node, next int) {
	const mostFillers = 4
	s.offer(n.meaning, next)
	if n.atEnd != (meaning{}) && s.endsItem(next) {
		s.offer(n.atEnd, next)
	}
	afterSign := s.tokens[next-1].roles&^number != 0 // "( )" is not "(a)"
	for i := next; n.next != nil && i < len(s.tokens) && i <= next+mostFillers; i++ {
		s.matchWord(n.next, i)
		if afterSign || !s.isFiller(s.tokens[i]) {
			return
		}
	}
}

func (s *search) offer(m meaning, end int) {
	if m != (meaning{}) && end >= s.end {
		s.found, s.end = m, end
	}
}

func (s *search) endsItem(next int) bool {
	return next == len(s.tokens) || s.tokens[next].roles&(comma|stop|closing) != 0 || s.tokens[next].key[0] == '.'
}
