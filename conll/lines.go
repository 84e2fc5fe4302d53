package conll

import (
	"regexp"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
)

type kind int

const (
	rowLine kind = iota
	blankLine
	commentLine
	markerLine // starts a document
)

// A line is a line of a file, with its kind.
type line struct {
	textfile.Line
	kind kind
	id   string // the document that a marker names, if any
	rest string // what follows -DOCSTART-
}

var (
	startPattern   = regexp.MustCompile(`^(?:\d+[\s,;]+)*"?` + documentStart + `(.*)`)
	markerPattern  = regexp.MustCompile(`(?i)^#\s*(?:newdoc(?:[\s_]+id)?|doc(?:ument)?[ _.-]?id)(?:\s*([=:])\s*|\s+|$)([^\t]*)$`)
	commentPattern = regexp.MustCompile(`^#\s*(?:[\w.]+\s*=|newpar$)`)
)

func classify(source textfile.Line) line {
	l := line{Line: source}
	text := strings.TrimSpace(source.Text)
	switch {
	case strings.Trim(text, ",") == "" || strings.Trim(text, ";") == "": // as a spreadsheet saves an empty row
		l.kind = blankLine
	case strings.Contains(text, documentStart) && startPattern.MatchString(text):
		l.kind, l.rest = markerLine, startPattern.FindStringSubmatch(text)[1]
	case strings.HasPrefix(text, "#") || strings.HasPrefix(text, `"#`):
		l.kind, l.id = classifyHash(text)
	}
	return l
}

// classifyHash tells the comments of CoNLL-U from a row whose token starts with #.
func classifyHash(text string) (k kind, id string) {
	tagged := split(text, 0).endsInTag()
	text = strings.TrimRight(text, ",;\t ")
	if strings.HasPrefix(text, `"`) {
		text = strings.Trim(text, `"`)
	}
	marker := markerPattern.FindStringSubmatch(text)
	switch {
	case marker != nil && (marker[1] != "" || !tagged):
		return markerLine, strings.TrimSpace(marker[2])
	case strings.HasPrefix(text, "# ") && strings.Contains(text, " = ") && !strings.Contains(text, "\t"),
		!tagged && commentPattern.MatchString(text):
		return commentLine, ""
	}
	return rowLine, ""
}

var fillerPattern = regexp.MustCompile(`^(?:[\s,;"_O0-]|-X-|` + documentStart + `)*$`)

// hasExtraText reports whether a -DOCSTART- line has more than the usual fillers.
func (l line) hasExtraText() bool { return l.rest != "" && !fillerPattern.MatchString(l.rest) }
