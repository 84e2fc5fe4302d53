package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/pipeline"
)

// Pipeline makes a sectionizer and, as the flags say, a tagger, the rules of assertion and a linker.
type Pipeline struct {
	*Linker
	tagger     string
	reading    ner.Config // the tagger's settings that are not the engine's
	engine     *Engine
	assertion  assertionFlags
	classifier classifierFlags
}

// PipelineFlags registers -model and its settings, [LinkerFlags] and [EngineFlags].
func PipelineFlags(c *Command, in *Input) *Pipeline {
	p := &Pipeline{Linker: LinkerFlags(c, in), engine: EngineFlags(c)}
	c.Flags.StringVar(&p.tagger, "model", "", "the `tagger`: a folder or a Hugging Face id")
	p.assertion.register(c)
	p.classifier.register(c)

	defer c.Section(taggingSection)()
	c.Flags.BoolVar(&p.reading.WholeDocument, "whole-document", false, "give the tagger as much text at once as it holds, if it learnt from whole documents (default: as its medspan.json says, or by sentence)")
	c.Flags.BoolVar(&p.reading.KeepCase, "keep-case", false, "give the tagger stretches of capitals as they are, if it learnt from them")
	c.Flags.Func("scheme", "the `scheme` of the tagger's B and I tags: IOB2, IOB1 or IO (default: as its medspan.json says, or as it shows)", p.setScheme)
	return p
}

func (p *Pipeline) setScheme(name string) error {
	p.reading.Scheme = ner.Scheme(strings.ToUpper(name))
	if !slices.Contains([]ner.Scheme{ner.IOB2, ner.IOB1, ner.IO}, p.reading.Scheme) {
		return errors.New("want IOB2, IOB1 or IO; IOBES and BILOU are known by their tags")
	}
	return nil
}

// Tags reports whether the flags name a tagger.
func (p *Pipeline) Tags() bool { return p.tagger != "" }

// Links reports whether the flags name terms or a linker.
func (p *Pipeline) Links() bool { return p.wanted() }

// Assertion returns the stage that assesses entities, once the pipeline is open. It is empty if that is turned off.
func (p *Pipeline) Assertion() medspan.Pipeline { return p.assertion.stages }

// Declare checks the flags, and names all that the pipeline is made from, so that the
// outputs can be checked against it.
func (p *Pipeline) Declare() error {
	if name := p.command.givenIn(taggingSection); name != "" && !p.Tags() {
		return console.Usagef("-%s is for a tagger, and needs -model", name)
	}
	return cmp.Or(p.in.Files.AddModels(p.tagger), p.classifier.declare(p.in.Files), p.Linker.Declare())
}

// Identity returns what the pipeline was made from, once it is open.
func (p *Pipeline) Identity() *pipeline.Identity {
	p.identity.AddModel("tagger", p.tagger)
	p.identity.AddModel("classifier", p.classifier.name)
	p.identity.AddModel("encoder", p.options.EncoderName)
	p.identity.AddModel("linker", p.saved)
	p.identity.AddLanguageData(p.language.data())
	p.identity.UpgradeSettings = p.assertion.settings()
	return &p.identity
}

// Open returns the pipeline, and a function that closes its parts.
func (p *Pipeline) Open(ctx context.Context, progress func(medspan.Progress)) (stages medspan.Pipeline, closeAll func(), err error) {
	if name := p.linkingFlag(); name != "" && !p.wanted() {
		return nil, nil, console.Usagef("-%s is for linking, and needs -terms or -linker", name)
	}
	if err := cmp.Or(p.Declare(), p.in.Files.Check(p.Outputs()...)); err != nil {
		return nil, nil, err
	}
	stages, sectionizer, err := p.language.open()
	if err != nil {
		return nil, nil, err
	}
	if err := p.assertion.open(&p.language); err != nil {
		return nil, nil, err
	}
	closeClassifier, err := p.openClassifier(ctx, progress)
	if err != nil {
		return nil, nil, err
	}
	stages, closeModels := append(stages, earlyCollection{}), closeClassifier
	if p.Tags() {
		tagger, err := ner.Load(ctx, p.tagger, p.taggerConfig(progress))
		if err != nil {
			closeModels()
			return nil, nil, err
		}
		stages, closeModels = append(stages, tagger), func() { tagger.Close(); closeClassifier() }
	}
	stages = append(append(stages, sectionizer), p.Assertion()...)
	if !p.wanted() {
		return stages, closeModels, nil
	}
	linker, closeLinker, err := p.Linker.Open(ctx, p.engine, progress)
	if err != nil {
		closeModels()
		return nil, nil, err
	}
	return append(stages, linker), func() { closeLinker(); closeModels() }, nil
}

func (p *Pipeline) taggerConfig(progress func(medspan.Progress)) *ner.Config {
	cfg := p.engine.Tagger(progress)
	cfg.WholeDocument, cfg.Scheme, cfg.KeepCase = p.reading.WholeDocument, p.reading.Scheme, p.reading.KeepCase
	cfg.LanguageData = p.language.data()
	return cfg
}
