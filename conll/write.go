package conll

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/medspan/medspan"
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

func (w writer) writeDocument(doc *medspan.Document) medspan.Misfits {
	words, sentences := w.cut(doc.Text)
	mentions := make([]tags.Mention, len(doc.Entities))
	for i, e := range doc.Entities {
		mentions[i] = tags.Mention{Start: e.Start, End: e.End, Label: e.Label, Discontinuous: len(e.Fragments) > 1}
	}
	chunks, misfits := tags.Flatten(words, mentions)

	if w.cfg.Layout == Documents {
		fmt.Fprint(w, documentStart, "\tO\n\n")
	}
	index := offsets.New(doc.Text)
	first := 0
	for _, end := range sentenceEnds(words, sentences, chunks) {
		var inside []tags.Chunk // counted from the sentence's first word
		for ; len(chunks) > 0 && chunks[0].End <= end; chunks = chunks[1:] {
			inside = append(inside, tags.Chunk{Start: chunks[0].Start - first, End: chunks[0].End - first, Label: chunks[0].Label})
		}
		w.writeSentence(doc, index, words[first:end], inside)
		first = end
	}
	return medspan.Misfits(misfits)
}

// sentenceEnds returns the number of words up to the end of each sentence,
// except for the ends that fall inside a chunk.
func sentenceEnds(words, sentences []offsets.Span, chunks []tags.Chunk) (ends []int) {
	end := 0
	for _, s := range sentences {
		start := end
		for end < len(words) && words[end].Start < s.End {
			end++
		}
		for len(chunks) > 0 && chunks[0].End <= end {
			chunks = chunks[1:]
		}
		if end > start && (len(chunks) == 0 || chunks[0].Start >= end) {
			ends = append(ends, end)
		}
	}
	return ends
}

func (w writer) writeSentence(doc *medspan.Document, index *offsets.Index, words []offsets.Span, chunks []tags.Chunk) {
	for i, tag := range tags.Encode(chunks, len(words), w.scheme) {
		word := words[i]
		if w.cfg.Layout == Offsets {
			fmt.Fprintf(w, "%s\t%s\t%d_%d\t%s\n", doc.Text[word.Start:word.End], doc.ID, index.Points(word.Start), index.Points(word.End), tag)
		} else {
			fmt.Fprintf(w, "%s\t%s\n", doc.Text[word.Start:word.End], tag)
		}
	}
	fmt.Fprintln(w)
}

var (
	tokenPattern = regexp.MustCompile(`[^ \t\r\n]+`)
	linePattern  = regexp.MustCompile(`[^\r\n]+`)
)

func (w writer) cut(text string) (words, sentences []offsets.Span) {
	if w.cfg.Pretokenized {
		return matches(tokenPattern, text), matches(linePattern, text)
	}
	return segment.Words(text), segment.Sentences(text)
}

func matches(pattern *regexp.Regexp, text string) (spans []offsets.Span) {
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		spans = append(spans, offsets.Span{Start: match[0], End: match[1]})
	}
	return spans
}
