package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/pipeline"
)

// finderFlags say what finds the entities: taggers, the matcher, or both.
type finderFlags struct {
	models                         console.Strings
	match, perLabel, cutter, adder bool
	quorum                         int
	matching                       ner.MatcherConfig

	taggers []*ner.Tagger
}

func (f *finderFlags) register(c *Command) {
	c.Flags.Var(&f.models, "model", "the `tagger`: a folder or a Hugging Face id; may repeat, and where entities overlap the first wins")
	c.Flags.BoolVar(&f.match, "match", false, "find the names of -terms or -linker in the text, with no tagger or beside one")

	defer c.Section(combiningSection)()
	c.Flags.BoolVar(&f.matching.Outermost, "outermost", false, "with -match, leave out the concepts that lie inside another's name")
	c.Flags.BoolVar(&f.perLabel, "per-label", false, "let entities of different labels overlap, whichever -model or -match found them")
	c.Flags.IntVar(&f.quorum, "vote", 0, "keep only the entities on whose span and label this `number` of the taggers agree")
	c.Flags.BoolVar(&f.cutter, "cutter", false, "drop each of a tagger's entities whose text is not one of the terms")
	c.Flags.BoolVar(&f.adder, "adder", false, "add each exact name of the terms that overlaps none of a tagger's entities")
}

// check refuses the flags that would do nothing. hasTerms says that there are terms or a linker.
func (f *finderFlags) check(hasTerms bool) error {
	models := len(f.models)
	switch {
	case f.match && !hasTerms:
		return console.Usagef("-match needs the names to find: give -terms or -linker")
	case f.matching.Outermost && !f.match:
		return console.Usagef("-outermost is for the matcher, and needs -match")
	case (f.cutter || f.adder) && (models == 0 || !hasTerms):
		return console.Usagef("-cutter and -adder correct a tagger by a list: give -model, and -terms or -linker")
	case f.quorum != 0 && models < 2:
		return console.Usagef("-vote needs several taggers: give -model for each")
	case f.quorum < 0 || f.quorum > models:
		return console.Usagef("-vote is %d, and must be from 1 to the %d taggers", f.quorum, models)
	case f.perLabel && (models == 0 || !f.match && (models == 1 || f.quorum > 0)):
		return console.Usagef("-per-label is for fusion, and needs several -model without -vote, or -model and -match")
	}
	return nil
}

func (f *finderFlags) addTo(id *pipeline.Identity) {
	for i, name := range f.models {
		role := "tagger"
		if i > 0 {
			role = fmt.Sprint("tagger ", i+1)
		}
		id.AddModel(role, name)
	}
}

// load opens the taggers. The caller calls close even after an error.
func (f *finderFlags) load(ctx context.Context, cfg *ner.Config) error {
	for _, name := range f.models {
		tagger, err := ner.Load(ctx, name, cfg)
		if err != nil {
			return err
		}
		f.taggers = append(f.taggers, tagger)
	}
	return nil
}

func (f *finderFlags) close() {
	for _, tagger := range f.taggers {
		tagger.Close()
	}
}

func (f *finderFlags) labels() (labels []string) {
	for _, tagger := range f.taggers {
		labels = append(labels, tagger.Labels()...)
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// stages returns what finds the entities and links them.
func (f *finderFlags) stages(linker *el.Linker, language *languageFlags) (medspan.Pipeline, error) {
	corrections, err := f.corrections(linker, language)
	if err != nil {
		return nil, err
	}
	tagging := slices.Concat(f.tagging(), corrections, medspan.Pipeline{linker})
	if !f.match {
		return tagging, nil
	}
	labels := f.labels()
	if len(labels) == 1 {
		f.matching.Label = labels[0]
	}
	matcher, err := ner.MatcherOf(linker, &f.matching)
	if len(f.taggers) == 0 {
		return medspan.Pipeline{matcher}, err
	}
	return medspan.Pipeline{ner.Fusion{Ranked: []medspan.Annotator{tagging, matcher}, PerLabel: f.perLabel}}, err
}

func (f *finderFlags) tagging() medspan.Pipeline {
	var taggers []medspan.Annotator
	for _, tagger := range f.taggers {
		taggers = append(taggers, tagger)
	}
	switch {
	case len(taggers) < 2:
		return taggers
	case f.quorum > 0:
		return medspan.Pipeline{ner.Vote{Voters: taggers, Quorum: f.quorum}}
	}
	return medspan.Pipeline{ner.Fusion{Ranked: taggers, PerLabel: f.perLabel}}
}

// corrections returns the Cutter and the Adder of each label that has terms.
func (f *finderFlags) corrections(linker *el.Linker, language *languageFlags) (stages medspan.Pipeline, err error) {
	if !f.cutter && !f.adder {
		return nil, nil
	}
	terms, err := linker.Terms()
	if err != nil {
		return nil, err
	}
	labels := f.labels()
	if len(labels) > 1 { // terms with no label could then be any's
		terms = slices.DeleteFunc(terms, func(t medspan.Term) bool { return t.Label == "" })
	}
	var adders medspan.Pipeline
	for _, label := range labels {
		if !slices.ContainsFunc(terms, func(t medspan.Term) bool { return t.Label == label || t.Label == "" }) {
			continue
		}
		g, err := ner.NewGazetteer(label, terms, &ner.GazetteerConfig{IgnoreCase: true, LanguageData: language.data()})
		if err != nil {
			return nil, err
		}
		if f.cutter {
			stages = append(stages, g.Cutter())
		}
		if f.adder {
			adders = append(adders, g.Adder())
		}
	}
	if len(stages)+len(adders) == 0 {
		return nil, console.Usagef("-cutter and -adder need the terms of one of the labels %v: give them as -terms LABEL=FILE", labels)
	}
	return append(stages, adders...), nil
}
