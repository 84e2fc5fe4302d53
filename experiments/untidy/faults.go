package main

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
)

// A draft has, for each character of a tidy text, what is written in its place.
// That keeps every offset known, whatever the faults add.
type draft []string

// faults lists the ways to spoil a draft, in the order in which they apply.
var faults = []struct {
	name  string
	apply func(draft)
}{
	{"capitals", func(d draft) { d.each(strings.ToUpper) }},
	{"lower-case", func(d draft) { d.each(strings.ToLower) }},
	{"unaccented", func(d draft) { d.each(unaccented) }},
	{"wrapped", func(d draft) { d.wrap(false) }},
	{"hyphenated", func(d draft) { d.wrap(true) }},
	{"soft-hyphens", draft.addSoftHyphens},
}

const (
	width = 72
	// longWord is the length from which a word is hyphenated, and piece that of its pieces.
	longWord, piece = 8, 4
)

func (d draft) each(change func(string) string) {
	for i := range d {
		d[i] = change(d[i])
	}
}

func isLetter(character string) bool {
	return !strings.ContainsFunc(character, func(r rune) bool { return !unicode.IsLetter(r) })
}

func unaccented(character string) string {
	if !isLetter(character) {
		return character
	}
	return fold.Text(character, fold.Accents)
}

// hyphenPoints reports, for each character, whether a word may be hyphenated after it.
func (d draft) hyphenPoints() []bool {
	points := make([]bool, len(d))
	for start, end := 0, 0; start < len(d); start = end + 1 {
		for end = start; end < len(d) && isLetter(d[end]); {
			end++
		}
		for next := start + piece; end-start >= longWord && next < end-1; next += piece {
			points[next-1] = true
		}
	}
	return points
}

func (d draft) addSoftHyphens() {
	for i, point := range d.hyphenPoints() {
		if point {
			d[i] += "\u00ad"
		}
	}
}

// wrap breaks each line at the last space, or else hyphen point, that keeps it within the width.
func (d draft) wrap(hyphenate bool) {
	points := d.hyphenPoints()
	lineStart, lastBreak := 0, -1
	for i, character := range d {
		switch {
		case character == "\n":
			lineStart = i + 1
		case character == " ", hyphenate && points[i] && i-lineStart+1 < width:
			lastBreak = i
		}
		if i-lineStart >= width && lastBreak >= lineStart {
			if d[lastBreak] == " " {
				d[lastBreak] = "\n"
			} else {
				d[lastBreak] += "-\n"
			}
			lineStart = lastBreak + 1
		}
	}
}

// spoil returns a copy of a document with the named faults, and its mentions where they then are.
func spoil(doc *medspan.Document, wanted func(name string) bool) *medspan.Document {
	d := draft(strings.Split(doc.Text, ""))
	for _, fault := range faults {
		if wanted(fault.name) {
			fault.apply(d)
		}
	}
	moved, length, i := map[int]int{}, 0, 0
	for at := range doc.Text {
		moved[at], length, i = length, length+len(d[i]), i+1
	}
	moved[len(doc.Text)] = length
	spoilt := &medspan.Document{ID: doc.ID, Text: strings.Join(d, "")}
	for _, e := range doc.Entities {
		spoilt.Entities = append(spoilt.Entities, medspan.Entity{Span: medspan.Span{Start: moved[e.Start], End: moved[e.End]}, Label: e.Label})
	}
	return spoilt
}
