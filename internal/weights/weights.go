// Package weights reads and writes the tensors of a safetensors file. Like the
// format, it assumes a little-endian processor.
package weights

import (
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// A File is an open safetensors file.
type File struct {
	file    *os.File
	mapped  mmap.MMap
	start   uint64 // of the tensors' data
	tensors map[string]*safetensors.TensorInfo
}

// Open maps a file and checks its header against its size.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.readHeader(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s is cut short, damaged or not a safetensors file: %w", path, err), f.Close())
	}
	return f, nil
}

func (f *File) readHeader() (err error) {
	if f.mapped, err = mmap.Map(f.file, mmap.RDONLY, 0); err != nil {
		return err
	}
	length, header, err := safetensors.ReadMetadata(f.mapped)
	f.start, f.tensors = 8+length, header.Tensors()
	return err
}

// Close unmaps the file. Slices from Map must not be used afterwards.
func (f *File) Close() error {
	if f.mapped == nil {
		return f.file.Close()
	}
	return errors.Join(f.mapped.Unmap(), f.file.Close())
}

// Shape returns a tensor's dimensions, and false if there is no such tensor.
func (f *File) Shape(name string) ([]int, bool) {
	info, ok := f.tensors[name]
	if !ok {
		return nil, false
	}
	return convert[int](info.Shape), true
}

// Map returns a tensor's values in place. Only the pages that are read take
// up memory, which suits a table of which few rows are used.
func (f *File) Map(name string) ([]float32, error) {
	start, end, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	// Old files do not align their data, which amd64 and arm64 allow.
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(f.mapped[start:end]))), (end-start)/4), nil
}

// Read fills values with a tensor of that size. It does not go through the
// mapping, whose pages would stay in memory beside the copy.
func (f *File) Read(values []float32, name string) error {
	start, _, err := f.locate(name)
	if err == nil {
		_, err = f.file.ReadAt(asBytes(values), int64(start))
	}
	return err
}

func (f *File) locate(name string) (start, end uint64, err error) {
	info, ok := f.tensors[name]
	switch {
	case !ok:
		return 0, 0, fmt.Errorf("no tensor %s", name)
	case info.DType != safetensors.F32:
		return 0, 0, fmt.Errorf("tensor %s holds %s values, and only F32 is supported", name, info.DType)
	}
	return f.start + info.DataOffsets[0], f.start + info.DataOffsets[1], nil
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

func asBytes(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}

func convert[To, From int | uint64](shape []From) []To {
	converted := make([]To, len(shape))
	for i, size := range shape {
		converted[i] = To(size)
	}
	return converted
}
