package weights

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"
)

func listSafetensors(s *source) (map[string]view, error) {
	// A length beyond the file's is damage, which ReadMetadata reports.
	if len(s.content) >= 8 && binary.LittleEndian.Uint64(s.content) < uint64(len(s.content)) {
		if err := checkHeader(int(binary.LittleEndian.Uint64(s.content))); err != nil {
			return nil, err
		}
	}
	length, header, err := safetensors.ReadMetadata(s.content)
	if err != nil {
		return nil, err
	}
	tensors := map[string]view{}
	for name, info := range header.Tensors() {
		tensors[name] = view{source: s, dtype: info.DType, start: int(8 + length + info.DataOffsets[0]), shape: convert[int](info.Shape)}
	}
	return tensors, nil
}

// A Tensor is a named array to be written.
type Tensor struct {
	Name   string
	Shape  []int
	Values []float32
}

// Write writes a safetensors file that transformers accepts.
func Write(w io.Writer, tensors []Tensor) error {
	views := make(map[string]safetensors.TensorView, len(tensors))
	for _, t := range tensors {
		view, err := safetensors.NewTensorView(safetensors.F32, convert[uint64](t.Shape), asBytes(t.Values))
		if err != nil {
			return fmt.Errorf("tensor %s: %w", t.Name, err)
		}
		views[t.Name] = view
	}
	return safetensors.SerializeToWriter(views, map[string]string{"format": "pt"}, w)
}

func convert[To, From int | uint64](shape []From) []To {
	converted := make([]To, len(shape))
	for i, size := range shape {
		converted[i] = To(size)
	}
	return converted
}
