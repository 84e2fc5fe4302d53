package embed

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/text/enum"
)

// A Format is a way to store vectors.
type Format int

const (
	// Text is word2vec's text format, which is also fastText's .vec. Every value reads back exactly.
	Text Format = iota
	// Binary is word2vec's binary format.
	Binary
	// FastText is fastText's .bin, the only format that keeps n-grams and output weights.
	FastText
)

var formats = enum.Of[Format]("format", "text", "binary", "fasttext")

// String returns "text", "binary" or "fasttext".
func (f Format) String() string { return formats.String(f) }

// MarshalText returns the same name.
func (f Format) MarshalText() ([]byte, error) { return formats.Marshal(f) }

// UnmarshalText takes a name in either case.
func (f *Format) UnmarshalText(name []byte) error { return formats.Unmarshal(f, name) }

// FormatOf returns the format that a file's name asks for. One that ends in .bin or
// .bin.gz gets [FastText] if v has n-grams, or else [Binary]. Any other gets [Text].
func (v *Vectors) FormatOf(path string) Format {
	switch {
	case filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) != ".bin":
		return Text
	case v.subwords != nil:
		return FastText
	}
	return Binary
}

// Save writes a file, all or nothing, in the format of [Vectors.FormatOf]. A name
// that ends in .gz compresses it.
func (v *Vectors) Save(ctx context.Context, path string) error {
	return save.File(path, save.Compressing(path, func(w io.Writer) error { return v.Write(ctx, w, v.FormatOf(path)) }))
}

// Write writes the vectors in a format that gensim reads. The fasttext program
// reads [FastText], and takes [Text] as its -pretrainedVectors.
func (v *Vectors) Write(ctx context.Context, w io.Writer, format Format) error {
	if format < Text || format > FastText {
		return errors.New("unknown format of word vectors")
	}
	// A word from one binary format may hold what ends a word in another.
	delimiters := [...]string{Text: " \n\r", Binary: " ", FastText: "\x00"}[format]
	for i, word := range v.words {
		if strings.ContainsAny(word, delimiters) {
			return fmt.Errorf("word %d holds one of %q, which this format cannot store", i+1, delimiters)
		}
	}
	e := &encoder{ctx: ctx, w: bufio.NewWriterSize(w, 64<<10)}
	if format == FastText {
		v.writeFastText(e)
	} else {
		v.writeWord2Vec(e, format)
	}
	return cmp.Or(e.err, e.w.Flush())
}

// An encoder keeps its first error, and writes nothing after it.
type encoder struct {
	ctx    context.Context
	w      *bufio.Writer
	err    error
	record []byte
}

// emit writes a record that was appended to e.record, and reuses its memory.
func (e *encoder) emit(record []byte) {
	e.err = cmp.Or(e.err, e.ctx.Err())
	if e.err == nil {
		_, e.err = e.w.Write(record)
	}
	e.record = record[:0]
}

func appendFixed(record []byte, value any) []byte {
	record, _ = binary.Append(record, binary.LittleEndian, value) // fails only for a type of no fixed size
	return record
}

func appendVector(record []byte, vector []float32) []byte {
	for _, x := range vector {
		record = binary.LittleEndian.AppendUint32(record, math.Float32bits(x))
	}
	return record
}

func (v *Vectors) writeWord2Vec(e *encoder, format Format) {
	e.emit(fmt.Appendf(e.record, "%d %d\n", v.Len(), v.Dimension()))
	for i := 0; i < v.Len() && e.err == nil; i++ {
		record := e.record
		if format == Binary {
			record = appendVector(append(append(record, v.words[i]...), ' '), v.values.row(i))
		} else {
			// The word2vec program cuts a long word short, even inside a character.
			record = append(record, strings.ToValidUTF8(v.words[i], "\uFFFD")...)
			for _, x := range v.values.row(i) {
				record = strconv.AppendFloat(append(record, ' '), float64(x), 'g', -1, 32)
			}
		}
		e.emit(append(record, '\n'))
	}
}

func (v *Vectors) writeFastText(e *encoder) {
	h := fastTextHeader{
		Magic: [4]byte([]byte(fastTextMagic)), Version: fastTextVersion, Settings: cmp.Or(v.settings, v.Recipe().settings()),
		Entries: int32(v.Len()), Words: int32(v.Len()), Tokens: v.tokens, Pruned: -1,
	}
	s, counts := cmp.Or(v.subwords, &subwords{}), v.countsOrRanks()
	h.Settings.Dimension, h.Settings.Loss = int32(v.Dimension()), lossNegativeSampling
	h.Settings.Buckets, h.Settings.Shortest, h.Settings.Longest = int32(len(s.slots)), int32(s.shortest), int32(s.longest)
	h.Tokens = max(h.Tokens, 1) // the fasttext program divides by it
	e.emit(appendFixed(e.record, h))
	for i, word := range v.words {
		e.emit(appendFixed(append(append(e.record, word...), 0), fastTextEntry{Count: counts[i]}))
	}

	zeros := make([]byte, 4*v.Dimension())
	emitRow := func(m *matrix, i int) {
		if 0 <= i && i < m.rows && e.err == nil {
			e.emit(appendVector(e.record, m.row(i)))
		} else {
			e.emit(append(e.record, zeros...))
		}
	}
	e.emit(appendFixed(e.record, fastTextShape{Rows: int64(v.Len() + len(s.slots)), Cols: int64(v.Dimension())}))
	for i := range v.Len() {
		emitRow(v.ownRows(), i)
	}
	for _, slot := range s.slots {
		emitRow(&s.grams, int(slot))
	}
	e.emit(appendFixed(e.record, fastTextShape{Rows: int64(v.Len()), Cols: int64(v.Dimension())}))
	for i := range v.Len() {
		emitRow(&v.outputs, i)
	}
}
