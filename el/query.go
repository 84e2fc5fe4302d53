package el

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/shortform"
)

// A request is a mention to link, with what its document says of it.
type request struct {
	text, label string
	// links and candidates are where the result goes. candidates may be nil.
	links, candidates *[]medspan.Link
	// note is the document, in which the mention starts at the offset at. It may be nil.
	note *shortform.Note
	at   int
}

// questionOf returns all that decides a request's links. The caller holds the linker.
func (l *Linker) questionOf(r request) question {
	return question{l.mentionOf(r), r.label, cmp.Or(r.note, l.languages.bare).Language().Code}
}

// mentionOf cleans a mention, and spells out the abbreviations that its document
// defines. The result keeps its case, can be a map's key, and gives the common
// senses of its other abbreviations by its Expansions. The caller holds the linker.
//
// A hyphen at the end of a line may split a word or join two, a table has a space
// for the line break, and C.O.P.D. is COPD. If one of those readings is a name, it is taken.
func (l *Linker) mentionOf(r request) shortform.Mention {
	cleaned := l.spellOut(r, reading.Clean(r.text))
	oneLine := fold.Text(r.text, 0)
	if !strings.Contains(oneLine, "- ") && !strings.Contains(oneLine, ".") || l.isName(cleaned.Text) {
		return cleaned
	}
	for _, hyphen := range []string{"-", "- ", ""} {
		m := l.spellOut(r, reading.Clean(joinAtHyphens(oneLine, hyphen)))
		for _, text := range []string{m.Text, shortform.WithoutStops(m.Text)} {
			if l.isName(text) {
				m.Text = text
				return m
			}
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
