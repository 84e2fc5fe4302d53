package assertion

import (
	"sort"
	"strings"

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

// introducedLists finds each run of blocks that follows one which ends in a colon. It
// ends at a blank line, or where a section starts.
func introducedLists(text *reading.Text, part offsets.Span) (lists []layout.Section) {
	blocks, open := text.Blocks, false
	for i := sort.Search(len(blocks), func(i int) bool { return blocks[i].End > part.Start }); i < len(blocks) && blocks[i].Start < part.End; i++ {
		block := blocks[i]
		switch {
		case text.Source[block.End-1] == ':':
			lists, open = append(lists, layout.Section{Span: block, Heading: block}), true
		case open && continuesList(text, lists[len(lists)-1], block):
			lists[len(lists)-1].End = block.End
		default:
			open = false
		}
	}
	return lists
}

func continuesList(text *reading.Text, list layout.Section, block offsets.Span) bool {
	isFirst, blankLine := list.End == list.Heading.End, strings.Count(text.Source[list.End:block.Start], "\n") > 1
	return (isFirst || !blankLine) && text.SectionAt(block.Start) == text.SectionAt(list.Start)
}
