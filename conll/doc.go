// Package conll reads and writes corpora with one token on each line, its tag
// in the last column, and a blank line after each sentence.
//
//	Refiere	note-1	0_7	O
//	dolor	note-1	8_13	B-SINTOMA
//	torácico	note-1	14_22	I-SINTOMA
//
// The reader takes any [Layout] and any tag scheme (IOB1, IOB2, IOBES, BILOU)
// without being told. It decodes as conlleval does: a tag that cannot continue
// a mention begins one.
//
// A file holds tokens and not texts, so the reader builds each text. With
// offsets, every token stands where it stood, and blank space fills the gaps.
// Without them, a space follows each token and a line break each sentence, and
// the documents' IDs count from "1".
//
// Tags cannot express nested, crossing or discontinuous mentions. [Write]
// flattens them by the rule that [medspan.Losses] states, and counts them.
package conll

import (
	"fmt"
	"slices"
	"strings"
)

const documentStart = "-DOCSTART-"

// A Layout says what a file holds besides tokens and tags. It works with [flag.TextVar].
type Layout int

const (
	// Offsets has four columns: token, document, start_end and tag. A document's
	// sentences may stand anywhere in the file, and some may be missing.
	Offsets Layout = iota
	// Documents has a -DOCSTART- line before each document, as CoNLL-2003 has.
	Documents
	// Sentences marks no documents, so each sentence is read as one.
	Sentences
)

var layoutNames = []string{Offsets: "offsets", Documents: "documents", Sentences: "sentences"}

// MarshalText returns the layout's name in lower case.
func (l Layout) MarshalText() ([]byte, error) {
	if l < 0 || int(l) >= len(layoutNames) {
		return nil, fmt.Errorf("unknown layout %d", l)
	}
	return []byte(layoutNames[l]), nil
}

// UnmarshalText sets the layout from its name.
func (l *Layout) UnmarshalText(name []byte) error {
	i := slices.Index(layoutNames, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("unknown layout %q: use %s", name, strings.Join(layoutNames, ", "))
	}
	*l = Layout(i)
	return nil
}

// A ReadConfig says how to read. Nil means the defaults.
type ReadConfig struct {
	// Strict names a scheme: "IOB1", "IOB2", "IOBES" or "BILOU". Only mentions
	// that are well formed in it are then read, as in seqeval's strict mode.
	Strict string
	// Skip makes reading lenient: it takes the [medspan.ParseError] of each bad
	// line, whose whole sentence is left out; in the [Documents] layout it keeps
	// its tokens and loses its tags. By default the first one ends the reading.
	Skip func(error)
}

// A WriteConfig says how to write. Nil means the defaults.
type WriteConfig struct {
	Layout Layout
	// Scheme is "IOB1", "IOB2", "IOBES" or "BILOU". Empty means IOB2.
	Scheme string
	// Pretokenised cuts tokens at blank space and sentences at line breaks, and
	// nowhere else. It keeps the tokens of a file that was read without offsets.
	Pretokenised bool
}
