package ner

import "github.com/medspan/medspan/internal/text/enum"

// A Head is the way in which a tagger turns the encoder's vectors into tags.
type Head int

const (
	// PlainHead learns each word's tag on its own, by cross-entropy.
	PlainHead Head = iota
	// CRF learns whole sequences of tags, as a conditional random field in which
	// an I tag can only continue a mention.
	CRF
	// CRFPerLabel has a CRF for each label, so that mentions of different labels
	// may overlap.
	CRFPerLabel
	// HeadOfCorpus is CRFPerLabel if more than 2% of the training mentions overlap
	// one of another label, and otherwise CRF.
	HeadOfCorpus
)

var heads = enum.Of[Head]("head", "plain", "crf", "crf-per-label", "corpus")

// String returns "plain", "crf", "crf-per-label" or "corpus".
func (h Head) String() string { return heads.String(h) }

// MarshalText returns the same name.
func (h Head) MarshalText() ([]byte, error) { return heads.Marshal(h) }

// UnmarshalText takes a name in either case.
func (h *Head) UnmarshalText(name []byte) error { return heads.Unmarshal(h, name) }
