package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
)

// Input reads corpora as the flags say.
type Input struct {
	// Files is shared by all the inputs and outputs of a program.
	Files *corpusio.Files
	// A program may give the config's other fields flags of its own.
	corpusio.ReadConfig

	prefix    string // of this input's flags, such as "pred-"
	textsPath string
	labels    []string
	lenient   bool

	seenLabels map[string]bool // in a stream, before -labels
}

// InputFlags registers the flags that say how to read a corpus.
func InputFlags() *Input {
	in := &Input{Files: new(corpusio.Files), seenLabels: map[string]bool{}}
	in.Rename = map[string]string{}
	flag.Func("from", "input `format`: brat, jsonl, conll, pubtator, tsv, bioc, label-studio or text (default: by the extension)", in.setFormat)
	flag.Func("texts", "`folder` of the texts that a mention TSV, or .ann files alone, refer to", in.setTexts)
	flag.Func("columns", "name the columns of a mention TSV or of CoNLL, by heading or number, as a `list` such as label=tipo,text=5", in.addColumns)
	flag.Func("rename", "rename a label, as `OLD=NEW`; may repeat", func(list string) error { return addPairs(in.Rename, list, "OLD=NEW") })
	flag.Func("labels", "keep only the labels `A,B`, after renaming", func(list string) error {
		in.labels = append(in.labels, SplitList(list)...)
		return nil
	})
	flag.StringVar(&in.Encoding, "encoding", "", "`name` of the encoding of all the input, such as latin1 (default: UTF-8, or UTF-16 with a byte order mark)")
	flag.BoolVar(&in.lenient, "lenient", false, "report bad records and go on without them")
	flag.BoolVar(&in.CodesInNotes, "note-codes", false, "read brat annotator notes as codes, as CANTEMIST has them")
	LimitsFlag()
	return in
}

// Second registers -NAME-from, -NAME-texts, -NAME-columns and -NAME-encoding, for
// an input that may differ from the first. Call the result once the flags are parsed.
func (in *Input) Second(name string) func() *Input {
	var own Input
	flag.Func(name+"-from", "`format` of -"+name+", where it differs", own.setFormat)
	flag.Func(name+"-texts", "`folder` of the texts of -"+name+", where they differ", own.setTexts)
	flag.Func(name+"-columns", "the `columns` of -"+name+", where they differ", own.addColumns)
	flag.StringVar(&own.Encoding, name+"-encoding", "", "`name` of the encoding of -"+name+", where it differs")
	return func() *Input {
		second := *in
		second.prefix, second.Format, second.Encoding = name+"-", cmp.Or(own.Format, in.Format), cmp.Or(own.Encoding, in.Encoding)
		if own.textsPath != "" {
			second.textsPath, second.Texts = own.textsPath, nil
		}
		if own.Columns != nil {
			second.Columns = own.Columns
		}
		return &second
	}
}

// Other is [Input.Second] for a corpus of other documents, which -from, -texts
// and -columns do not describe.
func (in *Input) Other(name string) func() *Input {
	base := new(Input)
	second := base.Second(name)
	return func() *Input {
		*base = *in.WithoutTexts()
		base.Format, base.Columns = "", nil
		return second()
	}
}

// Side registers -NAME-encoding and -NAME-columns, for tables that are no corpus.
// They do not follow -encoding, which would garble one in UTF-8 without an error.
// Call the result once the flags are parsed.
func (in *Input) Side(name, columnsExample string) func() *Input {
	side := &Input{Files: in.Files, prefix: name + "-"}
	flag.StringVar(&side.Encoding, name+"-encoding", "", "`name` of the encoding of -"+name+" (default: UTF-8, or UTF-16 with a byte order mark)")
	flag.Func(name+"-columns", "name the columns of -"+name+", by heading or number, as a `list` such as "+columnsExample, side.addColumns)
	return func() *Input {
		side.lenient = in.lenient
		return side
	}
}

// WithoutTexts returns the input less -texts, for a corpus of other documents.
func (in *Input) WithoutTexts() *Input {
	other := *in
	other.textsPath, other.Texts = "", nil
	return &other
}

func (in *Input) setFormat(name string) error { return in.Format.UnmarshalText([]byte(name)) }

func (in *Input) setTexts(path string) error {
	if in.textsPath != "" {
		return errors.New("it is given twice: name a folder that holds both")
	}
	in.textsPath = path
	return nil
}

func (in *Input) addColumns(list string) error {
	if in.Columns == nil {
		in.Columns = map[string]string{}
	}
	return addPairs(in.Columns, list, "ROLE=COLUMN")
}

func addPairs(pairs map[string]string, list, form string) error {
	for _, pair := range SplitList(list) {
		key, value, _ := strings.Cut(pair, "=")
		value = strings.TrimSpace(value)
		if value == "" {
			return errors.New("want " + form)
		}
		pairs[strings.TrimSpace(key)] = value
	}
	return nil
}

