package ner

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/segment"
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
	// token is the index of its first token in the text that was tokenised.
	token int
}

// A window is one sequence for the encoder. A passage that is too long for one
// has several that overlap, and a unit belongs to the one where it is farthest
// from an edge.
type window struct {
	ids []int32
	// units are those that this window tags.
	units []unit
	// shift converts a token's index in the tokenised text to its row in this window.
	shift int
}

// A splitter turns texts into passages, in training and tagging alike.
type splitter struct {
	tokenizer  *tokenizer.Tokenizer
	bySentence bool
	// spaced puts a space between any two words before they are tokenised.
	spaced bool
	// capacity is the most tokens of text in a window, special tokens not counted.
	// overlap is how many of them two neighbouring windows share.
	capacity, overlap int
	// passage and context are the recipe's, reduced to fit the capacity.
	passage, context int
}

// newSplitter takes the default for a window or an overlap of 0.
func newSplitter(m *model.Model, saved settings, window, overlap int) (splitter, error) {
	longest, special := m.Config().Window(), model.FrameLen(m.Tokenizer())
	window = cmp.Or(window, longest)
	s := splitter{tokenizer: m.Tokenizer(), bySentence: saved.Cut == cutSentences, spaced: saved.Spaced, capacity: window - special}
	s.overlap, s.context = cmp.Or(overlap, s.capacity/4), min(saved.Context, s.capacity/4)
	s.passage = min(saved.Passage, s.capacity-2*s.context)
	switch {
	case s.capacity < 1 || window > longest:
		return s, fmt.Errorf("the window is %d tokens, and this model's must be from %d to %d", window, special+1, longest)
	case s.overlap < 0 || s.overlap >= s.capacity:
		return s, fmt.Errorf("the overlap is %d tokens, and must be from 1 to %d: a window of %d holds %d tokens of text, and has to move on",
			s.overlap, s.capacity-1, window, s.capacity)
	}
	return s, nil
}

func (s splitter) passages(text string) []passage {
	stretches := []offsets.Span{{Start: 0, End: len(text)}}
	if s.bySentence {
		stretches = segment.Sentences(text)
		if s.passage > 0 || s.context > 0 {
			return s.groupSentences(text, stretches)
		}
	}
	var passages []passage
	for _, stretch := range stretches {
		if tokens, units := s.tokenize(text[stretch.Start:stretch.End], stretch.Start); len(units) > 0 {
			passages = append(passages, passage{units, s.windows(tokens, 0, units)})
		}
	}
	return passages
}

// groupSentences joins sentences into passages. A passage's windows also hold the
// whole words on each side of it, up to s.context tokens.
func (s splitter) groupSentences(text string, sentences []offsets.Span) (passages []passage) {
	tokens, units := s.tokenize(text, 0)
	// startOf returns a unit's first token, or the number of tokens after the last unit.
	startOf := func(unit int) int {
		if unit == len(units) {
			return len(tokens)
		}
		return units[unit].token
	}
	add := func(first, end int) {
		from := startOf(unitsBefore(units, startOf(first)-s.context))
		to := startOf(sort.Search(len(units)+1, func(i int) bool { return startOf(i) > startOf(end)+s.context }) - 1)
		passages = append(passages, passage{units[first:end], s.windows(tokens[:to], from, units[first:end])})
	}
	first, end := 0, 0 // the units of the passage so far
	for _, sentence := range sentences {
		next := sort.Search(len(units), func(i int) bool { return units[i].Start >= sentence.End })
		if end > first && startOf(next)-startOf(first) > s.passage {
			add(first, end)
			first = end
		}
		end = next
	}
	if end > first {
		add(first, end)
	}
	return passages
}

// unitsBefore counts the units that start before a token.
func unitsBefore(units []unit, token int) int {
	return sort.Search(len(units), func(i int) bool { return units[i].token >= token })
}

// tokenize finds each word's first token. A word with none, which the
// tokenizer's normaliser has removed, gets no unit.
func (s splitter) tokenize(text string, offset int) (tokens []tokenizer.Token, units []unit) {
	words := segment.Words(text)
	spans := words // in the text that is tokenised
	if s.spaced {
		text, spans = spaceOut(text, words)
	}
	tokens = s.tokenizer.Encode(text)
	first := 0
	for i, word := range words {
		for first < len(tokens) && tokens[first].End <= spans[i].Start {
			first++
		}
		switch {
		case first == len(tokens) || tokens[first].Start >= spans[i].End: // no token
		case len(units) > 0 && units[len(units)-1].token == first:
			units[len(units)-1].End = offset + word.End
		default:
			units = append(units, unit{medspan.Span{Start: offset + word.Start, End: offset + word.End}, first})
		}
	}
	return tokens, units
}

// windows covers the tokens from start on, until every unit has a window.
func (s splitter) windows(tokens []tokenizer.Token, start int, units []unit) (windows []window) {
	for len(units) > 0 {
		end := min(start+s.capacity, len(tokens))
		next, owned := end-s.overlap, len(units)
		if end < len(tokens) {
			if i := unitsBefore(units, next); i < len(units) && units[i].token <= end {
				next = units[i].token // a window should start with a word
			}
			owned = unitsBefore(units, (next+end)/2)
		}
		if owned > 0 {
			framed, offset := model.Frame(s.tokenizer, tokens[start:end])
			windows = append(windows, window{framed, units[:owned], offset - start})
		}
		start, units = next, units[owned:]
	}
	return windows
}
