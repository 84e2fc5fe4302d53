package medspan

import (
	"fmt"
	"html/template"
	"io"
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
	return documentsPage().Execute(w, view)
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

// MarkedText returns the text with the entities drawn in.
func (d documentView) MarkedText() template.HTML {
	marks := make([]page.Mark, len(d.Entities))
	for i, e := range d.Entities {
		marks[i] = page.Mark{Label: e.Label, Code: e.Code(), Title: tooltip(e), Hue: d.labels[e.Label].Hue}
		for _, fragment := range e.Fragments {
			marks[i].Fragments = append(marks[i].Fragments, fragment)
		}
		if len(e.Fragments) == 0 {
			marks[i].Fragments = []offsets.Span{e.Span}
		}
	}
	return page.Text(d.Text, marks)
}

// Linked returns the entities that have a code.
func (d documentView) Linked() []Entity {
	return slices.DeleteFunc(slices.Clone(d.Entities), func(e Entity) bool { return len(e.Links) == 0 })
}

// tooltip gives what does not fit in the text: scores, all links, attributes.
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
<h2>{{.ID}} <span class="muted">{{count (len .Entities) "mention"}}</span></h2>
<div class="text" lang="" dir="auto">{{.MarkedText}}</div>
{{- with .Linked}}
<details{{if eq (len $.Documents) 1}} open{{end}}>
<summary class="muted">{{count (len .) "linked mention"}}</summary>
<table>
<tr><th>Mention</th><th>Label</th><th>Code</th><th>Concept</th><th class="number">Score</th></tr>
{{- range .}}
<tr><td>{{$doc.TextOf .}}</td><td>{{.Label}}</td>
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
