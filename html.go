package medspan

import (
	"bufio"
	"cmp"
	"fmt"
	"html/template"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/medspan/medspan/internal/files/page"
	"github.com/medspan/medspan/internal/text/offsets"
)

// WriteHTML writes one self-contained page that shows the documents with their
// entities, labels and codes in the text. Entities may nest, cross and be
// discontinuous. It writes nothing if a document fails [Document.Validate].
func WriteHTML(w io.Writer, docs ...*Document) error {
	view := documentsView{Labels: map[string]labelView{}}
	counts := map[string]int{}
	for _, doc := range docs {
		if err := doc.Validate(); err != nil {
			return &DocumentError{Document: doc, Err: err}
		}
		for _, e := range doc.Entities {
			counts[e.Label]++
		}
		view.Mentions += len(doc.Entities)
		view.Documents = append(view.Documents, documentView{doc, view.Labels})
	}
	for i, label := range slices.Sorted(maps.Keys(counts)) {
		view.Labels[label] = labelView{Count: counts[label], Hue: page.Hue(i)}
	}
	out := bufio.NewWriter(w)
	return cmp.Or(documentsPage().Execute(out, view), out.Flush())
}

type documentsView struct {
	Documents []documentView
	Labels    map[string]labelView
	Mentions  int
}

type labelView struct{ Count, Hue int }

type documentView struct {
	*Document
	labels map[string]labelView
}

// MarkedText yields the text with the entities drawn in. It comes in pieces, since
// the whole can take a hundred times the memory of the text.
func (d documentView) MarkedText() iter.Seq[template.HTML] {
	const pieceSize = 8 << 10
	return func(yield func(template.HTML) bool) {
		entities := sortedBySpan(d.Entities)
		for start := 0; start < len(d.Text); {
			end := min(start+pieceSize, len(d.Text))
			var marks []page.Mark
			for ; len(entities) > 0 && entities[0].Start < end; entities = entities[1:] {
				marks, end = append(marks, d.mark(entities[0].shifted(-start))), max(end, entities[0].End)
			}
			if !yield(page.Text(d.Text[start:end], marks)) {
				return
			}
			start = end
		}
	}
}

func (d documentView) mark(e Entity) page.Mark {
	mark := page.Mark{Label: e.Label, Code: e.Code(), Title: tooltip(e), Hue: d.labels[e.Label].Hue}
	mark.Fragments = mapSlice(e.Fragments, func(s Span) offsets.Span { return s })
	if len(e.Fragments) == 0 {
		mark.Fragments = []offsets.Span{e.Span}
	}
	return mark
}

// Linked returns the entities that have a code.
func (d documentView) Linked() (linked []*Entity) {
	for i, e := range d.Entities {
		if len(e.Links) > 0 {
			linked = append(linked, &d.Entities[i])
		}
	}
	return linked
}

// tooltip gives what does not fit in the text: scores, all links, the section, attributes.
func tooltip(e Entity) string {
	scored := func(what string, score float64) string {
		if score == 0 {
			return what
		}
		return fmt.Sprintf("%s (%.2f)", what, score)
	}
	lines := []string{scored(e.Label, e.Score)}
	for _, link := range e.Links {
		lines = append(lines, scored(strings.TrimSpace(link.System+" "+link.Code+" "+link.Name), link.Score))
	}
	if e.Section != "" {
		lines = append(lines, "section: "+string(e.Section))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
		lines = append(lines, name+": "+e.Attrs[name])
	}
	return strings.Join(lines, "\n")
}

var documentsPage = sync.OnceValue(func() *template.Template {
	return page.New(`
{{- define "title"}}Entities in {{count (len .Documents) "document"}}{{end}}

{{- define "body" -}}
<header>
<h1>{{count .Mentions "mention"}} in {{count (len .Documents) "document"}}</h1>
<p class="legend">
{{- range $name, $label := .Labels}}
<mark style="--hue:{{$label.Hue}}">{{$name}}<span class="tag">{{$label.Count}}</span></mark>
{{- end}}
</p>
</header>
{{- range $doc := .Documents}}
<article class="card">
<h2>{{.ID}} <span class="muted">{{count (len .Entities) "mention"}}{{with .Language}}, language: {{.}}{{end}}</span></h2>
<div class="text" lang="" dir="auto">{{range .MarkedText}}{{.}}{{end}}</div>
{{- with .Linked}}
<details{{if eq (len $.Documents) 1}} open{{end}}>
<summary class="muted">{{count (len .) "linked mention"}}</summary>
<table>
<tr><th>Mention</th><th>Label</th><th>Code</th><th>Concept</th><th class="number">Score</th></tr>
{{- range .}}
<tr><td>{{$doc.TextOf .}}</td><td>{{.Label}}{{with .Section}} <span class="muted">{{.}}</span>{{end}}</td>
{{- with index .Links 0 -}}
<td>{{.System}} <code>{{.Code}}</code></td><td>{{.Name}}</td><td class="number">{{with .Score}}{{printf "%.2f" .}}{{end}}</td>
{{- end}}</tr>
{{- end}}
</table>
</details>
{{- end}}
</article>
{{- end}}
{{- end}}`)
})
