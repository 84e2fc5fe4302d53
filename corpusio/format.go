package corpusio

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/standoff"
)

// A Format is a way to store a corpus. The empty one means what the path says.
type Format string

// The formats are described in docs/formats.md.
const (
	// JSONL also reads a JSON list of documents, and the exports of doccano, Prodigy and spaCy.
	JSONL Format = "jsonl"
	// Brat is a folder of texts and their standoff files, or one of those texts.
	Brat     Format = "brat"
	CoNLL    Format = "conll"
	PubTator Format = "pubtator"
	// TSV is a table of mentions. CSV is written with commas, and read alike.
	// Without Texts, either is read as [Notes] if its header is that of notes.
	TSV Format = "tsv"
	CSV Format = "csv"
	// Notes is a table with a note in each row. It is only read.
	Notes Format = "notes"
	// FHIR is read from DocumentReference resources, one to a line or in a Bundle.
	// It is written as what the notes say of their patients.
	FHIR Format = "fhir"
	// BioC is written as XML and BioCJSON as JSON. Either reads both.
	BioC     Format = "bioc"
	BioCJSON Format = "bioc-json"
	// Text is only read. It is [Brat] without the annotations, or a file of any name.
	Text Format = "text"
	// LabelStudio is only read.
	LabelStudio Format = "label-studio"
	// HTML is only written.
	HTML Format = "html"
	// OMOP is the table NOTE_NLP, and Problems each patient's problem list. Both are only written.
	OMOP     Format = "omop"
	Problems Format = "problems"
)

var (
	readable = []Format{Brat, JSONL, CoNLL, PubTator, TSV, CSV, Notes, FHIR, BioC, BioCJSON, LabelStudio, Text}
	writable = []Format{JSONL, Brat, CoNLL, PubTator, TSV, CSV, BioC, BioCJSON, HTML, FHIR, OMOP, Problems}
)

// A FormatError is about a path whose format has to be named.
type FormatError struct {
	Path string
	// Likely is set for a text file whose content looks like a corpus in this format.
	Likely Format
}

// Error ends in "name the format", so that a program can add its flag.
func (e *FormatError) Error() string {
	if e.Likely != "" {
		return fmt.Sprintf("%s looks like %s, and not like a plain text: name the format", e.Path, e.Likely)
	}
	return fmt.Sprintf("%s: the extension stands for no format that serves here: name the format", e.Path)
}

// UnmarshalText takes a name in either case. The names of doccano, Prodigy and spaCy mean [JSONL].
func (f *Format) UnmarshalText(text []byte) error {
	name := Format(strings.ToLower(string(text)))
	if slices.Contains([]Format{"doccano", "prodigy", "spacy"}, name) {
		name = JSONL
	}
	if !slices.Contains(readable, name) && !slices.Contains(writable, name) {
		return fmt.Errorf("the formats are %v to read, and %v to write", readable, writable)
	}
	*f = name
	return nil
}

// DropsCustom reports whether documents that are written in the format lose their Custom keys.
// It is false of [HTML], which is never read back.
func (f Format) DropsCustom() bool { return f != JSONL && f != BioCJSON && f != HTML }

// IsTable reports whether the format holds mentions without their texts.
func (f Format) IsTable() bool { return f == TSV || f == CSV }

// Standard is the path of standard input and of standard output.
const Standard = "-"

func withoutGzip(path string) string {
	if save.IsGzip(path) {
		return path[:len(path)-len(".gz")]
	}
	return path
}

func extension(path string) string { return strings.ToLower(filepath.Ext(withoutGzip(path))) }

// stem returns a file's name without its folder and extension.
func stem(path string) string {
	name := filepath.Base(withoutGzip(path))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func isStandoff(path string) bool { return slices.Contains(standoff.Extensions, extension(path)) }

// isDocumentFile reports whether a file in a folder is read with it.
func isDocumentFile(path string) bool { return extension(path) == ".txt" || isStandoff(path) }

func formatByExtension(path string) Format {
	if isDocumentFile(path) {
		return Brat
	}
	switch extension(path) {
	case ".jsonl", ".ndjson":
		return JSONL
	case ".json":
		if extension(stem(path)) == ".bioc" {
			return BioCJSON
		}
		return JSONL
	case ".conll", ".iob", ".bio":
		return CoNLL
	case ".pubtator":
		return PubTator
	case ".tsv":
		return TSV
	case ".csv":
		return CSV
	case ".xml", ".bioc":
		return BioC
	case ".html", ".htm":
		return HTML
	}
	return ""
}

// InputFormat returns the format that a path is read in, given the one that was named or "". Reading
// may still choose another format from the content. A [JSONL] file may turn out to be FHIR, BioC or
// Label Studio's, a table to be [Notes], and standard input to be notes or FHIR.
func InputFormat(path string, named Format) (Format, error) {
	if named != "" && !slices.Contains(readable, named) {
		return "", fmt.Errorf("%s cannot be read: the formats are %v", named, readable)
	}
	if path == Standard {
		if named == "" || named == Brat {
			return Text, nil
		}
		return named, nil
	}
	info, err := os.Stat(path)
	format := formatByExtension(path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir() && named != Text:
		return Brat, nil
	case named != "":
		return named, nil
	case format == "" || format == HTML:
		return "", &FormatError{Path: path}
	default:
		return format, nil
	}
}

// OutputFormat returns the format that a path is written in, given the one that
// was named or "". A path that ends in a slash is [Brat], and one with no extension [JSONL].
func OutputFormat(path string, named Format) (Format, error) {
	format := formatByExtension(path)
	switch {
	case named != "" && !slices.Contains(writable, named):
		return "", fmt.Errorf("%s cannot be written: the formats are %v", named, writable)
	case checkExtension(path) != nil:
		return "", checkExtension(path)
	case named == TSV && format == CSV:
		return CSV, nil
	case named == BioC && extension(path) == ".json":
		return BioCJSON, nil
	case named != "":
		return named, nil
	case strings.HasSuffix(filepath.ToSlash(path), "/"):
		return Brat, nil
	case extension(path) == "":
		return JSONL, nil
	case format == "" || format == Brat:
		return "", &FormatError{Path: path}
	}
	return format, nil
}

// officeExtensions are those of formats that this package cannot write.
var officeExtensions = []string{".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".pdf"}

func checkExtension(path string) error {
	if slices.Contains(officeExtensions, extension(path)) {
		return fmt.Errorf("%s: %s files cannot be written: a spreadsheet opens .csv, and a browser .html", path, extension(path))
	}
	return nil
}
