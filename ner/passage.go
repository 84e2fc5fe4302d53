package ner

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/model"
	"github.com/medspan/medspan/internal/segment"
	"github.com/medspan/medspan/internal/tokenizer"
)

// A passage is a stretch of text that is decoded as one sequence of tags. No
// mention runs from one passage into the next.
type passage struct {
	units   []unit
	windows []window
}

// A unit takes one tag. It is a word, or several that start in one token, as
// ")" and "." do in the token ").".
type unit struct {
	medspan.Span
	// token is the place of its first token in the passage.
	token int
}

// A window is one sequence for the encoder. A passage that is too long for one
// has several that overlap, and a unit belongs to the one where it is farthest
// from an edge.
type window struct {
	ids []int32
	// units is its share of the passage's units.
	units []unit
	// shift is what a token's place in the passage needs to become its row.
	shift int
}

// A cutter turns texts into passages, in training and tagging alike.
type cutter struct {
	tokenizer  *tokenizer.Tokenizer
	bySentence bool
	// room and overlap count the tokens of text in a window.
	room, overlap int
}

// newCutter takes the default for a window or an overlap of 0.
func newCutter(m *model.Model, s settings, window, overlap int) (cutter, error) {
	longest, special := m.Config().Window(), model.FrameLen(m.Tokenizer())
	window = cmp.Or(window, longest)
	c := cutter{tokenizer: m.Tokenizer(), bySentence: s.Cut == cutSentences, room: window - special}
	c.overlap = cmp.Or(overlap, c.room/4)
	switch {
	case c.room < 1 || window > longest:
		return c, fmt.Errorf("the window is %d tokens, and this model's must be from %d to %d", window, special+1, longest)
	case c.overlap < 0 || c.overlap >= c.room:
		return c, fmt.Errorf("the overlap is %d tokens, and must be from 1 to %d: a window of %d holds %d tokens of text, and has to move on",
			c.overlap, c.room-1, window, c.room)
	}
	return c, nil
}

func (c cutter) passages(text string) []passage {
	stretches := []segment.Span{{Start: 0, End: len(text)}}
	if c.bySentence {
		stretches = segment.Sentences(text)
	}
	var passages []passage
	for _, s := range stretches {
		if tokens, units := c.tokenize(text[s.Start:s.End], s.Start); len(units) > 0 {
			passages = append(passages, passage{units, c.windows(tokens, units)})
		}
	}
	return passages
}

// tokenize finds each word's first token. A word with none, which the
// tokenizer's normaliser has removed, gets no unit.
func (c cutter) tokenize(text string, offset int) (tokens []tokenizer.Token, units []unit) {
	tokens = c.tokenizer.Encode(text)
	first := 0
	for _, word := range segment.Words(text) {
		for first < len(tokens) && tokens[first].End <= word.Start {
			first++
		}
		switch {
		case first == len(tokens) || tokens[first].Start >= word.End:
		case len(units) > 0 && units[len(units)-1].token == first:
			units[len(units)-1].End = offset + word.End
		default:
			units = append(units, unit{medspan.Span{Start: offset + word.Start, End: offset + word.End}, first})
		}
	}
	return tokens, units
}

func (c cutter) windows(tokens []tokenizer.Token, units []unit) []window {
	var windows []window
	// before counts the units left that start before a token.
	before := func(token int) int {
		return sort.Search(len(units), func(i int) bool { return units[i].token >= token })
	}
	for start := 0; len(units) > 0; {
		end := min(start+c.room, len(tokens))
		next, owned := end-c.overlap, len(units)
		if end < len(tokens) {
			if i := before(next); i < len(units) && units[i].token <= end {
				next = units[i].token // a window should start with a word
			}
			owned = before((next + end) / 2)
		}
		if owned > 0 {
			framed, offset := model.Frame(c.tokenizer, tokens[start:end])
			windows = append(windows, window{framed, units[:owned], offset - start})
		}
		start, units = next, units[owned:]
	}
	return windows
}
