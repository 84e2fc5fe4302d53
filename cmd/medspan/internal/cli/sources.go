package cli

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
)

// Sources reads the corpora of a tagger, which may annotate different labels.
type Sources struct {
	// Each maps a clean path to what a flag says of it.
	labels  map[string][]string
	weights map[string]float64
}

// SourcesFlags registers -annotates and -weight.
func SourcesFlags(c *Command) *Sources {
	s := &Sources{labels: map[string][]string{}, weights: map[string]float64{}}
	c.Flags.Func("annotates", "the labels that a corpus of -train or -dev annotates, as `PATH=A,B`; any other is unknown there; may repeat\n"+
		"(default: those that it has, and rare ones that it lacks by chance)", func(text string) error {
		path, list := cutPath(text)
		s.labels[path] = append(s.labels[path], SplitList(list)...)
		if len(s.labels[path]) == 0 {
			return errors.New("want PATH=A,B")
		}
		return nil
	})
	c.Flags.Func("weight", "how often an epoch reads a corpus of -train, as `PATH=X`: 2 is twice, and 0.25 another quarter each time; may repeat", func(text string) error {
		path, number := cutPath(text)
		s.weights[path], _ = strconv.ParseFloat(number, 64) // 0 if it is none
		if !(s.weights[path] > 0) {
			return errors.New("want PATH=X, with a number above 0")
		}
		return nil
	})
	return s
}

// cutPath cuts at the last equals sign, since a path may have one too.
func cutPath(text string) (path, value string) {
	i := strings.LastIndexByte(text, '=')
	if i < 0 {
		return text, ""
	}
	return filepath.Clean(text[:i]), text[i+1:]
}

// Check fails if a flag names a path that is not one of the corpora.
func (s *Sources) Check(train, dev []string) error {
	check := func(flag string, named, paths []string, of string) error {
		for _, name := range named {
			if !slices.ContainsFunc(paths, func(path string) bool { return filepath.Clean(path) == name }) {
				return console.Usagef("-%s names %s, which is not a path of %s", flag, name, of)
			}
		}
		return nil
	}
	return cmp.Or(check("annotates", slices.Sorted(maps.Keys(s.labels)), slices.Concat(train, dev), "-train or -dev"),
		check("weight", slices.Sorted(maps.Keys(s.weights)), train, "-train"))
}

// Read pools the training corpora and the dev corpora, and says which labels are unknown in which.
func (s *Sources) Read(in, devIn *Input, trainPaths, devPaths []string) (train, dev medspan.Corpus, err error) {
	sources, err := s.read(in, trainPaths)
	if err != nil {
		return nil, nil, err
	}
	devSources, err := s.read(devIn, devPaths)
	if err != nil {
		return nil, nil, err
	}
	if err := checkLabelled(sources, devSources); err != nil {
		return nil, nil, err
	}
	if sources, err = ner.GuessLabels(slices.Concat(sources, devSources)...); err != nil {
		return nil, nil, err
	}
	if train, err = ner.Pool(sources[:len(trainPaths)]...); err != nil {
		return nil, nil, err
	}
	if dev, err = ner.Pool(sources[len(trainPaths):]...); err != nil {
		return nil, nil, err
	}
	in.noteAbsentLabels(train.Labels())
	if len(in.labels) > 0 {
		train, dev = train.KeepLabels(in.labels...), dev.KeepLabels(in.labels...)
	}
	return train, dev, s.explain(sources, train.Labels(), in)
}

// checkLabelled refuses a corpus with no mention beside labelled ones. It is likelier to be
// unlabelled notes than texts with nothing to find, and would teach the tagger to find nothing.
func checkLabelled(groups ...[]ner.Source) error {
	isBare := func(s ner.Source) bool { return len(s.Labels)+len(s.Corpus.Labels()) == 0 }
	for _, sources := range groups {
		bare := slices.IndexFunc(sources, func(s ner.Source) bool { return isBare(s) && len(s.Corpus) > 0 })
		if bare >= 0 && slices.ContainsFunc(sources, func(s ner.Source) bool { return !isBare(s) }) {
			return console.Usagef("%s has no mention: if nobody has labelled it, give it as -unlabelled; if its texts truly have none, say of what with -annotates %[1]s=A,B", sources[bare].Name)
		}
	}
	return nil
}

// read leaves -labels for later, unless a corpus's labels are given. Otherwise one
// with none of those labels would pass for a corpus in which they do not occur.
func (s *Sources) read(in *Input, paths []string) (sources []ner.Source, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if _, err := in.ReadTexts(); err != nil { // once for all the paths
		return nil, err
	}
	for _, path := range paths {
		own, source := *in, ner.Source{Name: path, Labels: s.labels[filepath.Clean(path)], Weight: s.weights[filepath.Clean(path)]}
		own.labels = nil
		if source.Corpus, err = own.ReadGold(path); err != nil {
			return nil, err
		}
		if source.Labels != nil && len(in.labels) > 0 {
			source.Corpus = source.Corpus.KeepLabels(in.labels...)
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// explain also fails for a label that is given outright, and that no training corpus has.
func (s *Sources) explain(sources []ner.Source, learnt []string, in *Input) error {
	for _, source := range sources {
		for _, label := range s.labels[filepath.Clean(source.Name)] {
			if in.keeps(label) && !slices.Contains(learnt, label) {
				return console.Usagef("-annotates gives %s the label %s, and the training corpora have only %v", source.Name, label, learnt)
			}
		}
		unknown := slices.DeleteFunc(slices.Clone(learnt), func(label string) bool { return slices.Contains(source.Labels, label) })
		if len(unknown) > 0 {
			console.Notef("%s does not annotate %v, so they are unknown there and not absent (-annotates changes that)", source.Name, unknown)
		}
	}
	return nil
}
