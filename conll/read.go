package conll

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/tags"
)

// maxGap bounds the blank space that one wrong offset can ask for.
const maxGap = 1 << 20

// Read reads a file in any layout and any tag scheme. Tabs, spaces, commas or
// semicolons may separate its columns.
func Read(r io.Reader, cfg *ReadConfig) (medspan.Corpus, error) {
	return medspan.Collect(Scan(r, cfg))
}

// Scan yields the documents of [Read] one at a time. In the [Offsets] layout
// it must read the whole file first. An error is the last thing yielded.
func Scan(r io.Reader, cfg *ReadConfig) iter.Seq2[*medspan.Document, error] {
	if cfg == nil {
		cfg = &ReadConfig{}
	}
	return func(yield func(*medspan.Document, error) bool) {
		decode, err := decoder(cfg.Strict)
		if err != nil {
			yield(nil, err)
			return
		}
		var (
			count  int
			open   *builder // the document after a -DOCSTART- line
			placed placedSentences
		)
		finish := func(b *builder) bool {
			if b == nil {
				return true
			}
			count++ // also for a skipped sentence, so that the later IDs stay
			return b.text.Len() == 0 || yield(b.document(strconv.Itoa(count)), nil)
		}
		for s, err := range scanSentences(r, parser{skip: cfg.Skip, decode: decode}) {
			var finished *builder
			switch {
			case err != nil:
				yield(nil, err)
				return
			case s.startsDocument:
				finished, open = open, &builder{decode: decode}
			case s.rows[0].document != "":
				placed.add(s.rows)
			case open != nil:
				open.add(s.rows) // a skipped sentence too, or the later offsets would shift
			case s.skipped:
				finished = new(builder)
			default:
				finished = &builder{decode: decode}
				finished.add(s.rows)
			}
			if !finish(finished) {
				return
			}
		}
		if !finish(open) {
			return
		}
		for _, id := range placed.ids {
			if doc, err := placed.document(id, decode, cfg.Skip); !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

type decodeFunc func(tagged []string) ([]tags.Chunk, error)

func decoder(strict string) (decodeFunc, error) {
	if strict == "" {
		return tags.Decode, nil
	}
	scheme, err := tags.ParseScheme(strict)
	return func(tagged []string) ([]tags.Chunk, error) { return tags.DecodeStrict(tagged, scheme) }, err
}

// placedSentences gathers the sentences that have offsets by their document.
type placedSentences struct {
	ids       []string // in the order of the file
	sentences map[string][][]row
}

func (p *placedSentences) add(rows []row) {
	if p.sentences == nil {
		p.sentences = map[string][][]row{}
	}
	for len(rows) > 0 {
		id := rows[0].document
		length := slices.IndexFunc(rows, func(r row) bool { return r.document != id })
		if length < 0 {
			length = len(rows)
		}
		if p.sentences[id] == nil {
			p.ids = append(p.ids, id)
		}
		p.sentences[id], rows = append(p.sentences[id], rows[:length]), rows[length:]
	}
}

func (p *placedSentences) document(id string, decode decodeFunc, skip func(error)) (*medspan.Document, error) {
	sentences := p.sentences[id]
	slices.SortStableFunc(sentences, func(a, b []row) int { return a[0].start - b[0].start })
	b := builder{decode: decode}
	for _, rows := range sentences {
		if r, cause := b.findMisplaced(rows); cause == nil {
			b.add(rows)
		} else if err := r.Reject(cause, skip); err != nil {
			return nil, err
		}
	}
	return b.document(id), nil
}

// A builder makes a document from its sentences.
type builder struct {
	decode   decodeFunc
	text     strings.Builder
	end      int // the offset at the end of the last token, if tokens have them
	entities []medspan.Entity
}

func (b *builder) findMisplaced(rows []row) (row, error) {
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

func (b *builder) add(rows []row) {
	spans, tagged := make([]medspan.Span, len(rows)), make([]string, len(rows))
	for i, r := range rows {
		gap := min(1, b.text.Len())
		if r.document != "" {
			gap, b.end = r.start-b.end, r.end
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
}

func (b *builder) document(id string) *medspan.Document {
	return &medspan.Document{ID: id, Text: b.text.String(), Entities: b.entities}
}
