package conll

import (
	"fmt"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
)

// maxGap bounds the blank space that one wrong offset can ask for.
const maxGap = 1 << 20

// A builder makes a document from its sentences.
type builder struct {
	decode   decodeFunc
	skip     func(error)
	text     strings.Builder
	entities []medspan.Entity
	tooLarge bool

	withOffsets []sentence // they wait for finish, since they may come in any order
	end         int        // the offset at the end of the last token
}

func (b *builder) add(s sentence) error {
	switch {
	case !s.hasOffsets:
		return b.write(s) // a skipped sentence too, or the later offsets would shift
	case !s.skipped:
		b.withOffsets = append(b.withOffsets, s)
	}
	return nil
}

// finish writes the sentences that have offsets.
func (b *builder) finish() error {
	// If every sentence starts at 0, the offsets count from the sentence and not the document.
	countFromSentence := len(b.withOffsets) > 1 && !slices.ContainsFunc(b.withOffsets, func(s sentence) bool { return s.idInColumn || s.rows[0].start > 0 })
	slices.SortStableFunc(b.withOffsets, func(a, b sentence) int { return a.rows[0].start - b.rows[0].start })
	for _, s := range b.withOffsets {
		if countFromSentence && b.text.Len() > 0 {
			b.end = -1 // which leaves room for a line break
		}
		r, err := b.findBadOffset(s.rows)
		if err != nil {
			err = r.Reject(err, b.skip)
		} else {
			err = b.write(s)
		}
		if err != nil || b.tooLarge {
			return err
		}
	}
	return nil
}

func (b *builder) findBadOffset(rows []row) (row, error) {
	end := b.end
	for _, r := range rows {
		switch {
		case r.start < end:
			return r, fmt.Errorf("%w: the token starts at %d, but another ends at %d", medspan.ErrInvalidSpan, r.start, end)
		case r.start-end > maxGap:
			return r, fmt.Errorf("%w: the token starts %d characters after the one before", medspan.ErrInvalidSpan, r.start-end)
		}
		end = r.end
	}
	return row{}, nil
}

// write appends a sentence. It drops the whole document once that is past the limit.
func (b *builder) write(s sentence) error {
	if b.tooLarge {
		return nil
	}
	spans, tagged := make([]medspan.Span, len(s.rows)), make([]string, len(s.rows))
	for i, r := range s.rows {
		gap := min(1, b.text.Len())
		if s.hasOffsets {
			gap, b.end = r.start-b.end, r.end
		}
		if err := limit.Document.Check("the text", b.text.Len()+gap+len(r.token)); err != nil {
			b.tooLarge = true
			return r.Reject(err, b.skip)
		}
		if i == 0 && gap > 0 && b.text.Len() > 0 {
			b.text.WriteByte('\n')
			gap--
		}
		b.text.WriteString(strings.Repeat(" ", gap))
		b.text.WriteString(r.token)
		spans[i], tagged[i] = medspan.Span{Start: b.text.Len() - len(r.token), End: b.text.Len()}, r.tag
	}
	chunks, _ := b.decode(tagged) // the parser has checked each tag
	for _, c := range chunks {
		span := medspan.Span{Start: spans[c.Start].Start, End: spans[c.End-1].End}
		b.entities = append(b.entities, medspan.Entity{Span: span, Label: c.Label})
	}
	return nil
}
