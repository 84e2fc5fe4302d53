package el

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/codes"
)

// TermsConfig holds the options of [ReadTerms] and [TermsOf]. Its zero value is
// the default.
type TermsConfig struct {
	// System names the terminology in every term, such as "ICD-10". By default
	// it is "UMLS", "SNOMED CT" or an OBO file's ontology, and else empty.
	System string
	// Label and Priority are given to every term.
	Label    string
	Priority int
	// Languages keeps the rows in these languages, where a file says the
	// language. Write them as "es" or "SPA". Preferred names come from the
	// first of them that has one.
	Languages []string
	// Sources keeps the rows of these UMLS vocabularies, such as "MSH".
	Sources []string
	// Format names the file's form: "table", "pipes", "obo", "umls" or "rf2".
	// By default it is recognised.
	Format string
	// Columns names a table's columns. A key is code, term, language or
	// mainterm, and its value is a heading or a number from 1. Several columns of
	// names are joined by +, as in "2+3". The key header takes "yes", "no" or
	// the header's line. The rest is found as usual. Other forms ignore Columns.
	Columns map[string]string
	// Skip makes reading lenient: a bad row goes to Skip, and reading goes on.
	Skip func(error)
	// Warn is told of columns that may hold more names, and were not read.
	Warn func(error)
}

// ReadTerms reads a terminology in one of these forms, which it tells apart:
//
//   - Lines of code||name, with | between several names: SapBERT's dictionaries
//     and queries, and MEDIC, whose list of ids stays one code.
//   - A TSV or CSV table, with a header that has the columns code and term, or
//     with the code and then the name.
//   - An OBO ontology, without its obsolete terms.
//   - UMLS's MRCONSO.RRF, without its suppressed rows.
//   - SNOMED CT's RF2 descriptions, the active ones only.
//
// A code's first term has its preferred name. The error about a bad row is a
// [*medspan.ParseError]. Where a table's columns are in doubt, it wraps
// [medspan.ErrColumns]. To combine terminologies, join their terms.
func ReadTerms(r io.Reader, cfg *TermsConfig) ([]medspan.Term, error) {
	const sample = 64 << 10
	c, text := newCollector(cfg), bufio.NewReaderSize(textio.NewReader(r), sample)
	start, _ := text.Peek(sample) // a failure comes again when the text is read
	read, err := c.reader(start)
	if err != nil {
		return nil, err
	}
	if err := read(textio.Named(text, textio.Name(r))); err != nil {
		return nil, err
	}
	terms, err := c.finish()
	if err != nil {
		return nil, &medspan.ParseError{File: textio.Name(r), Err: err}
	}
	return terms, nil
}

// reader checks the settings, and picks the reader for a file from its first bytes.
func (c *collector) reader(start []byte) (read func(io.Reader) error, err error) {
	c.schema, err = table.NewSchema(c.Columns, termColumns...)
	if err != nil {
		return nil, err
	}
	c.Format = strings.ToLower(c.Format)
	format := c.Format
	switch {
	case format == "obo", format == "" && oboStart.Match(start):
		return c.readOBO, nil
	case format == "umls", format == "" && umlsStart.Match(start):
		return c.readUMLS, nil
	case format == "pipes", format == "" && isPiped(string(start)):
		return c.readPiped, nil
	case format == "table", format == "rf2", format == "":
		return c.readTable, nil
	}
	return nil, fmt.Errorf("%q is no format of terms: the formats are table, pipes, obo, umls and rf2", c.Format)
}

// TermsOf returns a term for each mention that has a link. Of a list of ids it
// takes the first. Put these terms after a terminology's, which then gives the
// preferred names, and with a higher priority, so that usage decides ties.
func TermsOf(mentions []medspan.Mention, cfg *TermsConfig) ([]medspan.Term, error) {
	c := newCollector(cfg)
	for _, m := range mentions {
		if m.Code() == "" {
			continue
		}
		code, _, _ := strings.Cut(m.Code(), "|")
		c.system = m.Links[0].System
		if err := c.add(code, 0, m.Text); err != nil {
			err = fmt.Errorf("document %q, the mention at %d: %w", m.Document, m.Start, err)
			if c.Skip == nil {
				return nil, err
			}
			c.Skip(err)
		}
	}
	if len(c.terms) == 0 {
		return nil, errors.New("no mention has a code")
	}
	return c.terms, nil
}

