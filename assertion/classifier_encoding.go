package assertion

import (
	"sort"

	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/text/layout"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// An encoding is the cleaned view of a part of a text, as the tokenizer saw it.
type encoding struct {
	text   *reading.Text
	part   offsets.Span
	view   reading.View
	tokens []tokenizer.Token
	lists  []layout.Section
}

func (s splitter) encode(text *reading.Text, part offsets.Span) encoding {
	view := text.View(part, s.options)
	return encoding{text, part, view, s.tokenizer.Encode(view.Text), introducedLists(text, part)}
}

// tokensOf returns the tokens that overlap a span of the source, as far as it lies in the part.
func (e encoding) tokensOf(span offsets.Span) nn.Span {
	span = e.view.Locate(offsets.Span{Start: max(span.Start, e.part.Start), End: max(min(span.End, e.part.End), e.part.Start)})
	return nn.Span{
		Start: sort.Search(len(e.tokens), func(i int) bool { return e.tokens[i].End > span.Start }),
		End:   sort.Search(len(e.tokens), func(i int) bool { return e.tokens[i].Start >= span.End }),
	}
}

// groupSentences divides all the tokens into runs of whole sentences. A run has at
// most limit tokens, or else one sentence.
func (e encoding) groupSentences(limit int) (groups []nn.Span) {
	var group nn.Span
	for sentence := range e.text.Sentences(e.part) {
		end := e.tokensOf(sentence).End
		if group.End > group.Start && end-group.Start > limit {
			groups, group.Start = append(groups, group), group.End
		}
		group.End = end
	}
	return append(groups, nn.Span{Start: group.Start, End: len(e.tokens)})
}

// headingOf returns the tokens of the line that introduces the list in which a token
// stands, such as "Denies:", or else those of its section's heading. There may be none.
func (e encoding) headingOf(token int) nn.Span {
	t := e.tokens[token]
	at := e.view.Source(offsets.Span{Start: t.Start, End: t.End}).End
	for _, sections := range [][]layout.Section{e.lists, e.text.Sections} {
		i := sort.Search(len(sections), func(i int) bool { return sections[i].End >= at })
		if i < len(sections) && sections[i].Start < at {
			return e.tokensOf(sections[i].Heading)
		}
	}
	return nn.Span{}
}

// introducedLists finds the lists of a part that stand under a block which ends in a colon.
func introducedLists(text *reading.Text, part offsets.Span) (lists []layout.Section) {
	first := sort.Search(len(text.Blocks), func(i int) bool { return text.Blocks[i].End > part.Start })
	end := sort.Search(len(text.Blocks), func(i int) bool { return text.Blocks[i].Start >= part.End })
	for i := first; i < end; {
		head := text.Blocks[i]
		i++
		if text.Source[head.End-1] != ':' {
			continue
		}
		for list := text.ListUnder(head); i < end; i++ {
			if taken, _ := list.Takes(text.Blocks[i]); !taken {
				break
			}
		}
		lists = append(lists, layout.Section{Span: offsets.Span{Start: head.Start, End: text.Blocks[i-1].End}, Heading: head})
	}
	return lists
}
