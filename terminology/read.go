package terminology

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/files/textio"
)

// Config holds the options of [Read] and [ReadFS]. Its zero value is the default.
type Config struct {
	// System names the terminology in every term, such as "ICD-10". By default
	// it is the one that the file implies, or else empty.
	System string
	// Version names its release. By default it is the one that the file gives.
	Version string
	// Label and Priority are given to every term.
	Label    string
	Priority int
	// Languages keeps the rows in these languages, where a file says the
	// language. Write them as "es" or "SPA". Preferred names come from the
	// first of them that has one.
	Languages []string
	// Language is the language of the notes. If Languages is empty, all rows are kept, and preferred names
	// are in this language where possible. UMLS and SNOMED CT fall back on English.
	Language string
	// Sources keeps the rows that UMLS or OMOP took from these terminologies, such as "MSH".
	Sources []string
	// Format names the file's form: "table", "pipes", "obo", "umls", "rf2", "icd10cm",
	// "cms", "babelon", "omop" or "fhir". By default it is recognised.
	Format string
	// Columns names a table's columns. A key is code, term, language, mainterm, parent, tree or
	// system, and its value is a heading or a number from 1. Several columns of names are joined
	// by +, as in "2+3". The key header takes "yes", "no" or the header's line. Columns that are
	// not named are detected. Forms other than tables ignore Columns.
	Columns map[string]string
	// Sample keeps only a part of MRCONSO.RRF, to train on. Other forms ignore it.
	Sample *Sample
	// Skip makes reading lenient: a bad row goes to Skip, and reading goes on.
	Skip func(error)
	// Warn is told of columns that may hold more names, and were not read, and
	// of names that have lost letters.
	Warn func(error)
}

// Read reads a terminology in one of these forms, which it tells apart:
//
//   - A TSV or CSV table, with a header that has the columns code and term, or
//     with the code and then the name.
//   - Lines of code||name, with | between several names.
//   - An OBO ontology, and its translations as Babelon tables.
//   - ICD-10-CM's tabular XML, and CMS's lists of codes in fixed columns.
//   - A FHIR CodeSystem in JSON.
//   - OMOP's CONCEPT and CONCEPT_SYNONYM tables.
//   - UMLS's MRCONSO.RRF.
//   - SNOMED CT's RF2 descriptions. [ReadFS] reads the rest of a release too.
//
// r is not compressed: for a .gz file, give a [compress/gzip.Reader].
// A code's first term has its preferred name. The error about a bad row is a
// [*medspan.ParseError]. Where a table's columns are in doubt, it wraps [medspan.ErrColumns].
func Read(r io.Reader, cfg *Config) (*Terminology, error) {
	const sample = 64 << 10
	c, text := newCollector(cfg), bufio.NewReaderSize(textio.NewReader(r), sample)
	start, _ := text.Peek(sample) // a failure comes again when the text is read
	read, err := c.reader(string(start))
	if err != nil {
		return nil, err
	}
	if err := read(textio.Named(text, textio.Name(r))); err != nil {
		return nil, err
	}
	return c.finish(textio.Name(r))
}

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

