package main

import (
	"cmp"
	"flag"
	"slices"
	"strings"

	"github.com/medspan/medspan/augment"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/engine"
	"github.com/medspan/medspan/examples/internal/linking"
	"github.com/medspan/medspan/transformer"
)

type options struct {
	in                 *cli.Input
	tables             func() *cli.Input
	termsConfig        el.TermsConfig
	out                *cli.Output
	recipe             *augment.Recipe
	paths, termLabels  []string
	vectors, terms     cli.Strings
	method, encoder    string
	pooling            transformer.Pooling
	replacements, plot string
	runs               *engine.Options
	limit              int
}

// ownFlags lists the flags of each method that another would ignore.
var ownFlags = map[string]string{
	"synonyms":    "vectors first-words threshold neighbors factor function-words replacements plot to",
	"names":       "vectors first-words threshold neighbors factor function-words replacements",
	"context":     "encoder pooling device tf32 int8 batch-tokens terms terms-per-mention rare-below replacements plot to",
	"frequencies": "plot",
}

func parseOptions() (*options, error) {
	o := &options{in: cli.InputFlags(), recipe: augment.DefaultRecipe()}
	o.out, o.tables = cli.OutputFlags(o.in), linking.TableFlags(o.in, &o.termsConfig)
	flag.StringVar(&o.method, "method", "", "the `method`: synonyms, context, names or frequencies")
	flag.Var(&o.vectors, "vectors", "a `file` of word vectors; with several, their neighbours are combined")
	flag.IntVar(&o.limit, "first-words", 0, "read only the first `n` words of -vectors (default: all)")
	flag.Float64Var(&o.recipe.Threshold, "threshold", o.recipe.Threshold, "the `cosine` above which a neighbour is a synonym")
	flag.IntVar(&o.recipe.Neighbors, "neighbors", o.recipe.Neighbors, "the most synonyms of a word")
	flag.IntVar(&o.recipe.Factor, "factor", o.recipe.Factor, "the most copies of a sentence, or words tried in a name")
	flag.Uint64Var(&o.recipe.Seed, "seed", o.recipe.Seed, "seed of the draws of words")
	flag.StringVar(&o.encoder, "encoder", "", "the `encoder` that compares sentences with the terms: a folder or a Hugging Face id")
	linking.PoolingFlag(&o.pooling)
	o.runs = engine.Flags()
	flag.Func("terms", "a gazetteer `file`, or LABEL=FILE for one label's mentions; may repeat (default: the corpus's mentions)", o.addTermsFile)
	flag.IntVar(&o.recipe.Terms, "terms-per-mention", o.recipe.Terms, "terms tried in a mention's place, each in its own copy")
	flag.IntVar(&o.recipe.RareBelow, "rare-below", 0, "a mention is rare below this `count` (default: by the knee)")
	languages := flag.String("languages", "", "use the word lists of these `languages`, of en, es, fr, it and pt (default: all)")
	function := flag.String("function-words", "", "a `file` of function words, in place of the built-in list")
	protected := flag.String("protected-words", "", "a `file` of negations, numbers and sides, in place of the built-in list")
	flag.BoolVar(&o.recipe.AsPublished, "as-published", false, "do as the papers do: protect no word, take any neighbour, and ignore capitalisation")
	flag.StringVar(&o.replacements, "replacements", "", "also write what was replaced to this TSV `file`")
	flag.StringVar(&o.plot, "plot", "", "also plot the mentions' frequencies in this HTML `file`")
	o.paths = cli.Parse(usage)
	o.method, o.recipe.Progress = strings.ToLower(o.method), cli.Progress()

	if err := o.checkMethod(); err != nil {
		return nil, err
	}
	var err error
	o.recipe.Words, err = augment.WordsOf(cli.SplitList(strings.ToLower(*languages))...)
	if err = cmp.Or(err, o.recipe.Validate()); err != nil {
		return nil, cli.Usagef("%v", err)
	}
	if err := o.checkFiles(*function, *protected); err != nil {
		return nil, err
	}
	return o, cmp.Or(o.readWords(*function, &o.recipe.Words.Function), o.readWords(*protected, &o.recipe.Words.Protected))
}

func (o *options) addTermsFile(value string) error {
	label, path := linking.SplitLabel(value)
	o.termLabels, o.terms = append(o.termLabels, label), append(o.terms, path)
	return nil
}

func (o *options) checkMethod() (err error) {
	takes := func(method, name string) bool { return slices.Contains(strings.Fields(ownFlags[method]), name) }
	switch {
	case ownFlags[o.method] == "":
		return cli.Usagef("-method is synonyms, context, names or frequencies, not %q", o.method)
	case len(o.paths) == 0:
		return cli.Usagef("name a corpus, or for names a terminology")
	case takes(o.method, "vectors") && len(o.vectors) == 0:
		return cli.Usagef("-method %s needs -vectors", o.method)
	case takes(o.method, "encoder") && o.encoder == "":
		return cli.Usagef("-method %s needs -encoder", o.method)
	}
	flag.Visit(func(f *flag.Flag) {
		for method := range ownFlags {
			if takes(method, f.Name) && !takes(o.method, f.Name) {
				err = cli.Usagef("-%s does not apply to -method %s", f.Name, o.method)
			}
		}
	})
	return err
}

// checkFiles stops, before the slow work, a run whose files would replace an input or each other.
func (o *options) checkFiles(wordLists ...string) error {
	files := o.in.Files
	if err := cmp.Or(files.AddInputs(o.in.Paths(slices.Concat(o.paths, o.vectors, o.terms, wordLists)...)...), files.AddModels(o.encoder)); err != nil {
		return err
	}
	tables := []string{o.replacements}
	if o.method == "frequencies" {
		tables = append(tables, o.out.Path())
	}
	for _, path := range tables {
		if _, err := cli.TableHasCommas(path); err != nil {
			return err
		}
	}
	// Only the methods that write the corpus again can take its place.
	own := o.in.Paths(o.paths...)
	if o.method == "names" || o.method == "frequencies" {
		o.out.Plain, own = true, nil
	}
	return o.out.Check(own, corpusio.Output{Path: o.replacements}, corpusio.Output{Path: o.plot})
}

func (o *options) readWords(path string, list *[]string) error {
	if path == "" {
		return nil
	}
	file, err := o.in.Files.Open(path, "")
	if err != nil {
		return err
	}
	defer file.Close()
	*list, err = augment.ReadWords(file)
	return err
}
