package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/files/limit"
)

// Sequence returns the ids of a text's start, in at most maxTokens with the
// special ones. 0 means the model's window.
func (m *Model) Sequence(text string, maxTokens int) []int32 {
	if maxTokens == 0 || maxTokens > m.config.Window() {
		maxTokens = m.config.Window()
	}
	tokens := m.tokenizer.Encode(text)
	sequence, _ := Frame(m.tokenizer, tokens[:min(len(tokens), maxTokens-FrameLen(m.tokenizer))])
	return sequence
}

// An Embedder is a model whose first head is Pooler.
type Embedder struct {
	*Model
	Pooler head.Pooler
}

// CheckText returns an error if text number i of a call is too long, or is not UTF-8.
func CheckText(i int, text string) error {
	if err := limit.Document.Check("a text", len(text)); err != nil {
		return err
	}
	if !utf8.ValidString(text) {
		return fmt.Errorf("text %d: %w", i, medspan.ErrInvalidUTF8)
	}
	return nil
}

// Embed returns a vector of length 1 for each text's [Model.Sequence].
func (m Embedder) Embed(ctx context.Context, texts []string, maxTokens int) ([][]float32, error) {
	release, err := m.Hold()
	if err != nil {
		return nil, err
	}
	defer release()
	if err := cmp.Or(m.Pooler.Err, m.Check()); err != nil {
		return nil, err
	}
	sequences := make([][]int32, len(texts))
	for i, text := range texts {
		if err := cmp.Or(ctx.Err(), CheckText(i, text)); err != nil {
			return nil, err
		}
		sequences[i] = m.Sequence(text, maxTokens)
	}

	values := make([]float32, 0, len(texts)*m.config.Hidden)
	if err := m.Run(ctx, sequences, func(_, _ int, output []float32) { values = append(values, output...) }); err != nil {
		return nil, err
	}
	vectors := slices.Collect(slices.Chunk(values, m.config.Hidden))
	for i, vector := range vectors {
		if !normalize(vector) {
			return nil, fmt.Errorf("the vector of text %d is %w: the model's weights are damaged", i, nn.ErrNotFinite)
		}
	}
	return vectors, nil
}

// normalize scales a vector to length 1, and reports whether it could.
func normalize(vector []float32) bool {
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	scale := float32(1 / math.Sqrt(squares))
	for i := range vector {
		vector[i] *= scale
	}
	return squares > 0 && !math.IsInf(squares, 0)
}
