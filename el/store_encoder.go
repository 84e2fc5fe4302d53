package el

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/transformer"
)

// LoadEncoder loads the encoder that a saved linker names, with the pooling
// that it had; see [Config.EncoderName]. It returns nil for a linker that was
// built with none. The caller closes the encoder.
func LoadEncoder(ctx context.Context, dir string, cfg *transformer.Config) (*transformer.Encoder, error) {
	s, err := readSettings(filepath.Join(dir, settingsFile))
	if err != nil {
		return nil, fmt.Errorf("opening the linker %s: %w", dir, err)
	}
	x, err := index.Open(filepath.Join(dir, indexFile))
	if err != nil {
		return nil, err
	}
	defer x.Close()
	switch {
	case len(x.Origin) == 0:
		return nil, nil
	case s.Encoder == "":
		return nil, fmt.Errorf("the linker %s does not say where its encoder is: name it", dir)
	}
	loading := *cmp.Or(cfg, &transformer.Config{})
	loading.Pooling = transformer.CLSPooling
	if x.Origin[poolingKey] == meanPooling {
		loading.Pooling = transformer.MeanPooling
	}
	encoder, err := transformer.Load(ctx, encoderFrom(dir, s.Encoder), &loading)
	if err != nil {
		return nil, fmt.Errorf("the encoder of the linker %s: %w", dir, err)
	}
	return encoder, nil
}

// EncoderName returns the folder or the id of the encoder that [LoadEncoder]
// would load, or "" if the saved linker names none.
func EncoderName(dir string) (string, error) {
	s, err := readSettings(filepath.Join(dir, settingsFile))
	return encoderFrom(dir, s.Encoder), err
}

// encoderFor returns an encoder's name as a linker in dir records it. A folder
// becomes a path from dir, so that the two can move together.
func encoderFor(dir, name string) string {
	if _, err := os.Stat(name); err != nil {
		return name
	}
	from, _ := save.Resolve(dir) // if this fails, so does Rel below
	to, _ := filepath.Abs(name)
	if parent, err := save.Resolve(filepath.Dir(to)); err == nil {
		to = filepath.Join(parent, filepath.Base(to))
	}
	if relative, err := filepath.Rel(from, to); err == nil {
		return filepath.ToSlash(relative)
	}
	return to
}

// encoderFrom undoes encoderFor. No id on the hub starts with a full stop.
func encoderFrom(dir, name string) string {
	if !strings.HasPrefix(name, ".") {
		return name
	}
	from, _ := save.Resolve(dir)
	if _, err := os.Stat(filepath.Join(from, name)); err != nil {
		from, _ = filepath.Abs(dir) // the path may be relative to a symbolic link to the folder
	}
	return filepath.Join(from, name)
}

func compareOrigins(saved, given map[string]string) error {
	differing := slices.DeleteFunc(slices.Sorted(maps.Keys(saved)), func(key string) bool { return saved[key] == given[key] })
	switch {
	case len(saved) == 0 && len(given) > 0:
		return fmt.Errorf("%w: it was built with none, and has no vectors", ErrWrongEncoder)
	case len(saved) > 0 && len(given) == 0:
		return fmt.Errorf("%w: name the encoder that built it", ErrWrongEncoder)
	case len(differing) > 0:
		return fmt.Errorf("%w: the one that built it differs in its %s", ErrWrongEncoder, strings.Join(differing, " and "))
	}
	return nil
}
