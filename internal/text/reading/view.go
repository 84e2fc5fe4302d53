package reading

import (
	"slices"
	"sort"
	"strings"

	"github.com/medspan/medspan/internal/text/offsets"
)

// A View is the cleaned form of a part of a text.
type View struct {
	Text string
	// offset is where the part starts in the source.
	offset int
	// passes has the edits of each pass that made Text from the part, in order.
	passes [][]edit
}

// An edit says which span of a pass's input became which span of its output.
// Between edits, the two have the same characters or ones of the same size.
type edit [2]offsets.Span

// The sides of an edit.
const input, output = 0, 1

// Options say who will read a view.
type Options struct {
	// Cost says how unusual a spelling is to the reader. It decides whether a
	// hyphen at the end of a line belongs to its word, and the case of a word that
	// is recased. It may be nil.
	Cost func(word string) float64
	// Recase, if it is set, puts stretches of capitals in the case of ordinary text.
	// It needs Cost, and always the same one.
	Recase *Spellings
}

// View returns the cleaned view of a span of the text.
func (t *Text) View(within offsets.Span, options Options) View {
	startsBlock := func(at int) bool {
		i := sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].End > within.Start+at })
		return i == len(t.Blocks) || t.Blocks[i].Start >= within.Start+at
	}
	v := View{offset: within.Start}
	v.apply(clean(t.Source[within.Start:within.End], startsBlock, options.Cost))
	if options.Recase != nil {
		speller, release := options.Recase.speller(t.Language, options.Cost)
		defer release()
		v.apply(recase(t, v, speller))
	}
	return v
}

// Clean returns the cleaned form of a mention or a name, in which every line
// break is wrapping.
func Clean(text string) string { return CleanFor(text, nil) }

// CleanFor is [Clean] for a reader with an [Options.Cost].
func CleanFor(text string, cost func(word string) float64) string {
	cleaned, _ := clean(text, func(int) bool { return false }, cost)
	return cleaned
}

func (v *View) apply(text string, edits []edit) {
	v.Text = text
	if len(edits) > 0 {
		v.passes = append(v.passes, edits)
	}
}

// Source returns the span of the source that a span of the view stands for. What
// was dropped at its edges stays outside, and a ligature that it cuts is taken whole.
func (v View) Source(s offsets.Span) offsets.Span {
	for _, pass := range slices.Backward(v.passes) {
		s = translate(pass, s, output, input)
	}
	return offsets.Span{Start: v.offset + s.Start, End: v.offset + s.End}
}

// Locate is the inverse of [View.Source], for a span that lies in the view's part.
func (v View) Locate(s offsets.Span) offsets.Span {
	s = offsets.Span{Start: s.Start - v.offset, End: s.End - v.offset}
	for _, edits := range v.passes {
		s = translate(edits, s, input, output)
	}
	return s
}

// translate moves a span from one side of some edits to the other.
func translate(edits []edit, s offsets.Span, from, to int) offsets.Span {
	// The start passes every edit that ends at it, and the end stops before any that starts at it.
	i := sort.Search(len(edits), func(i int) bool { return edits[i][from].End > s.Start })
	switch {
	case i < len(edits) && edits[i][from].Start <= s.Start:
		s.Start = edits[i][to].Start
	case i > 0:
		s.Start += edits[i-1][to].End - edits[i-1][from].End
	}
	if i = sort.Search(len(edits), func(i int) bool { return edits[i][from].Start >= s.End }); i > 0 {
		last := edits[i-1]
		s.End = last[to].End + max(0, s.End-last[from].End)
	}
	s.End = max(s.Start, s.End)
	return s
}

// A rewriter makes one pass over a text. It copies nothing until something changes.
type rewriter struct {
	text    string
	written strings.Builder
	// done is the offset in text up to which written is complete.
	done  int
	edits []edit
}

// replace writes other text in place of a span, which follows all those before it.
func (w *rewriter) replace(start, end int, with string) {
	if w.text[start:end] == with {
		return
	}
	w.overwrite(start, end, with)
	if end-start > 1 || len(with) != 1 {
		length := w.written.Len()
		w.edits = append(w.edits, edit{input: {Start: start, End: end}, output: {Start: length - len(with), End: length}})
	}
}

// overwrite is replace with no edit, for characters that keep their sizes.
func (w *rewriter) overwrite(start, end int, with string) {
	if w.done == 0 {
		w.written.Grow(len(w.text))
	}
	w.written.WriteString(w.text[w.done:start])
	w.written.WriteString(with)
	w.done = end
}

func (w *rewriter) result() (string, []edit) {
	if w.done == 0 {
		return w.text, nil
	}
	w.written.WriteString(w.text[w.done:])
	return w.written.String(), w.edits
}
