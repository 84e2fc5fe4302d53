package eval

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/page"
	"github.com/medspan/medspan/internal/text/offsets"
)

const (
	// contextBytes is how much text the page shows on each side of a mention.
	contextBytes = 160
	// maxCases is how many errors of one kind the page shows.
	maxCases = 500
)

// An errorList holds the errors of one kind, such as the missed negations.
type errorList struct {
	Title string
	Count int
	Cases []errorCase
}

type errorCase struct {
	Document, Gold, Predicted string
	// Cues are quoted, since one may lie outside the context.
	Cues    []string
	Context template.HTML
}

// A source is a document's text, with the assertions that the predictions have in it.
type source struct {
	text     string
	index    *offsets.Index
	assessed map[medspan.Span][]*medspan.Assertion
}

func sourcesOf(texts medspan.Corpus) map[string]*source {
	sources := map[string]*source{}
	for _, doc := range texts {
		if doc.Validate() != nil {
			continue
		}
		if earlier := sources[doc.ID]; earlier == nil || earlier.text != doc.Text {
			sources[doc.ID] = &source{doc.Text, offsets.New(doc.Text), map[medspan.Span][]*medspan.Assertion{}}
		}
		assessed := sources[doc.ID].assessed
		for _, e := range doc.Entities {
			if e.Assertion != nil && len(e.Assertion.Cues) > 0 {
				assessed[e.Span] = append(assessed[e.Span], e.Assertion)
			}
		}
	}
	return sources
}

func (r *Report) errorLists(texts medspan.Corpus) (lists []errorList) {
	sources := sourcesOf(texts)
	for _, flag := range r.Flags {
		if flag.Score == nil {
			continue
		}
		missed, wrong := errorList{Title: flag.Name + ": missed"}, errorList{Title: flag.Name + ": wrongly set"}
		for p := range r.pairs() {
			gold, predicted := flagsOf(p)
			switch isGold := slices.Contains(gold, flag.Name); {
			case isGold == slices.Contains(predicted, flag.Name):
			case isGold:
				missed.add(p, sources[p.gold.Document], hues[FalseNegative])
			default:
				wrong.add(p, sources[p.gold.Document], hues[FalsePositive])
			}
		}
		lists = append(lists, missed, wrong)
	}
	return slices.DeleteFunc(lists, func(list errorList) bool { return list.Count == 0 })
}

func (l *errorList) add(p pair, in *source, hue int) {
	l.Count++
	if l.Count > maxCases {
		return
	}
	gold, predicted := flagsOf(p)
	c := errorCase{Document: p.gold.Document, Gold: describeFlags(gold), Predicted: describeFlags(predicted)}
	switch {
	case p.outcome != Correct:
		c.Predicted = "no such mention"
	case p.predicted.Assertion == nil:
		c.Predicted = "not assessed"
	}
	c.Context = template.HTML(template.HTMLEscapeString(p.gold.Text))
	if in != nil {
		if spans, ok := place(p.gold, in.index); ok {
			c.Context, c.Cues = in.context(page.Mark{Fragments: spans, Label: p.gold.Label, Hue: hue}, predicted)
		}
	}
	l.Cases = append(l.Cases, c)
}

func describeFlags(names []string) string { return cmp.Or(strings.Join(names, ", "), "no flag") }

// context draws a mention among its neighbouring words, with the cues of the predicted flags.
func (s *source) context(mention page.Mark, predicted []string) (context template.HTML, cues []string) {
	whole := offsets.Cover(mention.Fragments)
	from, to := s.runeStart(whole.Start-contextBytes), s.runeStart(whole.End+contextBytes)
	marks := []page.Mark{mention}
	if i := slices.IndexFunc(s.assessed[whole], func(a *medspan.Assertion) bool { return slices.Equal(a.Flags(), predicted) }); i >= 0 {
		for _, cue := range s.assessed[whole][i].Cues {
			cues = append(cues, s.text[cue.Start:cue.End])
			if cue.Start >= from && cue.End <= to {
				marks = append(marks, page.Mark{Fragments: []offsets.Span{cue}, Label: "cue", Hue: hues[WrongSpan], Outlined: true})
			}
		}
	}
	for _, mark := range marks {
		for i, f := range mark.Fragments {
			mark.Fragments[i] = offsets.Span{Start: f.Start - from, End: f.End - from}
		}
	}
	context = page.Text(s.text[from:to], marks)
	if from > 0 {
		context = "…" + context
	}
	if to < len(s.text) {
		context += "…"
	}
	return context, cues
}

// runeStart moves an offset into the text, and back to the start of a character.
func (s *source) runeStart(offset int) int {
	offset = min(max(offset, 0), len(s.text))
	for offset < len(s.text) && !utf8.RuneStart(s.text[offset]) {
		offset--
	}
	return offset
}
