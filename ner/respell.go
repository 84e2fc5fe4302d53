package ner

import (
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/text/fold"
)

type letterCase int

const (
	ownCase letterCase = iota
	lowerCase
	upperCase
)

// A spelling is a way to type a training example. Its zero value changes nothing.
type spelling struct {
	letters    letterCase
	unaccented bool
}

// spellings returns those that change the case, the accents or both, as far as each is wanted.
func spellings(ofCase, ofAccents bool) (all []spelling) {
	if ofCase {
		all = append(all, spelling{lowerCase, false}, spelling{upperCase, false})
	}
	if ofAccents {
		all = append(all, spelling{ownCase, true})
	}
	if ofCase && ofAccents {
		all = append(all, spelling{lowerCase, true}, spelling{upperCase, true})
	}
	return all
}

func (how spelling) write(out *strings.Builder, text string) {
	for _, r := range text {
		letter := string(r)
		if how.unaccented && unicode.IsLetter(r) {
			letter = fold.Text(letter, fold.Accents)
		}
		switch how.letters {
		case lowerCase:
			letter = strings.ToLower(letter)
		case upperCase:
			letter = strings.ToUpper(letter)
		case ownCase:
		}
		out.WriteString(letter)
	}
}

// respell returns the example of a window in another spelling, with its targets
// on the new tokens. It returns the example itself if those do not fit the window,
// or two of its units come to share a token.
func (s splitter) respell(example model.Example, w window, how spelling) model.Example {
	var text strings.Builder
	starts, done := make([]int, len(w.units)), 0
	for i, u := range w.units {
		how.write(&text, w.text[done:u.at-w.offset])
		starts[i], done = text.Len(), u.at-w.offset
	}
	how.write(&text, w.text[done:])
	tokens := s.tokenizer.Encode(text.String())
	if len(tokens) > s.capacity {
		return example
	}

	ids, firstRow := model.Frame(s.tokenizer, tokens)
	rows, token := make([]int, len(w.units)), 0
	for i, start := range starts {
		for token < len(tokens) && tokens[token].End <= start {
			token++
		}
		rows[i] = firstRow + token
		if token == len(tokens) || i > 0 && rows[i] == rows[i-1] {
			return example
		}
	}
	var targets []int32
	for chain := range slices.Chunk(example.Inputs[0].Targets, len(w.ids)) {
		moved := slices.Repeat([]int32{-1}, len(ids))
		for i, u := range w.units {
			moved[rows[i]] = chain[u.token+w.shift]
		}
		targets = append(targets, moved...)
	}
	return model.Example{Number: example.Number, IDs: ids, Inputs: []head.Input{{Targets: targets}}}
}
