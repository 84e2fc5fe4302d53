// Package linking holds the flags that name a terminology and make a linker.
// It stands apart from cli, whose users need not link the engine.
package linking

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/examples/internal/cli"
)

// Terms reads terminologies as the flags say.
type Terms struct {
	in                 *cli.Input
	tables, corpora    func() *cli.Input
	files, linked, dev cli.Strings
	config             el.TermsConfig
	systems            map[string]string // by path; that of "." is for the other files
}

// TermsFlags registers the flags that name a terminology and validation mentions.
func TermsFlags(in *cli.Input) *Terms {
	t := &Terms{in: in, corpora: in.Other("train"), systems: map[string]string{}}
	t.tables = TableFlags(in, &t.config)
	flag.Var(&t.files, "terms", "a terminology `file`, or LABEL=FILE for one label's entities: code||name lines, a table of code and term,\n"+
		"OBO, MRCONSO.RRF or RF2 descriptions; may repeat, the first with the highest priority")
	flag.Var(&t.linked, "train", "`path` of a corpus whose linked mentions join the terminology, with priority over it; may repeat")
	flag.Var(&t.dev, "dev", "a `file` of validation mentions, as code||mention lines or a mention TSV; may repeat")
	flag.Func("system", "`name` of the code system, such as ICD-10, or FILE=NAME for one file's; may repeat", func(value string) error {
		at := strings.LastIndex(value, "=")
		t.systems[filepath.Clean(value[:max(at, 0)])] = value[at+1:]
		return nil
	})
	list := func(items *[]string) func(string) error {
		return func(value string) error { *items = append(*items, cli.SplitList(value)...); return nil }
	}
	flag.Func("languages", "keep the terms in the languages `es,en`, where a file says the language", list(&t.config.Languages))
	flag.Func("sources", "keep the UMLS vocabularies `MSH,SNOMEDCT_US`", list(&t.config.Sources))
	return t
}

// TableFlags registers the flags that say how to read the files of -terms. Call
// the result once they are parsed.
func TableFlags(in *cli.Input, cfg *el.TermsConfig) func() *cli.Input {
	flag.StringVar(&cfg.Format, "terms-format", "", "`format` of -terms: table, pipes, obo, umls or rf2 (default: by the content)")
	cfg.Warn = func(err error) { cli.Notef("%v (with -terms-columns)", err) }
	return in.Side("terms", "code=icd10,term=name")
}

// Named reports whether the flags name any terminology.
func (t *Terms) Named() bool { return len(t.files)+len(t.linked) > 0 }

func (t *Terms) paths(more ...string) []string {
	paths := slices.Clone(t.linked)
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

// NoteUnusedLabels catches a slip in LABEL=FILE, given the labels of the mentions.
func (t *Terms) NoteUnusedLabels(labels []string) {
	for _, file := range t.files {
		if label, path := SplitLabel(file); label != "" && !slices.Contains(labels, label) {
			cli.Notef("no mention has the label %s, so %s was not used", label, path)
		}
	}
}

func (t *Terms) systemOf(path string) string {
	return cmp.Or(t.systems[filepath.Clean(path)], t.systems["."])
}

// SplitLabel takes apart LABEL=FILE, unless a file has that very name.
func SplitLabel(file string) (label, path string) {
	if _, err := os.Stat(file); err != nil && strings.Contains(file, "=") {
		label, path, _ = strings.Cut(file, "=")
		return label, path
	}
	return "", file
}

// Read returns the terms of -terms, and then those of -train.
func (t *Terms) Read() ([]medspan.Term, error) { return t.readAfter(nil) }

// readAfter reads as if the files came after those that gave some earlier terms.
func (t *Terms) readAfter(earlier []medspan.Term) (terms []medspan.Term, err error) {
	for path := range t.systems {
		if path != "." && !slices.ContainsFunc(t.paths(), func(other string) bool { return filepath.Clean(other) == path }) {
			return nil, cli.Usagef("-system names the file %s, and -terms, -train and -dev do not", path)
		}
	}
	cfg := t.config
	for _, term := range earlier {
		cfg.Priority = min(cfg.Priority, term.Priority-1)
	}
	cfg.Columns = t.tables().Columns
	for _, file := range t.files {
		more, err := t.read(cfg, file)
		cfg.Priority--
		if err != nil {
			return nil, err
		}
		terms = append(terms, more...)
	}
	if len(t.linked) == 0 {
		return terms, nil
	}
	hasLabel := func(term medspan.Term) bool { return term.Label != "" }
	more, err := t.readLinked(slices.ContainsFunc(earlier, hasLabel) || slices.ContainsFunc(terms, hasLabel))
	if err != nil {
		return nil, fmt.Errorf("-train: %w", err)
	}
	return append(terms, more...), nil
}

// readLinked keeps each mention for its own label if the terminologies are so kept.
func (t *Terms) readLinked(byLabel bool) (terms []medspan.Term, err error) {
	system := t.systemOf(t.linked[0])
	if slices.ContainsFunc(t.linked, func(path string) bool { return t.systemOf(path) != system }) {
		return nil, cli.Usagef("its corpora are read as one, so -system must give them one name")
	}
	mentions, err := t.corpora().Mentions(t.linked...)
	if err != nil {
		return nil, err
	}
	groups, labels := map[string][]medspan.Mention{}, []string{}
	for _, m := range mentions {
		if !byLabel {
			m.Label = ""
		}
		if m.Code() != "" {
			if groups[m.Label] == nil {
				labels = append(labels, m.Label)
			}
			groups[m.Label] = append(groups[m.Label], m)
		}
	}
	if len(labels) == 0 {
		return nil, cli.Usagef("no mention has a code (-note-codes reads them from brat notes)")
	}
	for _, label := range labels {
		more, err := el.TermsOf(groups[label], &el.TermsConfig{System: system, Label: label, Priority: 1, Skip: t.in.SkipFunc()})
		if err != nil {
			return nil, fmt.Errorf("%w (-lenient skips such mentions)", err)
		}
		terms = append(terms, more...)
	}
	return terms, nil
}

// Dev returns the mentions of -dev.
func (t *Terms) Dev() ([]medspan.Term, error) { return t.ReadMore(t.dev...) }

// ReadMore returns the terms of files that another flag names.
func (t *Terms) ReadMore(paths ...string) ([]medspan.Term, error) {
	cfg := t.config
	cfg.Format = "" // it is that of -terms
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
