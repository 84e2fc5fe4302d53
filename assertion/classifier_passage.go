package assertion

import (
	"iter"
	"slices"
	"sort"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// A passage is one sequence for the encoder, with the mentions that start in it.
type passage struct {
	ids []int32
	// entities index the document's, and spans has the tokens of each.
	entities []int
	spans    []nn.Span
}

// A splitter turns documents into passages, in training and in use alike. Where it
// cuts depends on the text alone, so one mention's result does not depend on another's.
type splitter struct {
	tokenizer *tokenizer.Tokenizer
	options   reading.Options
	// capacity is the most tokens of text in a sequence, beside a heading.
	// passage and context are the recipe's, reduced to fit it.
	capacity, passage, context int
}

func newSplitter(m *model.Model, passage, context int) splitter {
	room := m.Config().Window() - model.FrameLen(m.Tokenizer())
	s := splitter{tokenizer: m.Tokenizer(), context: min(context, room/8)}
	s.options = reading.Options{Cost: model.WordCost(s.tokenizer), Recase: &reading.Spellings{}}
	s.capacity = room - s.context
	s.passage = min(passage, s.capacity-2*s.context)
	return s
}

// passages yields those of a text that have mentions. A mention with no token is in none.
func (s splitter) passages(text *reading.Text, entities []medspan.Entity) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		waiting := make([]int, len(entities))
		for i := range waiting {
			waiting[i] = i
		}
		slices.SortStableFunc(waiting, func(a, b int) int { return entities[a].Start - entities[b].Start })
		for part := range text.Parts() {
			n := sort.Search(len(waiting), func(i int) bool { return entities[waiting[i]].Start >= part.End })
			if n > 0 && !s.cut(s.encode(text, part), entities, waiting[:n], yield) {
				return
			}
			waiting = waiting[n:]
		}
	}
}

// cut yields the passages of one part, for the entities at some indices, which are in order.
func (s splitter) cut(e encoding, entities []medspan.Entity, indices []int, yield func(passage) bool) bool {
	spans := make([]nn.Span, len(indices))
	for i, index := range indices {
		spans[i] = e.tokensOf(offsets.Span(entities[index].Span))
	}
	for own, read := range s.stretches(e) {
		n := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= own.End })
		// A graph has no more rows for spans than for tokens.
		for first := 0; first < n; first += s.capacity {
			end := min(first+s.capacity, n)
			p := s.frame(e, own, read, indices[first:end], spans[first:end])
			if len(p.entities) > 0 && !yield(p) {
				return false
			}
		}
		indices, spans = indices[n:], spans[n:]
	}
	return true
}

// stretches yields the tokens that each passage owns, and the wider ones that it reads.
func (s splitter) stretches(e encoding) iter.Seq2[nn.Span, nn.Span] {
	return func(yield func(own, read nn.Span) bool) {
		for _, group := range e.groupSentences(s.passage) {
			step, context := group.End-group.Start, s.context
			if step+2*context > s.capacity { // a very long sentence is read in windows that overlap
				context = s.capacity / 4
				step = s.capacity - 2*context
			}
			for start := group.Start; start < group.End; start += step {
				own := nn.Span{Start: start, End: min(start+step, group.End)}
				if !yield(own, nn.Span{Start: max(own.Start-context, 0), End: min(own.End+context, len(e.tokens))}) {
					return
				}
			}
		}
	}
}

// frame returns the passage that reads some tokens. A mention that runs past them is clipped.
func (s splitter) frame(e encoding, own, read nn.Span, indices []int, spans []nn.Span) (p passage) {
	heading := e.headingOf(own.Start)
	heading.Start = max(heading.Start, heading.End-s.context)
	heading.End = max(heading.Start, min(heading.End, read.Start))
	ids, row := model.Frame(s.tokenizer, slices.Concat(e.tokens[heading.Start:heading.End], e.tokens[read.Start:read.End]))
	shift := row + heading.End - heading.Start - read.Start
	p.ids = ids
	for i, span := range spans {
		if span.Start < span.End {
			p.entities = append(p.entities, indices[i])
			p.spans = append(p.spans, nn.Span{Start: span.Start + shift, End: min(span.End, read.End) + shift})
		}
	}
	return p
}