// reader checks the settings, and picks the reader for a file from its first bytes.
func (c *collector) reader(start string) (read func(io.Reader) error, err error) {
	c.schema, err = table.NewSchema(c.Columns, termColumns...)
	if err != nil {
		return nil, err
	}
	c.Format = strings.ToLower(c.Format)
	headings := headingsIn(start)
	if len(c.Columns) > 0 { // the user's columns say how to read it
		headings = nil
	}
	switch format := c.Format; {
	case format == "icd10cm", format == "" && xmlStart.MatchString(start):
		return c.readTabular, nil
	case format == "fhir", format == "" && jsonStart.MatchString(start):
		return c.readFHIR, nil
	case format == "obo", format == "" && oboStart.MatchString(start):
		return c.readOBO, nil
	case format == "umls", format == "" && umlsStart.MatchString(start):
		return c.readUMLS, nil
	case format == "babelon", format == "" && headings.has("subject_id", "translation_value"):
		return c.readBabelon, nil
	case (format == "omop" || format == "") && headingsIn(start).has("concept_id", "concept_synonym_name"):
		return c.readOMOPSynonyms, nil
	case format == "omop", format == "" && headings.has("concept_id", "concept_name", "vocabulary_id", "concept_code"):
		return c.readOMOP, nil
	case format == "cms", format == "" && isCMS(start):
		return c.readCMS, nil
	case format == "pipes", format == "" && isPiped(start):
		return c.readPiped, nil
	case format == "table", format == "rf2", format == "":
		if headings.has("subcat", "classif", "descricao") { // DATASUS's CID-10
			c.schema, err = table.NewSchema(map[string]string{"code": "subcat"}, termColumns...)
		} else if headings.has("cat", "classif", "descricao") {
			c.schema, err = table.NewSchema(map[string]string{"code": "cat"}, termColumns...)
		}
		return c.readTable, err
	}
	return nil, fmt.Errorf("%q is no format of terms: the formats are table, pipes, obo, umls, rf2, icd10cm, cms, babelon, omop and fhir", c.Format)
}

// headings are the folded cells of each line that could be a header.
type headings [][]string

func headingsIn(start string) (lines headings) {
	const mostTitleLines = 30
	for line := range strings.FieldsFuncSeq(start, isLineBreak) {
		cells := strings.FieldsFunc(line, func(r rune) bool { return r == '\t' || r == ',' || r == ';' })
		for i := range cells {
			cells[i] = table.Fold(cells[i])
		}
		lines = append(lines, cells)
		if len(lines) > mostTitleLines {
			break
		}
	}
	return lines
}

func (h headings) has(names ...string) bool {
	return slices.ContainsFunc(h, func(cells []string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(cells, table.Fold(name)) })
	})
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

// ReadFS reads a release of several files: SNOMED CT's RF2, or OMOP's vocabularies
// as Athena gives them. name is their folder in fsys, such as ".". It may also be one file
// of RF2 descriptions, which is read with the concepts and relationships beside it.
// A [archive/zip.Reader] serves as fsys, so a download need not be unpacked.
func ReadFS(fsys fs.FS, name string, cfg *Config) (*Terminology, error) {
	paths, err := filesOf(fsys, name)
	if err != nil {
		return nil, err
	}
	c := newCollector(cfg)
	release := folder{fsys, paths}
	switch {
	case len(release.matching(rf2Descriptions)) > 0:
		err = c.readRF2Release(release)
	case len(release.matching(omopConcepts)) > 0:
		err = c.readAthena(release)
	default:
		err = errors.New("there is no release of SNOMED CT (sct2_Description…) or of OMOP (CONCEPT.csv) in it: name a terminology's file")
	}
	if err != nil {
		return nil, err
	}
	return c.finish("")
}

// filesOf returns the files in a folder, or a file with those beside it that are no other descriptions.
func filesOf(fsys fs.FS, name string) (paths []string, err error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		entries, err := fs.ReadDir(fsys, path.Dir(name))
		for _, entry := range entries {
			if rf2Concepts.MatchString(entry.Name()) || rf2Relationships.MatchString(entry.Name()) {
				paths = append(paths, path.Join(path.Dir(name), entry.Name()))
			}
		}
		return append(paths, name), err
	}
	err = fs.WalkDir(fsys, name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	return paths, err
}

// A folder is the files of a release.
type folder struct {
	fsys  fs.FS
	paths []string
}

func (f folder) matching(name *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(f.paths), func(p string) bool { return !name.MatchString(path.Base(p)) })
}

// read gives each of the files to read.
func (f folder) read(paths []string, read func(io.Reader) error) error {
	for _, name := range paths {
		file, err := f.fsys.Open(name)
		if err != nil {
			return &medspan.ParseError{File: name, Err: err}
		}
		err = read(textio.Named(file, name))
		if err := cmp.Or(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}
