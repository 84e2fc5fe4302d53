package el

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
)

var (
	oboStart = regexp.MustCompile(`(?:^|[\r\n])[ \t]*(?:format-version:|\[Term\]\s)`)
	// oboValue leaves out a value's trailing {modifiers} and its ! comment.
	oboValue   = regexp.MustCompile(`^((?:\\.|[^\\!])*?)\s*(?:\s\{\w[^{}=]*=.*\})?\s*(?:!.*)?$`)
	oboSynonym = regexp.MustCompile(`^"((?:\\.|[^\\"])*)"\s*(\w*)`)
	oboEscape  = regexp.MustCompile(`\\.`)
)

// A stanza is one [Term] of an OBO file.
type stanza struct {
	header   textfile.Line
	id, name string
	synonyms []string
	obsolete bool
}

func (c *collector) readOBO(r io.Reader) error {
	var term *stanza // nil outside a [Term]
	for line, err := range textfile.Lines(r) {
		text := strings.TrimSpace(line.Text)
		tag, value, isPair := strings.Cut(text, ":")
		switch {
		case err != nil, text == "", text[0] == '!':
		case text[0] == '[':
			err = c.addStanza(term)
			term = nil
			if strings.HasPrefix(text, "[Term]") {
				term = &stanza{header: line}
			}
		case term == nil:
			if tag == "ontology" {
				c.system = strings.ToUpper(strings.TrimSuffix(plainValue(value), ".obo"))
			}
		case !isPair:
			err = line.Reject(errors.New("the line is not tag: value"), c.Skip)
		default:
			if err = term.set(strings.TrimSpace(tag), strings.TrimSpace(value)); err != nil {
				err = line.Reject(err, c.Skip)
			}
		}
		if err != nil {
			return err
		}
	}
	return c.addStanza(term)
}

func (s *stanza) set(tag, value string) error {
	switch tag {
	case "id":
		if s.id != "" {
			return errors.New("the term has a second id: is a [Term] line missing?")
		}
		s.id = plainValue(value)
	case "name":
		s.name = plainValue(value)
	case "is_obsolete":
		s.obsolete = isTrue(plainValue(value))
	case "synonym", "exact_synonym":
		parts := oboSynonym.FindStringSubmatch(value)
		if parts == nil {
			return errors.New("the synonym is not in quotes")
		}
		// A broader or narrower name is another concept's.
		if scope := parts[2]; scope != "BROAD" && scope != "NARROW" {
			s.synonyms = append(s.synonyms, unescape(parts[1]))
		}
	}
	return nil
}

func (c *collector) addStanza(s *stanza) error {
	// A stanza with no name only adds relations to a term of another ontology.
	if s == nil || s.obsolete || s.id != "" && s.name == "" && len(s.synonyms) == 0 {
		return nil
	}
	if err := c.add(s.id, 0, append([]string{s.name}, s.synonyms...)...); err != nil {
		return s.header.Reject(err, c.Skip)
	}
	return nil
}

func plainValue(value string) string {
	value = strings.TrimSpace(value)
	if parts := oboValue.FindStringSubmatch(value); parts != nil {
		value = parts[1]
	}
	return unescape(value)
}

func unescape(text string) string {
	return oboEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if strings.ContainsAny(escape, "ntW") {
			return " "
		}
		return escape[1:]
	})
}
