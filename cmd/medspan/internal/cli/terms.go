package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/console"
)

// Terms reads terminologies as the flags say.
type Terms struct {
	in                     *Input
	tables, corpora        func() *Input
	files, trainPaths, dev console.Strings
	config                 el.TermsConfig
	systems                map[string]string // by path; that of "." is for the other files
}

// TermsFlags registers the flags that name a terminology and validation mentions.
func TermsFlags(c *Command, in *Input) *Terms {
	t := &Terms{in: in, corpora: in.separateInput(c, "train"), systems: map[string]string{}}
	t.tables = TableFlags(c, in, &t.config)
	c.Flags.Var(&t.files, "terms", "a terminology `file`, or LABEL=FILE for one label's entities: code||name lines, a table of code and term,\n"+
		"OBO, MRCONSO.RRF or RF2 descriptions; may repeat, the first with the highest priority")
	c.Flags.Var(&t.trainPaths, "train", "`path` of a corpus whose linked mentions join the terminology, with priority over it; may repeat")
	c.Flags.Var(&t.dev, "dev", "a `file` of validation mentions, as code||mention lines or a mention TSV; may repeat")
	defer c.Section(termsSection)()
	c.Flags.Func("system", "`name` of the code system, such as ICD-10, or FILE=NAME for one file's; may repeat", func(value string) error {
		at := strings.LastIndex(value, "=")
		t.systems[filepath.Clean(value[:max(at, 0)])] = value[at+1:]
		return nil
	})
	list := func(items *[]string) func(string) error {
		return func(value string) error { *items = append(*items, SplitList(value)...); return nil }
	}
	c.Flags.Func("languages", "keep the terms in the languages `es,en`, where a file says the language", list(&t.config.Languages))
	c.Flags.Func("sources", "keep the UMLS vocabularies `MSH,SNOMEDCT_US`", list(&t.config.Sources))
	return t
}

// TableFlags registers the flags that say how to read the files of -terms. Call
// the result once they are parsed.
func TableFlags(c *Command, in *Input, cfg *el.TermsConfig) func() *Input {
	defer c.Section(termsSection)()
	c.Flags.StringVar(&cfg.Format, "terms-format", "", "`format` of -terms: table, pipes, obo, umls or rf2 (default: by the content)")
	cfg.Warn = func(err error) { console.Notef("%v (with -terms-columns)", err) }
	return in.tableInput(c, "terms", "code=icd10,term=name")
}

// Named reports whether the flags name any terminology.
func (t *Terms) Named() bool { return len(t.files)+len(t.trainPaths) > 0 }

func (t *Terms) paths(more ...string) []string {
	paths := slices.Clone(t.trainPaths)
	for _, file := range slices.Concat(t.files, t.dev, more) {
		_, path := SplitLabel(file)
		paths = append(paths, path)
	}
	return paths
}

// Declare names the files that will be read, so that the outputs can be checked against
// them. more are those that [Terms.ReadMore] will be given.
func (t *Terms) Declare(more ...string) error {
	return t.in.Files.AddInputs(t.corpora().Paths(t.paths(more...)...)...)
}

// NoteUnusedLabels warns of a LABEL=FILE whose label no mention has, which may be a typo.
func (t *Terms) NoteUnusedLabels(labels []string) {
	for _, file := range t.files {
		if label, path := SplitLabel(file); label != "" && !slices.Contains(labels, label) {
			console.Notef("no mention has the label %s, so %s was not used", label, path)
		}
	}
}

func (t *Terms) systemOf(path string) string {
	return cmp.Or(t.systems[filepath.Clean(path)], t.systems["."])
}

// SplitLabel splits LABEL=FILE, unless a file has exactly that name.
func SplitLabel(file string) (label, path string) {
	if _, err := os.Stat(file); err != nil && strings.Contains(file, "=") {
		label, path, _ = strings.Cut(file, "=")
		return label, path
	}
	return "", file
}

// Read returns the terms of -terms, and then those of -train.
func (t *Terms) Read() ([]medspan.Term, error) { return t.readAfter(nil) }

// readAfter is [Terms.Read] for files whose priorities continue after those of earlier terms.
func (t *Terms) readAfter(earlier []medspan.Term) (terms []medspan.Term, err error) {
	for path := range t.systems {
		if path != "." && !slices.ContainsFunc(t.paths(), func(other string) bool { return filepath.Clean(other) == path }) {
			return nil, console.Usagef("-system names the file %s, and -terms, -train and -dev do not", path)
		}
	}
	sources, cfg := el.Sources{Earlier: earlier, Skip: t.in.skipFunc()}, t.config
	cfg.Columns = t.tables().Columns
	for _, file := range t.files {
		terminology, err := t.read(cfg, file)
		if err != nil {
			return nil, err
		}
		sources.Terminologies = append(sources.Terminologies, terminology)
	}
	if len(t.trainPaths) > 0 {
		if sources.Mentions, sources.System, err = t.readTrain(); err != nil {
			return nil, fmt.Errorf("-train: %w", err)
		}
	}
	if terms, err = sources.Terms(); err != nil {
		return nil, fmt.Errorf("-train: %w (-lenient skips such mentions)", err)
	}
	return terms, nil
}

func (t *Terms) readTrain() (mentions []medspan.Mention, system string, err error) {
	system = t.systemOf(t.trainPaths[0])
	if slices.ContainsFunc(t.trainPaths, func(path string) bool { return t.systemOf(path) != system }) {
		return nil, "", console.Usagef("its corpora are read as one, so -system must give them one name")
	}
	mentions, err = t.corpora().Mentions(t.trainPaths...)
	if err == nil && !slices.ContainsFunc(mentions, func(m medspan.Mention) bool { return m.Code() != "" }) {
		err = console.Usagef("no mention has a code (-note-codes reads them from brat notes)")
	}
	return mentions, system, err
}

// Dev returns the mentions of -dev.
func (t *Terms) Dev() ([]medspan.Term, error) { return t.ReadMore(t.dev...) }

// ReadMore returns the terms of files that another flag names.
func (t *Terms) ReadMore(paths ...string) ([]medspan.Term, error) {
	cfg := t.config
	cfg.Format = "" // -terms-format describes only the files of -terms
	return t.read(cfg, paths...)
}

func (t *Terms) read(cfg el.TermsConfig, paths ...string) (terms []medspan.Term, err error) {
	for _, path := range paths {
		cfg.Label, path = SplitLabel(path)
		cfg.System = t.systemOf(path)
		err := t.tables().ReadFiles([]string{path}, func(r io.Reader, skip func(error)) error {
			cfg.Skip = skip
			more, err := el.ReadTerms(r, &cfg)
			terms = append(terms, more...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return terms, nil
}

// ReadPairs returns the pairs of files that another flag names.
func (t *Terms) ReadPairs(paths ...string) (pairs []el.Pair, err error) {
	err = t.tables().ReadFiles(paths, func(r io.Reader, skip func(error)) error {
		more, err := el.ReadPairs(r, &el.PairsConfig{Skip: skip})
		pairs = append(pairs, more...)
		return err
	})
	return pairs, err
}
