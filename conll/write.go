package conll

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/layout"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/segment"
	"github.com/medspan/medspan/internal/text/tags"
)

// Write writes the documents with tabs between the columns, and counts the
// mentions that tags cannot express. A token is a run of letters, marks and
// digits, or one other visible character. No sentence ends inside a mention.
// To stream, call it once for each document.
func Write(w io.Writer, corpus medspan.Corpus, cfg *WriteConfig) (medspan.Misfits, error) {
	if cfg == nil {
		cfg = &WriteConfig{}
	}
	scheme, err := tags.ParseScheme(cmp.Or(cfg.Scheme, "IOB2"))
	if err != nil {
		return medspan.Misfits{}, err
	}
	if err := check(corpus, cfg.Layout); err != nil {
		return medspan.Misfits{}, err
	}
	out := writer{bufio.NewWriter(w), *cfg, scheme}
	var misfits medspan.Misfits
	for _, doc := range corpus {
		misfits.Add(out.writeDocument(doc))
	}
	return misfits, out.Flush()
}

func check(corpus medspan.Corpus, layout Layout) error {
	if _, err := layout.MarshalText(); err != nil {
		return err
	}
	ids := map[string]bool{}
	for _, doc := range corpus {
		if err := checkDocument(doc, layout, ids); err != nil {
			return &medspan.DocumentError{Document: doc, Err: err}
		}
		ids[doc.ID] = true
	}
	return nil
}

func checkDocument(doc *medspan.Document, layout Layout, earlierIDs map[string]bool) error {
	if err := doc.Validate(); err != nil {
		return err
	}
	if layout == Offsets && (doc.ID == "" || !fitsColumn(doc.ID) || earlierIDs[doc.ID]) {
		return errors.New("the offsets layout needs an ID of its own that fits a column")
	}
	for _, e := range doc.Entities {
		if !fitsColumn(e.Label) {
			return fmt.Errorf("the label %q does not fit a column", e.Label)
		}
	}
	return nil
}

func fitsColumn(s string) bool { return !strings.ContainsAny(s, "\t\r\n") && s == strings.Trim(s, " ") }

type writer struct {
	*bufio.Writer
	cfg    WriteConfig
	scheme tags.Scheme
}

// partSize is the number of words after which a document is written up to the next
// word outside a mention. All its words would take up to 60 times its memory.
const partSize = 4096

// A part is a run of words that shares no mention with the words around it.
type part struct {
	words    []offsets.Span
	mentions []tags.Mention
	// breaks has the number of words before each sentence break.
	breaks []int
}

func (w writer) writeDocument(doc *medspan.Document) (misfits medspan.Misfits) {
	if w.cfg.Layout == Documents {
		fmt.Fprint(w, documentStart, "\tO\n\n")
	}
	words, sentences := w.cut(doc)
	nextSentence, stop := iter.Pull(sentences)
	defer stop()
	sentence, hasMore := nextSentence()
	mentions, index := mentionsOf(doc), offsets.New(doc.Text)

	p, isFirst := part{}, true
	taken, reach := 0, 0 // how many mentions are in p, and where the last of them ends
	for word := range words {
		if len(p.words) >= partSize && reach <= p.words[len(p.words)-1].Start {
			p.mentions, mentions, taken = mentions[:taken], mentions[taken:], 0
			misfits.Add(w.writePart(doc, index, p))
			p = part{words: p.words[:0]}
		}
		startsSentence := false
		for ; hasMore && sentence.End <= word.Start; sentence, hasMore = nextSentence() {
			startsSentence = true
		}
		if startsSentence && !isFirst {
			p.breaks = append(p.breaks, len(p.words))
		}
		for ; taken < len(mentions) && mentions[taken].Start < word.End; taken++ {
			reach = max(reach, mentions[taken].End)
		}
		p.words, isFirst = append(p.words, word), false
	}
	p.mentions = mentions
	if len(p.words) > 0 {
		p.breaks = append(p.breaks, len(p.words))
	}
	misfits.Add(w.writePart(doc, index, p))
	return misfits
}

// mentionsOf returns the entities in the order of their starts.
func mentionsOf(doc *medspan.Document) []tags.Mention {
	mentions := make([]tags.Mention, len(doc.Entities))
	for i, e := range doc.Entities {
		mentions[i] = tags.Mention{Start: e.Start, End: e.End, Label: e.Label, Discontinuous: len(e.Fragments) > 1}
	}
	slices.SortStableFunc(mentions, func(a, b tags.Mention) int { return cmp.Compare(a.Start, b.Start) })
	return mentions
}

// writePart leaves out the sentence breaks that fall inside a chunk.
func (w writer) writePart(doc *medspan.Document, index *offsets.Index, p part) medspan.Misfits {
	chunks, misfits := tags.Flatten(p.words, p.mentions)
	first := 0
	var inside []tags.Chunk // counted from the word first
	for i, end := range append(p.breaks, len(p.words)) {
		for ; len(chunks) > 0 && chunks[0].End <= end; chunks = chunks[1:] {
			inside = append(inside, tags.Chunk{Start: chunks[0].Start - first, End: chunks[0].End - first, Label: chunks[0].Label})
		}
		if len(chunks) > 0 && chunks[0].Start < end {
			continue
		}
		w.writeWords(doc, index, p.words[first:end], inside)
		if i < len(p.breaks) {
			fmt.Fprintln(w)
		}
		first, inside = end, nil
	}
	return medspan.Misfits(misfits)
}

func (w writer) writeWords(doc *medspan.Document, index *offsets.Index, words []offsets.Span, chunks []tags.Chunk) {
	for i, tag := range tags.Encode(chunks, len(words), w.scheme) {
		word := words[i]
		if w.cfg.Layout == Offsets {
			fmt.Fprintf(w, "%s\t%s\t%d_%d\t%s\n", doc.Text[word.Start:word.End], doc.ID, index.Points(word.Start), index.Points(word.End), tag)
		} else {
			fmt.Fprintf(w, "%s\t%s\n", doc.Text[word.Start:word.End], tag)
		}
	}
}

func (w writer) cut(doc *medspan.Document) (words, sentences iter.Seq[offsets.Span]) {
	if w.cfg.Pretokenized {
		return runsBetween(doc.Text, " \t\r\n"), runsBetween(doc.Text, "\r\n")
	}
	return segment.EachWord(doc.Text), layout.Sentences(doc.Text, doc.Language)
}

// runsBetween yields the runs of text that hold none of the separators, which are ASCII.
func runsBetween(text, separators string) iter.Seq[offsets.Span] {
	return func(yield func(offsets.Span) bool) {
		for start := 0; start < len(text); {
			length := strings.IndexAny(text[start:], separators)
			if length < 0 {
				length = len(text) - start
			}
			if length > 0 && !yield(offsets.Span{Start: start, End: start + length}) {
				return
			}
			start += length + 1
		}
	}
}
