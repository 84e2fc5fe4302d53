package el

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/search/nearest"
)

// addVectors gives an index a vector for each name. old holds the vectors of its
// first names, from the index that it extends, and only the rest are embedded.
func (e *embedder) addVectors(ctx context.Context, x *index.Index, old nearest.Quantized, cfg *Config) (err error) {
	var cache *index.Cache
	if cfg.Cache != "" {
		origin, err := e.origin()
		if err != nil {
			return err
		}
		if cache, err = index.OpenCache(cfg.Cache, digest(origin), e.encoder.Dimension()); err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, cache.Close()) }()

	x.Vectors = nearest.Quantized{
		Dimension: e.encoder.Dimension(),
		Values:    append(make([]int8, 0, x.Names()*e.encoder.Dimension()), old.Values...),
		Scales:    slices.Clone(old.Scales),
	}
	first := len(old.Scales)
	for start := first; start < x.Names(); start += embedChunk {
		names := make([]string, min(embedChunk, x.Names()-start))
		for i := range names {
			names[i] = x.Name(start + i)
		}
		if err := cmp.Or(ctx.Err(), e.addChunk(ctx, &x.Vectors, names, cache)); err != nil {
			return err
		}
		if cfg.Progress != nil {
			cfg.Progress(medspan.Progress{Task: "embedding the terminology", Done: int64(start + len(names) - first), Total: int64(x.Names() - first), Unit: "names"})
		}
	}
	return nil
}

func (e *embedder) addChunk(ctx context.Context, vectors *nearest.Quantized, names []string, cache *index.Cache) error {
	made, err := e.embed(ctx, slices.DeleteFunc(slices.Clone(names), cache.Has))
	for i := 0; i < len(names) && err == nil; i++ {
		if cache.Has(names[i]) {
			err = cache.Load(names[i], vectors)
		} else {
			vectors.Add(made[0])
			made, err = made[1:], cache.Store(names[i], *vectors)
		}
	}
	return err
}
