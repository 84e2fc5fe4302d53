package el

import (
	"regexp"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// A request is a mention to link, with what its document says of it.
type request struct {
	text, label string
	// links is where the result goes.
	links *[]medspan.Link
	// defined has the abbreviations of the document, in which the mention starts at the offset at.
	defined glossary
	at      int
}

// A query is a folded text, with the label whose terms it may link to.
type query struct{ text, label string }

// queryOf cleans a mention and spells out its abbreviations. The caller holds the linker.
//
// A hyphen at the end of a line may split a word or join two, and a table has a
// space for the line break. If one of those readings is a name, it is taken.
func (l *Linker) queryOf(r request) query {
	read := func(text string) query { return query{fold.Text(r.defined.spellOut(text, r.at), fold.Case), r.label} }
	cleaned := read(reading.Clean(r.text))
	oneLine := fold.Text(r.text, 0)
	if !strings.Contains(oneLine, "- ") || l.index.Find(cleaned.text) >= 0 {
		return cleaned
	}
	for _, hyphen := range []string{"-", "- ", ""} {
		q := read(reading.Clean(joinAtHyphens(oneLine, hyphen)))
		if l.index.Find(q.text) >= 0 {
			return q
		}
	}
	return cleaned
}

// trailingHyphen matches a hyphen that ends a word, with the space after it.
var trailingHyphen = regexp.MustCompile(`([\pL\pM\pN])- `)

func joinAtHyphens(text, with string) string {
	return trailingHyphen.ReplaceAllString(text, "${1}"+with)
}

// textIn returns a mention's text and offset in its document, which has the line
// breaks that a table lost. If the document has another text there, the mention's stays.
func textIn(doc *medspan.Document, points *offsets.Index, m medspan.Mention) (text string, start int) {
	start, startFits := points.Bytes(m.Start)
	end, endFits := points.Bytes(m.End)
	if startFits && endFits && start < end && fold.Text(doc.Text[start:end], 0) == fold.Text(m.Text, 0) {
		return doc.Text[start:end], start
	}
	return m.Text, start
}
