package transformer

import (
	"context"

	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/model"
)

// The packages ner and el need more of an encoder than its public methods give.
func init() {
	bridge.Unwrap = func(encoder any) model.Embedder { return encoder.(*Encoder).model }
	bridge.Wrap = func(m model.Embedder) any { return newEncoder(m) }
	bridge.Open = func(ctx context.Context, name string, cfg any) (*model.Checkpoint, error) {
		return openCheckpoint(ctx, name, cfg.(*Config))
	}
}
