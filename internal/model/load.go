package model

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/cpu"
	"github.com/medspan/medspan/internal/device"
	"github.com/medspan/medspan/internal/hub"
	"github.com/medspan/medspan/internal/nn"
	"github.com/medspan/medspan/internal/textio"
	"github.com/medspan/medspan/internal/tokenizer"
	"github.com/medspan/medspan/internal/weights"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// Options say where a model runs and who hears of its download.
type Options struct {
	Threads  int
	Progress func(medspan.Progress)
}

// A Checkpoint is a model of which only the config has been read, so that a
// caller can choose a head, or refuse, before the weights are downloaded.
type Checkpoint struct {
	Config Config
	repo   *hub.Repo
	device device.Device
}

// Open finds a checkpoint by its folder or its Hugging Face id.
func Open(ctx context.Context, name string, options Options) (*Checkpoint, error) {
	if options.Threads < 0 {
		return nil, fmt.Errorf("the number of threads is %d, and cannot be negative", options.Threads)
	}
	repo, err := hub.Open(ctx, name, func(file string, done, total int64) {
		if options.Progress != nil {
			options.Progress(medspan.Progress{Task: "downloading " + file, Done: done, Total: total, Unit: "bytes"})
		}
	})
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{repo: repo, device: cpu.New(options.Threads)}
	err = c.Decode(ctx, configFile, func(text []byte) (err error) {
		c.Config, err = parseConfig(text)
		return err
	})
	return c, err
}

// Decode gives decode the text of one of the checkpoint's files. The error
// names the file, and wraps [fs.ErrNotExist] if there is none.
func (c *Checkpoint) Decode(ctx context.Context, name string, decode func(text []byte) error) error {
	file, err := c.repo.FS(ctx).Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := textio.ReadAll(file)
	if err != nil {
		return err
	}
	if err := decode([]byte(text)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Load reads the tokenizer, the encoder and the parameters of head.
func (c *Checkpoint) Load(ctx context.Context, head Head) (*Model, error) {
	t, err := tokenizer.Load(c.repo.FS(ctx))
	if err != nil {
		return nil, err
	}
	m := newModel(c.Config, t, c.device, head)
	if t.Size() > c.Config.Vocabulary {
		return nil, fmt.Errorf("the tokenizer has %d tokens, but vocab_size in %s is %d", t.Size(), configFile, c.Config.Vocabulary)
	}
	if FrameLen(t) >= c.Config.Window() {
		return nil, fmt.Errorf("max_position_embeddings in %s leaves no room for text", configFile)
	}

	path, err := c.repo.Path(ctx, weightsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w (weights are read from this one file only)", err)
	} else if err != nil {
		return nil, err
	}
	if m.file, err = weights.Open(path); err != nil {
		return nil, err
	}
	if err := m.readParams(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", weightsFile, err), m.Close())
	}
	return m, nil
}

func (m *Model) readParams(ctx context.Context) error {
	r, prefix := reader{Model: m}, m.config.family.prefix
	if _, bare := m.file.Shape(m.encoder.words.Name); bare {
		prefix = ""
	}
	if _, extra := m.file.Shape(prefix + layerName(m.config.Layers) + "output.dense.weight"); extra {
		return fmt.Errorf("there are more layers than the %d of num_hidden_layers in %s", m.config.Layers, configFile)
	}
	for _, p := range m.encoder.params() {
		if err := errors.Join(ctx.Err(), r.read(p, prefix)); err != nil {
			return err
		}
	}
	for _, p := range m.head.Params() {
		if err := r.read(p, ""); err != nil {
			return err
		}
	}
	return nil
}

// tensorsOf returns the names of the tensors that hold a parameter in a
// checkpoint, and the shape that each has.
func tensorsOf(p *nn.Param, prefix string) (names []string, shape []int) {
	names = []string{prefix + p.Name}
	if before, after, ok := strings.Cut(names[0], stacked); ok {
		names = nil
		for part := range strings.SplitSeq(stacked, "+") {
			names = append(names, before+part+after)
		}
	}
	if p.Kind == nn.Vector {
		return names, []int{p.Cols / len(names)}
	}
	return names, []int{p.Rows / len(names), p.Cols}
}

// A reader reads parameters one by one through the same memory.
type reader struct {
	*Model
	values []float32
}

func (r *reader) read(p *nn.Param, prefix string) (err error) {
	names, shape := tensorsOf(p, prefix)
	for i, name := range names {
		if names[i], err = r.find(name, shape); err != nil {
			return err
		}
	}
	if p.Kind == nn.Table {
		mapped, err := r.file.Map(names[0])
		if err == nil {
			p.Value, err = r.device.Share(mapped)
		}
		return err
	}
	n := p.Rows * p.Cols
	r.values = slices.Grow(r.values[:0], n)[:n]
	for i, name := range names {
		if err := r.file.Read(r.values[i*n/len(names):(i+1)*n/len(names)], name); err != nil {
			return err
		}
	}
	return p.Set(r.device, r.values)
}

// find returns the name under which the file has a tensor, and checks its shape.
func (r *reader) find(name string, want []int) (string, error) {
	spellings := []string{name}
	for current, old := range oldNames {
		if stem, ok := strings.CutSuffix(name, current); ok {
			spellings = append(spellings, stem+old)
		}
	}
	for _, spelling := range spellings {
		if shape, ok := r.file.Shape(spelling); ok {
			if !slices.Equal(shape, want) {
				return "", fmt.Errorf("tensor %s has shape %v, but %s asks for %v", spelling, shape, configFile, want)
			}
			return spelling, nil
		}
	}
	return "", fmt.Errorf("tensor %s is missing", name)
}
