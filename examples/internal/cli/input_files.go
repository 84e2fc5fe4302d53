package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/pubtator"
)

// formatOf returns the format to read a path in.
func (in *Input) formatOf(path string) (string, error) {
	info, err := os.Stat(path)
	switch format := formatOf(path); {
	case err != nil:
		return "", err
	case info.IsDir() && in.from != "text":
		return "brat", nil
	case in.from != "":
		return in.from, nil
	case format == "" || format == "html":
		return "", Usagef("%s: the extension does not say what it holds: name the format with -from", path)
	default:
		return format, nil
	}
}

// readPath reads one corpus, and renames its labels.
func (in *Input) readPath(path string) (medspan.Corpus, error) {
	format, err := in.formatOf(path)
	if err != nil {
		return nil, err
	}
	var corpus medspan.Corpus
	if format == "brat" || format == "text" {
		corpus, err = in.readTexts(path, format == "brat")
	} else {
		corpus, err = in.readFile(path, format)
	}
	switch {
	case err != nil:
		return nil, advise(err)
	case len(corpus) == 0:
		return nil, fmt.Errorf("%s holds no documents", path)
	case len(in.rename) > 0:
		return corpus.RenameLabels(in.rename), nil
	}
	return corpus, nil
}

// advise names the flag that mends an error.
func advise(err error) error {
	switch {
	case errors.Is(err, medspan.ErrInvalidUTF8):
		return fmt.Errorf("%w (as in -encoding latin1)", err)
	case errors.Is(err, medspan.ErrTextMismatch), errors.Is(err, medspan.ErrInvalidSpan):
		return fmt.Errorf("%w (-lenient skips such records)", err)
	}
	return err
}

func (in *Input) readFile(path, format string) (medspan.Corpus, error) {
	file, err := in.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch format {
	case "jsonl":
		return medspan.ReadJSONL(file, &medspan.JSONLConfig{Skip: in.skip()})
	case "conll":
		return conll.Read(file, &conll.ReadConfig{Strict: in.Strict, Skip: in.skip()})
	case "pubtator":
		return pubtator.Read(file, &pubtator.ReadConfig{Skip: in.skip()})
	}
	texts, err := in.Texts()
	if err != nil {
		return nil, err
	}
	if texts == nil {
		return nil, Usagef("%s: a mention TSV holds no texts: name their folder with -texts (or, for tokens and tags, use -from conll)", path)
	}
	return eval.ReadCorpus(file, texts, &eval.TSVConfig{Rules: in.Rules, Skip: in.skip()})
}

func (in *Input) readRows(path string) ([]medspan.Mention, error) {
	file, err := in.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mentions, err := eval.ReadMentions(file, &eval.TSVConfig{Rules: in.Rules, Skip: in.skip()})
	return mentions, advise(err)
}

var pubTatorStart = regexp.MustCompile(`^\s*\d+\|t\|`)

// readTexts reads a folder of texts, or one of them, and perhaps their .ann files.
func (in *Input) readTexts(path string, annotated bool) (medspan.Corpus, error) {
	texts, err := in.Texts()
	if err != nil {
		return nil, err
	}
	cfg := &brat.ReadConfig{CodesInNotes: in.noteCodes, Texts: texts, Skip: in.skip()}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return brat.ReadDir(folder{in, path, annotated}, cfg)
	}
	doc, err := in.readPair(path, annotated, cfg)
	if err == nil && in.from == "" && pubTatorStart.MatchString(doc.Text) {
		err = Usagef("%s looks like PubTator: use -from pubtator, or -from text to take it as it is", path)
	}
	return medspan.Corpus{doc}, err
}

// readPair reads one document, given the path of its text or of its .ann file.
func (in *Input) readPair(path string, annotated bool, cfg *brat.ReadConfig) (*medspan.Document, error) {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	if path == stem+".ann" {
		path = stem + ".txt"
	}
	text, err := in.open(path)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	annotations, err := in.open(stem + ".ann")
	if err == nil {
		defer annotations.Close()
	}
	switch {
	case !annotated || errors.Is(err, fs.ErrNotExist):
		return brat.Read(filepath.Base(stem), text, nil, cfg)
	case err != nil:
		return nil, err
	}
	return brat.Read(filepath.Base(stem), text, annotations, cfg)
}

// A folder shows its files in UTF-8, and its .ann files only if they are wanted.
type folder struct {
	in        *Input
	root      string
	annotated bool
}

func (f folder) Open(name string) (fs.File, error) { return f.in.open(filepath.Join(f.root, name)) }

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(filepath.Join(f.root, name))
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !f.annotated && strings.EqualFold(filepath.Ext(entry.Name()), ".ann")
	}), err
}

// open opens a file, which then reads as -encoding says.
func (in *Input) open(path string) (fs.File, error) {
	file, err := os.Open(path)
	switch {
	case err != nil:
		return nil, err
	case in.encoding == nil:
		return file, nil
	}
	return decodedFile{file, path, transform.NewReader(file, unicode.BOMOverride(in.encoding.NewDecoder()))}, nil
}

type decodedFile struct {
	fs.File
	name string
	text io.Reader
}

func (f decodedFile) Read(p []byte) (int, error) { return f.text.Read(p) }
func (f decodedFile) Name() string               { return f.name }

// ReadFiles gives read each file in turn, decoded as -encoding says, and the
// function to call for a bad record under -lenient.
func (in *Input) ReadFiles(paths []string, read func(r io.Reader, skip func(error)) error) error {
	for _, path := range paths {
		file, err := in.open(path)
		if err != nil {
			return err
		}
		err = read(file, in.skip())
		if file.Close(); err != nil {
			return advise(err)
		}
	}
	return nil
}
