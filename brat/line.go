package brat

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A line is a line of an .ann file: ID, tab, body, and perhaps a tab and text.
type line struct {
	textfile.Line
	id, body, text string
	err            error // set once the line is found wrong
	loss           error // a warning about a part that a document cannot hold

	entity medspan.Entity // of a T line
	claim  offsets.Claim
	record medspan.Record // of any other
}

func splitLine(source textfile.Line) *line {
	l := &line{Line: source}
	id, rest, ok := strings.Cut(strings.TrimLeft(source.Text, " "), "\t")
	body, text, _ := strings.Cut(rest, "\t")
	l.id, l.body, l.text = strings.TrimSpace(id), strings.Join(strings.FieldsFunc(body, isBlank), " "), strings.TrimSpace(text)
	switch {
	case !ok || l.body == "":
		l.err = errors.New("want an ID, a tab and an annotation")
	case !validID(l.id):
		l.err = errors.New("the ID is not *, nor one word that starts with T, R, E, A, M, N or #")
	}
	return l
}

// isBlank reports whether r is white space, or a separator that brat takes for a line break.
func isBlank(r rune) bool { return unicode.IsSpace(r) || isBreak(r) }

var idPattern = regexp.MustCompile(`^(\*|[TREAMN#][^\pZ\pC:]*)$`)

func validID(id string) bool { return idPattern.MatchString(id) }

func (l *line) kind() byte { return l.id[0] }

// positionFor says where l is, for an error about the line other.
func (l *line) positionFor(other *line) string {
	if l.File == other.File {
		return fmt.Sprint("line ", l.Number)
	}
	return fmt.Sprintf("line %d of %s", l.Number, l.File)
}

// A label may hold spaces and numbers, so the offsets are found from the end.
var entityPattern = regexp.MustCompile(`^(.+?) (\d+ \d+(?: ?; ?\d+ \d+)*)$`)

func (l *line) parseEntity() error {
	match := entityPattern.FindStringSubmatch(l.body)
	if match == nil {
		return errors.New("want a label and offsets, as in SINTOMA 0 8;15 19, then a tab and the text")
	}
	l.entity = medspan.Entity{ID: l.id, Label: match[1]}
	l.claim.Quote = l.text
	if l.text == "" {
		l.claim.Quote = " " // an empty quote would go unchecked
	}
	for fragment := range strings.SplitSeq(match[2], ";") {
		first, second, _ := strings.Cut(strings.TrimSpace(fragment), " ")
		start, startErr := strconv.Atoi(first)
		end, endErr := strconv.Atoi(second)
		if startErr != nil || endErr != nil {
			return fmt.Errorf("%w: the offsets are too large", medspan.ErrInvalidSpan)
		}
		l.claim.Spans = append(l.claim.Spans, offsets.Span{Start: start, End: end})
	}
	l.dropMinimalSpan()
	return nil
}

// parseRecord parses any line but a T line. It needs the file's IDs, because
// only they show where a name with spaces in it ends.
func (l *line) parseRecord(defined map[string]*line) error {
	fields := strings.Split(l.body, " ")
	l.record = medspan.Record{Format: format, ID: l.id, Text: l.text}
	switch l.kind() {
	case 'E':
		return l.parseEvent(fields)
	case 'N':
		fields = referenceFields(fields)
	case 'R':
		first := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, ":") })
		if first < 1 {
			return errors.New("want a type and arguments, as in Causa Arg1:T1 Arg2:T2")
		}
		l.record.Type = strings.Join(fields[:first], " ")
		return l.parseArgs(fields[first:])
	}

	if len(fields) < 2 {
		return errors.New("want a type and the ID of an annotation")
	}
	target := 1 + max(0, slices.IndexFunc(fields[1:], func(field string) bool { return defined[field] != nil }))
	l.record.Type = strings.Join(fields[:target], " ")
	if l.kind() == '*' {
		for _, id := range fields[target:] {
			l.record.Args = append(l.record.Args, medspan.Arg{ID: id})
		}
		return nil
	}
	l.record.Args = []medspan.Arg{{ID: fields[target]}}
	if value := strings.Join(fields[target+1:], " "); value != "" {
		l.record.Values = []string{value}
	} else if l.kind() == 'N' {
		return errors.New("want a type, an ID and a code, as in Reference T1 ICD10:R05")
	}
	return nil
}

// parseEvent makes the trigger the first argument, with no role. Some BioNLP
// tasks have events without one.
func (l *line) parseEvent(fields []string) error {
	if len(fields) > 1 && !strings.Contains(fields[0], ":") {
		l.record.Type = fields[0]
		return l.parseArgs(fields[1:])
	}
	if err := l.parseArgs(fields); err != nil {
		return err
	}
	trigger := &l.record.Args[0]
	l.record.Type, trigger.Role = trigger.Role, ""
	return nil
}

func (l *line) parseArgs(fields []string) error {
	for _, field := range fields {
		colon := strings.LastIndexByte(field, ':')
		if colon < 1 {
			return errors.New("want arguments such as Theme:T1")
		}
		l.record.Args = append(l.record.Args, medspan.Arg{Role: field[:colon], ID: field[colon+1:]})
	}
	return nil
}

// formatRecord is the inverse of parseRecord.
func formatRecord(r medspan.Record) string {
	var body strings.Builder
	body.WriteString(Name(r.Type))
	for i, arg := range r.Args {
		switch {
		case i == 0 && r.ID[0] == 'E' && arg.Role == "":
			body.WriteString(":" + arg.ID)
		case arg.Role != "":
			body.WriteString(" " + Name(arg.Role) + ":" + arg.ID)
		default:
			body.WriteString(" " + arg.ID)
		}
	}
	for _, value := range r.Values {
		body.WriteString(" " + value)
	}
	return formatLine(r.ID, body.String(), r.Text)
}

func formatLine(id, body, text string) string {
	line := id + "\t" + strings.Join(strings.Fields(breaksToSpaces(body)), " ")
	if text != "" || id[0] == '#' || id[0] == 'N' {
		line += "\t" + breaksToSpaces(text)
	}
	return line + "\n"
}

func breaksToSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if isBreak(r) {
			return ' '
		}
		return r
	}, text)
}

func isBreak(r rune) bool { return (r < ' ' || r > '~') && strings.ContainsRune(lineBreaks, r) }
