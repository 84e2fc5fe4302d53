package index

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"unsafe"
)

// A file is a prelude, a header in JSON, and the arrays as they lie in the
// memory of a little-endian processor. Each part starts at a multiple of alignment.
//
// Version 1 has only the first arrays. Its names are in lower case, not folded, and its
// trigrams have n for ñ.
const (
	magic     = "medspan index\x00\x00\x00"
	version   = 2
	alignment = 64
	// firstArrays is how many arrays version 1 has.
	firstArrays = 15
	// keyArrays is how many arrays, at the end, hold the matcher's keys. A file may lack them.
	keyArrays = 3
)

// ErrDamaged is the cause of errors about a file that is not as it was written.
var ErrDamaged = errors.New("the index is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type prelude struct {
	Magic   [len(magic)]byte
	Version uint32
	Header  extent
}

type header struct {
	Dimension            int
	Origin               map[string]string
	Versions             map[string]string `json:",omitempty"`
	Vocabulary, Language string            `json:",omitempty"`
	Classification       bool              `json:",omitempty"`
	Arrays               []extent
}

type extent struct {
	Size     uint64
	Checksum uint32
}

func extentOf(data []byte) extent { return extent{uint64(len(data)), crc32.Checksum(data, castagnoli)} }

// An array is one of an index's slices, seen as bytes.
type array struct {
	bytes []byte
	set   func([]byte)
}

func arrayOf[T any](s *[]T) array {
	size := int(unsafe.Sizeof(*new(T)))
	return array{
		bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*s))), len(*s)*size),
		set:   func(data []byte) { *s = unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/size) },
	}
}

func (x *Index) arrays() []array {
	return []array{
		arrayOf(&x.text), arrayOf(&x.ends), arrayOf(&x.terms), arrayOf(&x.labels),
		arrayOf(&x.nameStrings), arrayOf(&x.sorted), arrayOf(&x.starts), arrayOf(&x.concepts),
		arrayOf(&x.lexical.Trigrams), arrayOf(&x.lexical.Starts), arrayOf(&x.lexical.Postings),
		arrayOf(&x.lexical.Weights), arrayOf(&x.lexical.Scales),
		arrayOf(&x.Vectors.Scales), arrayOf(&x.Vectors.Values),
		arrayOf(&x.records), arrayOf(&x.relations), arrayOf(&x.senses), arrayOf(&x.sizes),
		arrayOf(&x.Words.Stems), arrayOf(&x.Words.Starts), arrayOf(&x.Words.Postings), arrayOf(&x.Words.Masses),
		arrayOf(&x.Keys.Starts), arrayOf(&x.Keys.Slots), arrayOf(&x.Keys.Filter),
	}
}

func padding(size uint64) uint64 { return -size % alignment }

// Write writes the index as one file.
func (x *Index) Write(w io.Writer) error {
	h, parts := header{Dimension: x.Vectors.Dimension, Origin: x.Origin, Versions: x.Versions, Vocabulary: x.Vocabulary, Language: x.Language}, make([][]byte, 2)
	h.Classification = x.Classification
	for _, a := range x.arrays() {
		h.Arrays, parts = append(h.Arrays, extentOf(a.bytes)), append(parts, a.bytes)
	}
	var err error
	if parts[1], err = json.Marshal(h); err != nil {
		return err
	}
	if parts[0], err = binary.Append(nil, binary.LittleEndian, prelude{[len(magic)]byte([]byte(magic)), version, extentOf(parts[1])}); err != nil {
		return err
	}
	for _, part := range parts {
		for _, data := range [][]byte{part, make([]byte, padding(uint64(len(part))))} {
			if _, err := w.Write(data); err != nil {
				return err
			}
		}
	}
	return nil
}
