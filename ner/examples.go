package ner

import (
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/model"
	"github.com/medspan/medspan/internal/tags"
)

// examplesOf returns a training example for each window of the documents, and
// counts the mentions that even a perfect tagger would not give back.
func examplesOf(corpus medspan.Corpus, c cutter, classes []string) (examples []model.Example, losses medspan.Losses) {
	for _, doc := range corpus {
		passages := c.passages(doc.Text)
		names, lost := tagUnits(doc, passages)
		losses.Add(lost)
		for _, p := range passages {
			for _, w := range p.windows {
				targets := slices.Repeat([]int32{-1}, len(w.ids))
				for i, u := range w.units {
					targets[u.token+w.shift] = int32(slices.Index(classes, names[i]))
				}
				examples = append(examples, model.Example{Number: len(examples), IDs: w.ids, Targets: targets})
				names = names[len(w.units):]
			}
		}
	}
	return examples, losses
}

// tagUnits returns the IOB2 tags of all units of a document's passages.
func tagUnits(doc *medspan.Document, passages []passage) ([]string, medspan.Losses) {
	var (
		units  []unit
		spans  []medspan.Span
		starts = map[int]bool{} // the units that begin a passage
	)
	for _, p := range passages {
		starts[len(units)] = true
		for _, u := range p.units {
			units, spans = append(units, u), append(spans, u.Span)
		}
	}
	mentions, gold := make([]tags.Mention, len(doc.Entities)), map[tags.Mention]bool{}
	for i, e := range doc.Entities {
		mentions[i] = tags.Mention{Start: e.Start, End: e.End, Label: e.Label, Discontinuous: len(e.Fragments) > 0}
		gold[mentions[i]] = true
	}
	chunks, counts := tags.Flatten(spans, mentions)
	names, losses := tags.Encode(chunks, len(units), tags.IOB2), medspan.Losses(counts)

	// Flatten knows neither of passages nor that a mention can end inside a unit.
	losses.Misaligned = len(chunks) - losses.Discontinuous
	for _, chunk := range chunks {
		split := false
		for u := chunk.Start + 1; u < chunk.End; u++ {
			if starts[u] {
				names[u], split = names[chunk.Start], true
			}
		}
		span := mentionSpan(doc.Text, units[chunk.Start:chunk.End])
		if gold[tags.Mention{Start: span.Start, End: span.End, Label: chunk.Label}] && losses.Misaligned > 0 {
			losses.Misaligned--
			if split {
				losses.Split++
			}
		}
	}
	return names, losses
}
