package page

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/offsets"
)

// A Mark highlights a mention.
type Mark struct {
	// Fragments are one span, or several for a discontinuous mention.
	Fragments []offsets.Span
	// Label, Flags and Concepts follow the mention. Title shows under the pointer.
	Label, Title string
	Flags        []string
	Concepts     []Concept
	Hue          int
	// Outlined draws a frame in place of a fill, and Struck a line through the words.
	Outlined, Struck bool
}

// A Concept is a code with its name, and a warning about it. Any may be empty.
type Concept struct{ Code, Name, Doubt string }

// A box is one fragment of a mark.
type box struct {
	offsets.Span
	mark *Mark
	part int // counts from 1
}

// Text returns the text as HTML with its marks drawn in. Marks may nest and
// cross. Their spans must be non-empty and lie within the text.
func Text(text string, marks []Mark) template.HTML {
	var boxes []box
	for i := range marks {
		for j, fragment := range marks[i].Fragments {
			boxes = append(boxes, box{fragment, &marks[i], j + 1})
		}
	}
	slices.SortStableFunc(boxes, outerFirst)

	d := drawing{text: text}
	for _, b := range boxes {
		d.advance(b.Start)
		d.begin(b)
	}
	d.advance(len(text))
	return template.HTML(d.html.String())
}

func outerFirst(a, b box) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}

// A drawing writes a text from left to right. Elements can only nest, so a box
// that crosses the end of another is drawn in pieces with open edges.
type drawing struct {
	text string
	html strings.Builder
	at   int
	open []piece // outermost first
}

// A piece is the part of a box that one element shows.
type piece struct {
	box
	until int
}

// advance writes the text up to an offset, and ends the pieces on the way.
func (d *drawing) advance(to int) {
	for len(d.open) > 0 && d.open[len(d.open)-1].until <= to {
		d.copyText(d.open[len(d.open)-1].until)
		var unfinished []box
		for len(d.open) > 0 && d.open[len(d.open)-1].until == d.at {
			if b := d.end(); b.End > d.at {
				unfinished = append(unfinished, b)
			}
		}
		slices.SortStableFunc(unfinished, func(a, b box) int { return cmp.Compare(b.End, a.End) })
		for _, b := range unfinished {
			d.begin(b)
		}
	}
	d.copyText(to)
}

func (d *drawing) copyText(to int) {
	text := d.text[d.at:to]
	if slices.ContainsFunc(d.open, func(p piece) bool { return p.mark.Struck }) {
		d.element("<s>", text, "</s>") // a style on the mark would strike its tag too
	} else {
		d.element("", text, "")
	}
	d.at = to
}

// element writes nothing for an empty text.
func (d *drawing) element(before, text, after string) {
	if text != "" {
		d.html.WriteString(before + template.HTMLEscapeString(text) + after)
	}
}

func (d *drawing) begin(b box) {
	p := piece{b, b.End}
	if len(d.open) > 0 {
		p.until = min(b.End, d.open[len(d.open)-1].until)
	}
	d.open = append(d.open, p)

	var classes []string
	if b.mark.Outlined {
		classes = append(classes, "outlined")
	}
	if d.at > b.Start {
		classes = append(classes, "resumed")
	}
	if p.until < b.End {
		classes = append(classes, "cut")
	}
	fmt.Fprintf(&d.html, `<mark class="%s" style="--hue:%d" title="%s">`,
		strings.Join(classes, " "), b.mark.Hue, template.HTMLEscapeString(b.mark.Title))
}

// end closes the innermost piece, with its tag if the box ends too.
func (d *drawing) end() box {
	b := d.open[len(d.open)-1].box
	d.open = d.open[:len(d.open)-1]
	if b.End == d.at {
		d.tag(b)
	}
	d.html.WriteString("</mark>")
	return b
}

// tag gives each fragment its label and flags, and the last one the concepts.
func (d *drawing) tag(b box) {
	d.html.WriteString(`<span class="tag">` + template.HTMLEscapeString(b.mark.Label))
	parts := len(b.mark.Fragments)
	if parts > 1 {
		fmt.Fprintf(&d.html, " %d/%d", b.part, parts)
	}
	for _, flag := range b.mark.Flags {
		d.element(` <span class="flag">`, flag, "</span>")
	}
	for i, concept := range b.mark.Concepts {
		if b.part < parts {
			break
		}
		if i > 0 {
			d.html.WriteString(" +")
		}
		d.element(" <code>", concept.Code, "</code>")
		d.element(` <span class="name">`, concept.Name, "</span>")
		d.element(` <span class="doubt">`, concept.Doubt, "</span>")
	}
	d.html.WriteString("</span>")
}
