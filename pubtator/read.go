package pubtator

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/text/offsets"
)

// Read reads a file, and checks each mention against the text that it quotes.
func Read(r io.Reader, cfg *ReadConfig) (medspan.Corpus, error) {
	return medspan.Collect(Scan(r, cfg))
}

// Scan yields the documents of [Read] one at a time. An error is the last
// thing yielded.
func Scan(r io.Reader, cfg *ReadConfig) iter.Seq2[*medspan.Document, error] {
	if cfg == nil {
		cfg = &ReadConfig{}
	}
	return func(yield func(*medspan.Document, error) bool) {
		var current *article
		finish := func() bool {
			if current == nil {
				return true
			}
			doc, err := current.finish(cfg)
			return doc == nil && err == nil || yield(doc, err) && err == nil
		}
		for line, err := range textfile.LenientLines(r, cfg.Skip) {
			id, section, text := splitPassage(line.Text)
			switch {
			case err != nil, line.Blank():
			case section == "t":
				if !finish() {
					return
				}
				current = &article{title: line, doc: medspan.Document{ID: id, Text: text}}
			case current == nil:
				err = line.Reject(errors.New("want a title, as in 100|t|Text"), cfg.Skip)
			default:
				if cause := current.add(line); cause != nil {
					err = line.Reject(cause, cfg.Skip)
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
		finish()
	}
}

// splitPassage splits a line such as 100|t|Text. For any other, section is empty.
func splitPassage(line string) (id, section, text string) {
	parts := strings.SplitN(line, "|", 3)
	id = strings.TrimSpace(parts[0])
	if len(parts) < 3 || id == "" || strings.Contains(id, "\t") || parts[1] != "t" && parts[1] != "a" {
		return "", "", ""
	}
	return id, parts[1], parts[2]
}

// An article is a document whose mentions are yet to be located.
type article struct {
	title       textfile.Line
	doc         medspan.Document
	hasAbstract bool
	mentions    []mention
	claims      []offsets.Claim // one for each mention
}

type mention struct {
	textfile.Line
	entity medspan.Entity
}

func (a *article) add(line textfile.Line) error {
	id, section, text := splitPassage(line.Text)
	fields := strings.Split(strings.TrimRight(line.Text, "\t "), "\t")
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	if section == "" {
		id = fields[0]
	}
	switch {
	case section == "" && len(fields) < 4:
		return errors.New("want a title, an abstract, or a mention or relation with tabs between its fields")
	case id != a.doc.ID:
		return fmt.Errorf("the line is about document %.40q, but follows the title of %.40q", id, a.doc.ID)
	case section == "a":
		return a.addAbstract(text)
	case isRelation(fields):
		a.doc.Extra = append(a.doc.Extra, medspan.Record{Format: format, Type: fields[1], Values: fields[2:]})
		return nil
	}
	return a.addMention(line, fields)
}

// isRelation reports whether a line is a relation, which has a name and two or three
// more fields. A mention with damaged offsets must not pass for one.
func isRelation(fields []string) bool {
	return len(fields) <= 5 && fields[1] != "" && !strings.ContainsAny(fields[1][:1], "0123456789+-")
}

func (a *article) addAbstract(text string) error {
	if a.hasAbstract {
		return errors.New("the document already has an abstract")
	}
	a.hasAbstract = true
	if text != "" {
		a.doc.Text += "\n" + text
	}
	return nil
}

func (a *article) addMention(line textfile.Line, fields []string) error {
	if len(fields) < 5 || len(fields) > 7 {
		return fmt.Errorf("a mention has 5 to 7 fields (document, start, end, text, type, identifier, parts), not %d", len(fields))
	}
	fields = slices.Concat(fields, make([]string, 7-len(fields)))
	start, startErr := strconv.Atoi(fields[1])
	end, endErr := strconv.Atoi(fields[2])
	if startErr != nil || endErr != nil {
		return fmt.Errorf("%w: the offsets %.20q and %.20q are not whole numbers", medspan.ErrInvalidSpan, fields[1], fields[2])
	}
	entity := medspan.Entity{Label: fields[4]}
	if entity.Label == "" {
		return errors.New("the mention has no type")
	}
	entity.Links, entity.Attrs = readIdentifier(fields[5], fields[6])
	a.mentions = append(a.mentions, mention{line, entity})
	claim := offsets.Claim{Spans: []offsets.Span{{Start: start, End: end}}}
	if fields[3] != "" {
		claim.Quote = strings.Split(line.Text, "\t")[3] // untrimmed, since a space may stand for a character
	}
	a.claims = append(a.claims, claim)
	return nil
}

// finish returns no document and no error if the whole article is skipped.
func (a *article) finish(cfg *ReadConfig) (*medspan.Document, error) {
	doc := a.doc
	if err := limit.Document.Check("the text", len(doc.Text)); err != nil {
		return nil, a.title.Reject(err, cfg.Skip)
	}
	locator := offsets.NewTransliteratedLocator(doc.Text, a.claims)
	// Blank space after the title may belong to it, or come from an editor. The offsets decide.
	if title, abstract, ok := strings.Cut(doc.Text, "\n"); ok && title != strings.TrimRight(title, " \t") {
		trimmed := strings.TrimRight(title, " \t") + "\n" + abstract
		if other := offsets.NewTransliteratedLocator(trimmed, a.claims); other.FitsBetter(locator) {
			doc.Text, locator = trimmed, other
		}
	}

	var entities []medspan.Entity
	for i, m := range a.mentions {
		if spans, cause := locator.Locate(a.claims[i]); cause == nil {
			m.entity.Span = spans[0]
			entities = append(entities, m.entity)
			m.warnOfQuote(doc.Text[m.entity.Start:m.entity.End], a.claims[i].Quote, cfg.Warn)
		} else if err := m.Reject(cause, cfg.Skip); err != nil {
			return nil, err
		}
	}
	doc.Add(entities...)
	return &doc, nil
}

// The causes that Warn takes.
var (
	errRespelled = errors.New("mentions whose quoted text differs slightly from the document's were kept")
	errUnquoted  = errors.New("mentions that quote no text were kept unchecked")
)

func (m mention) warnOfQuote(text, quote string, warn func(error)) {
	switch {
	case warn == nil || offsets.SameText(text, quote):
	case quote == "":
		m.Warn(errUnquoted, warn)
	default:
		m.Warn(errRespelled, warn)
	}
}
