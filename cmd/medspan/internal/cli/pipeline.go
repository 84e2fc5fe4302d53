package linking

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/engine"
	"github.com/medspan/medspan/internal/hub"
	"github.com/medspan/medspan/ner"
)

// Pipeline makes a tagger, a linker or both, as the flags say.
type Pipeline struct {
	*Linker
	tagger string
	runs   *engine.Options
}

// PipelineFlags registers -model, [LinkerFlags] and [engine.Flags].
func PipelineFlags(in *cli.Input) *Pipeline {
	p := &Pipeline{Linker: LinkerFlags(in), runs: engine.Flags()}
	flag.StringVar(&p.tagger, "model", "", "the `tagger`")
	return p
}

// Tags reports whether the flags name a tagger.
func (p *Pipeline) Tags() bool { return p.tagger != "" }

// Declare names all that the pipeline is made from, so that the outputs can be checked against it.
func (p *Pipeline) Declare() error { return cmp.Or(p.in.Files.AddModels(p.tagger), p.Linker.Declare()) }

// Contents returns a digest of each part of the pipeline, once it is open.
func (p *Pipeline) Contents(ctx context.Context) (map[string]string, error) {
	contents := map[string]string{"terminology": fmt.Sprintf("%.16x", p.digest.Sum(nil))}
	for part, name := range map[string]string{"tagger": p.tagger, "encoder": p.options.EncoderName, "linker": p.saved} {
		if name == "" {
			continue
		}
		digest, err := hub.Digest(ctx, name)
		if err != nil {
			return nil, err
		}
		contents[part] = digest
	}
	return contents, nil
}

// Open returns the pipeline, and a function that closes its parts.
func (p *Pipeline) Open(ctx context.Context, progress func(medspan.Progress)) (pipeline medspan.Pipeline, closeAll func(), err error) {
	if !p.Tags() && !p.Wanted() {
		return nil, nil, cli.Usagef("name a tagger with -model")
	}
	if err := cmp.Or(p.Declare(), p.in.Files.Check(p.Outputs()...)); err != nil {
		return nil, nil, err
	}
	closeTagger := func() {}
	if p.Tags() {
		tagger, err := ner.Load(ctx, p.tagger, p.runs.Tagger(progress))
		if err != nil {
			return nil, nil, err
		}
		pipeline, closeTagger = append(pipeline, tagger), func() { tagger.Close() }
	}
	if !p.Wanted() {
		return pipeline, closeTagger, nil
	}
	linker, closeLinker, err := p.Linker.Open(ctx, p.runs, progress)
	if err != nil {
		closeTagger()
		return nil, nil, err
	}
	return append(pipeline, linker), func() { closeLinker(); closeTagger() }, nil
}
