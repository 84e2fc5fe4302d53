package cli

import (
	"cmp"
	"context"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/pipeline"
)

// Pipeline makes a tagger, a linker or both, as the flags say.
type Pipeline struct {
	*Linker
	tagger string
	engine *Engine
}

// PipelineFlags registers -model, [LinkerFlags] and [EngineFlags].
func PipelineFlags(c *Command, in *Input) *Pipeline {
	p := &Pipeline{Linker: LinkerFlags(c, in), engine: EngineFlags(c)}
	c.Flags.StringVar(&p.tagger, "model", "", "the `tagger`: a folder or a Hugging Face id")
	return p
}

// Tags reports whether the flags name a tagger.
func (p *Pipeline) Tags() bool { return p.tagger != "" }

// Declare names all that the pipeline is made from, so that the outputs can be checked against it.
func (p *Pipeline) Declare() error { return cmp.Or(p.in.Files.AddModels(p.tagger), p.Linker.Declare()) }

// Identity returns what the pipeline was made from, once it is open.
func (p *Pipeline) Identity() *pipeline.Identity {
	p.identity.AddModel("tagger", p.tagger)
	p.identity.AddModel("encoder", p.options.EncoderName)
	p.identity.AddModel("linker", p.saved)
	return &p.identity
}

// Open returns the pipeline, and a function that closes its parts.
func (p *Pipeline) Open(ctx context.Context, progress func(medspan.Progress)) (stages medspan.Pipeline, closeAll func(), err error) {
	if !p.Tags() && !p.wanted() {
		return nil, nil, console.Usagef("name a tagger with -model")
	}
	if name := p.linkingFlag(); name != "" && !p.wanted() {
		return nil, nil, console.Usagef("-%s is for linking, and needs -terms or -linker", name)
	}
	if err := cmp.Or(p.Declare(), p.in.Files.Check(p.Outputs()...)); err != nil {
		return nil, nil, err
	}
	closeTagger := func() {}
	if p.Tags() {
		tagger, err := ner.Load(ctx, p.tagger, p.engine.Tagger(progress))
		if err != nil {
			return nil, nil, err
		}
		stages, closeTagger = append(stages, tagger), func() { tagger.Close() }
	}
	if !p.wanted() {
		return stages, closeTagger, nil
	}
	linker, closeLinker, err := p.Linker.Open(ctx, p.engine, progress)
	if err != nil {
		closeTagger()
		return nil, nil, err
	}
	return append(stages, linker), func() { closeLinker(); closeTagger() }, nil
}