// SplitList returns the items of a list with commas.
func SplitList(list string) []string {
	items := strings.Split(list, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// Paths returns the given paths and that of -texts.
func (in *Input) Paths(paths ...string) []string {
	if in.textsPath == "" {
		return paths
	}
	return append(slices.Clone(paths), in.textsPath)
}

// Declare names corpora that will be read, so that the outputs can be checked
// against them. It finds one that cannot be read.
func (in *Input) Declare(paths ...string) error {
	if len(paths) == 0 {
		return Usagef("name a corpus: a folder, a file, or - for standard input")
	}
	for _, path := range paths {
		if _, err := corpusio.InputFormat(path, in.Format); err != nil {
			return in.advise(err, paths)
		}
	}
	return in.Files.AddInputs(in.Paths(paths...)...)
}

// FormatOf returns the format that a path will be read in, or "" if it cannot be read.
func (in *Input) FormatOf(path string) corpusio.Format {
	format, _ := corpusio.InputFormat(path, in.Format) // reading the path reports the cause
	return format
}

// SkipFunc is the readers' Skip function. It is nil without -lenient.
func (in *Input) SkipFunc() func(error) {
	if !in.lenient {
		return nil
	}
	return func(err error) { Notef("skipped %v", err) }
}

// config reads -texts when it is first needed.
func (in *Input) config() (cfg *corpusio.ReadConfig, err error) {
	in.Skip = in.SkipFunc()
	if in.textsPath != "" && in.Texts == nil {
		texts, err := in.Files.Texts(&in.ReadConfig, in.textsPath)
		if err != nil {
			return nil, in.advise(err, nil)
		}
		in.Texts = texts
	}
	copied := in.ReadConfig
	return &copied, nil
}

// ReadTexts returns the documents of -texts without annotations, or nil without that flag.
func (in *Input) ReadTexts() (medspan.Corpus, error) {
	_, err := in.config()
	return in.Texts, err
}

// Read reads the corpora at the paths as one, and keeps the labels of -labels.
func (in *Input) Read(paths ...string) (medspan.Corpus, error) {
	defer Tell(in.Files)
	cfg, err := in.config()
	if err != nil {
		return nil, err
	}
	corpus, err := in.Files.Read(cfg, paths...)
	if err != nil {
		return nil, in.advise(err, paths)
	}
	in.noteAbsentLabels(corpus.Labels())
	if len(in.labels) == 0 {
		return corpus, nil
	}
	return corpus.KeepLabels(in.labels...), nil
}

// Scan is [Input.Read] for one document at a time, without its annotations if bare
// is set. It goes on after a bad record, which it gives to failed unless -lenient
// excuses it. An error is the last thing yielded.
func (in *Input) Scan(paths []string, bare bool, failed func(error)) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		cfg, err := in.config()
		if err != nil {
			yield(nil, err)
			return
		}
		cfg.Bare = bare
		if cfg.Skip == nil {
			cfg.Skip = func(err error) { failed(in.advise(err, paths)) }
		}
		for doc, err := range in.Files.Scan(cfg, paths...) {
			if err == nil {
				doc = in.keep(doc)
			}
			if !yield(doc, in.advise(err, paths)) {
				return
			}
		}
	}
}

// Mentions reads the mentions at the paths. It also takes a TSV without its texts.
func (in *Input) Mentions(paths ...string) ([]medspan.Mention, error) {
	defer Tell(in.Files)
	cfg, err := in.config()
	if err != nil {
		return nil, err
	}
	mentions, err := in.Files.Mentions(cfg, paths...)
	if err != nil {
		return nil, in.advise(err, paths)
	}
	labels := map[string]bool{}
	for _, m := range mentions {
		labels[m.Label] = true
	}
	in.noteAbsentLabels(slices.Sorted(maps.Keys(labels)))
	return slices.DeleteFunc(mentions, func(m medspan.Mention) bool { return !in.keeps(m.Label) }), nil
}

// MentionsAndTexts is [Input.Mentions] with the documents too. A TSV without
// its texts has none. A document without an ID is known by its place.
func (in *Input) MentionsAndTexts(path string) ([]medspan.Mention, medspan.Corpus, error) {
	if in.FormatOf(path).IsTable() && in.textsPath == "" {
		mentions, err := in.Mentions(path)
		return mentions, nil, err
	}
	corpus, err := in.Read(path)
	// Mentions know their documents by ID alone.
	seen := map[string]bool{}
	for i, doc := range corpus {
		doc.ID = cmp.Or(doc.ID, fmt.Sprint("#", i+1))
		if seen[doc.ID] {
			return nil, nil, fmt.Errorf("%s: two documents have the ID %q: give each its own, or join them with convert -merge", path, doc.ID)
		}
		seen[doc.ID] = true
	}
	return corpus.Mentions(), corpus, err
}

// ReadFiles gives read each file in turn, and the function to call for a bad record under -lenient.
func (in *Input) ReadFiles(paths []string, read func(r io.Reader, skip func(error)) error) error {
	var skip func(error)
	if in.lenient {
		skip = func(err error) {
			in.Files.Skip()
			in.SkipFunc()(err)
		}
	}
	for _, path := range paths {
		file, err := in.Files.Open(path, in.Encoding)
		if err != nil {
			return err
		}
		err = read(file, skip)
		file.Close()
		if err != nil {
			return in.advise(err, paths)
		}
	}
	return nil
}
