// Package marked lets tests write entities inside the text:
//
//	Refiere [disnea](SINTOMA) y [tos](SINTOMA=R05).
package marked

import (
	"strings"

	"github.com/medspan/medspan"
)

// Parse returns the document that a marked text describes. Marks may nest.
func Parse(id, text string) *medspan.Document {
	doc := &medspan.Document{ID: id}
	var plain strings.Builder
	var open []int
	for text != "" {
		if rest, ok := strings.CutPrefix(text, "]("); ok && len(open) > 0 {
			var tag string
			tag, text, _ = strings.Cut(rest, ")")
			label, code, linked := strings.Cut(tag, "=")
			entity := medspan.Entity{Span: medspan.Span{Start: open[len(open)-1], End: plain.Len()}, Label: label}
			if linked {
				entity.Links = []medspan.Link{{Code: code}}
			}
			doc.Entities = append(doc.Entities, entity)
			open = open[:len(open)-1]
			continue
		}
		if text[0] == '[' {
			open = append(open, plain.Len())
		} else {
			plain.WriteByte(text[0])
		}
		text = text[1:]
	}
	doc.Text = plain.String()
	doc.Add() // sorts
	return doc
}

// Format is the inverse of [Parse], for entities that do not cross.
func Format(doc *medspan.Document) string {
	opens, closes := map[int]int{}, map[int]string{}
	for _, e := range doc.Entities {
		tag := e.Label
		if e.Code() != "" {
			tag += "=" + e.Code()
		}
		opens[e.Start]++
		closes[e.End] = "](" + tag + ")" + closes[e.End]
	}
	var text strings.Builder
	for i := range len(doc.Text) {
		text.WriteString(closes[i] + strings.Repeat("[", opens[i]))
		text.WriteByte(doc.Text[i])
	}
	return text.String() + closes[len(doc.Text)]
}
