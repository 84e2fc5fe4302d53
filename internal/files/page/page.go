// Package page builds self-contained HTML pages that show marked-up text. A
// page has no script and loads nothing, so it is safe to open and to mail.
package page

import (
	_ "embed"
	"fmt"
	"html/template"
)

//go:embed style.css
var style string

const layout = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{template "title" .}}</title>
<style>
{{style}}</style>
</head>
<body>
{{template "body" .}}
</body>
</html>
`

// New returns the template of a whole page. The source must define "title"
// and "body". It may call count, which is [Count].
func New(source string) *template.Template {
	funcs := template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
		"count": Count,
	}
	return template.Must(template.New("page").Funcs(funcs).Parse(layout + source))
}

// Count returns "1 document" or "2 documents", for a noun with a regular plural.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Hue returns the i-th of a series of hues, in degrees. Steps of the golden
// angle keep any few of them far apart.
func Hue(i int) int { return (250 + 137*i) % 360 }