// A collector checks and keeps the terms of any form.
type collector struct {
	TermsConfig
	schema *table.Schema
	// system is the one that the file implies.
	system string
	terms  []medspan.Term
	// ranks has a number for each term. A code's lowest is its preferred name.
	ranks []int

	languages map[string]int // the place in Languages of each one seen, or -1
	filtered  int
}

func newCollector(cfg *TermsConfig) *collector {
	return &collector{TermsConfig: *cmp.Or(cfg, &TermsConfig{}), languages: map[string]int{}}
}

// floatCode matches a code that a spreadsheet made a float of, but not one like ICD-9's 250.0.
var floatCode = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d{6,}\.0$`)

func checkCode(code string) error {
	switch {
	case slices.Contains(codes.IDs(code), ""):
		return errors.New("the row has no code")
	case hasSpace(code):
		return errors.New("the code has a space in it: a row is a code and then its name, unless a header names the columns code and term")
	case floatCode.MatchString(code):
		return fmt.Errorf("the code %s was turned into a number by a spreadsheet, and may have lost digits: export the column as text", code)
	}
	return nil
}

func (c *collector) add(code string, rank int, names ...string) error {
	code = strings.TrimSpace(code)
	if err := checkCode(code); err != nil {
		return err
	}
	// Clone the cells, or they would keep their whole line or block in memory.
	term, before := medspan.Term{System: cmp.Or(c.System, c.system), Code: strings.Clone(code), Label: c.Label, Priority: c.Priority}, len(c.terms)
	for _, name := range names {
		term.Name = strings.Clone(strings.TrimSpace(name))
		if term.Name != "" {
			c.terms, c.ranks = append(c.terms, term), append(c.ranks, rank)
		}
	}
	if len(c.terms) == before {
		return fmt.Errorf("the code %s has no name", code)
	}
	return nil
}

// rank returns a row's rank: by the order of Languages, and within a language the
// preferred names first. wanted is false for a language that is not listed.
func (c *collector) rank(lang string, preferred bool) (rank int, wanted bool) {
	place, seen := c.languages[lang]
	if !seen && lang != "" && len(c.Languages) > 0 {
		place = slices.IndexFunc(c.Languages, func(l string) bool { return baseLanguage(l) == baseLanguage(lang) })
		c.languages[lang] = place
	}
	if place < 0 {
		c.filtered++
	}
	rank = 2 * place
	if !preferred {
		rank++
	}
	return rank, place >= 0
}

// baseLanguage gives one spelling for es, es-MX and SPA.
func baseLanguage(code string) string {
	tag, err := language.All.Parse(strings.TrimSpace(code))
	if err != nil {
		return strings.ToLower(code)
	}
	base, _ := tag.Base()
	return base.String()
}

// finish returns the terms, with each code's preferred name swapped into its first position.
func (c *collector) finish() ([]medspan.Term, error) {
	if len(c.terms) == 0 && c.filtered > 0 {
		return nil, fmt.Errorf("none of its %d rows is in the languages %v and the sources %v", c.filtered, c.Languages, c.Sources)
	} else if len(c.terms) == 0 {
		return nil, index.ErrNoTerms
	}
	firsts := map[string]int{}
	for i, term := range c.terms {
		if first, seen := firsts[term.Code]; !seen {
			firsts[term.Code] = i
		} else if c.ranks[i] < c.ranks[first] {
			c.terms[first], c.terms[i] = term, c.terms[first]
			c.ranks[first] = c.ranks[i]
		}
	}
	return c.terms, nil
}

// eachLine calls parse for each line that is not blank, and adds the file and line to its errors.
func eachLine(r io.Reader, skip func(error), parse func(line string) error) error {
	for line, err := range textfile.Lines(r) {
		if err == nil && !line.Blank() {
			if err = parse(line.Text); err != nil {
				err = line.Reject(err, skip)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
