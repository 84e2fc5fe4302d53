package tokenizer

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// An spmModel is the part of a SentencePiece model that decides the ids. The
// field numbers in this file are those of sentencepiece_model.proto.
type spmModel struct {
	pieces    []spmPiece
	algorithm uint64
	charsmap  []byte
}

type spmPiece struct {
	text  string
	score float64
	kind  uint64
}

// The algorithms, and the kinds of piece.
const (
	spmUnigram = 1
	spmBPE     = 2

	spmNormal      = 1
	spmUnknown     = 2
	spmControl     = 3
	spmUserDefined = 4
)

var errSPM = errors.New("the file is cut short, or is no SentencePiece model: download it again")

func readSPM(source files, name string) (*spmModel, error) {
	m := &spmModel{algorithm: spmUnigram}
	hasNormalizer := false // it comes after the pieces, so a file that is cut between two pieces lacks it
	ok := eachField(source[name], func(f field) bool {
		switch f.number {
		case 1:
			return m.addPiece(f.bytes)
		case 2:
			return eachField(f.bytes, m.setTrainerField)
		case 3:
			hasNormalizer = true
			return eachField(f.bytes, m.setNormalizerField)
		}
		return true
	})
	switch {
	case !ok || !hasNormalizer || len(m.pieces) <= fairseqSpecials:
		return nil, fmt.Errorf("%s: %w", name, errSPM)
	case m.algorithm != spmUnigram && m.algorithm != spmBPE:
		return nil, fmt.Errorf("%s: a SentencePiece model of whole words or characters is %w", name, errUnsupported)
	}
	return m, nil
}

func (m *spmModel) addPiece(message []byte) bool {
	p := spmPiece{kind: spmNormal}
	ok := eachField(message, func(f field) bool {
		switch f.number {
		case 1:
			p.text = string(f.bytes)
		case 2:
			p.score = float64(math.Float32frombits(uint32(f.bits)))
		case 3:
			p.kind = f.bits
		}
		return true
	})
	m.pieces = append(m.pieces, p)
	return ok && p.text != "" && utf8.ValidString(p.text)
}

func (m *spmModel) setTrainerField(f field) bool {
	if f.number == 3 {
		m.algorithm = f.bits
	}
	return true
}

func (m *spmModel) setNormalizerField(f field) bool {
	if f.number == 2 {
		m.charsmap = f.bytes
	}
	return true
}

// A field of a protocol buffer holds bytes or a number.
type field struct {
	number protowire.Number
	bytes  []byte
	bits   uint64
}

// eachField reports whether a message is well formed, and visit accepts all its fields.
func eachField(message []byte, visit func(field) bool) bool {
	for len(message) > 0 {
		number, wireType, size := protowire.ConsumeField(message)
		if size < 0 {
			return false
		}
		_, _, tagSize := protowire.ConsumeTag(message)
		f, value := field{number: number}, message[tagSize:size]
		switch wireType {
		case protowire.BytesType:
			f.bytes, _ = protowire.ConsumeBytes(value)
		case protowire.VarintType:
			f.bits, _ = protowire.ConsumeVarint(value)
		case protowire.Fixed32Type:
			bits, _ := protowire.ConsumeFixed32(value)
			f.bits = uint64(bits)
		}
		if !visit(f) {
			return false
		}
		message = message[size:]
	}
	return true
}
