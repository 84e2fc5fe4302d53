package transformer

import "github.com/medspan/medspan/internal/text/enum"

// Pooling says how the states of a text's tokens become one vector.
type Pooling int

const (
	// DeclaredPooling is what the checkpoint's sentence-transformers files
	// declare, or else CLSPooling. If they declare another kind, or the hub
	// cannot be asked for them, the encoder loads but [Encoder.Embed] fails.
	DeclaredPooling Pooling = iota
	// CLSPooling takes the first token's state, as SapBERT does.
	CLSPooling
	// MeanPooling takes the mean over all tokens.
	MeanPooling
)

var poolings = enum.Of[Pooling]("pooling", "declared", "cls", "mean")

// String returns "declared", "cls" or "mean".
func (p Pooling) String() string { return poolings.String(p) }

// MarshalText returns the same name.
func (p Pooling) MarshalText() ([]byte, error) { return poolings.Marshal(p) }

// UnmarshalText takes a name in either case.
func (p *Pooling) UnmarshalText(name []byte) error { return poolings.Unmarshal(p, name) }
