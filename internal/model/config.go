package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Config is what we read of a checkpoint's config.json.
type Config struct {
	Type          string         `json:"model_type"`
	Architectures []string       `json:"architectures"`
	Labels        map[int]string `json:"id2label"`

	Vocabulary   int `json:"vocab_size"`
	Positions    int `json:"max_position_embeddings"`
	TokenTypes   int `json:"type_vocab_size"`
	Hidden       int `json:"hidden_size"`
	Intermediate int `json:"intermediate_size"`
	Layers       int `json:"num_hidden_layers"`
	Heads        int `json:"num_attention_heads"`

	Epsilon      float32 `json:"layer_norm_eps"`
	PadID        int     `json:"pad_token_id"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	IsDecoder    bool    `json:"is_decoder"`

	family family
	// source keeps every key, so that a saved model loses none.
	source map[string]json.RawMessage
}

// Bounds far above any real encoder, which stop a damaged config early.
const (
	maxLayers = 1 << 10
	maxSize   = 1 << 24
)

func parseConfig(text []byte) (Config, error) {
	// The defaults are transformers'. Only the families that need PadID read it.
	c := Config{TokenTypes: 2, Epsilon: 1e-12, PadID: 1, Activation: "gelu", PositionKind: "absolute"}
	if err := json.Unmarshal(text, &c.source); err != nil {
		return c, err
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, err
	}
	var known bool
	if c.family, known = families[c.Type]; !known {
		return c, fmt.Errorf("%w: model_type is %q, and not one of %s",
			errors.ErrUnsupported, c.Type, strings.Join(slices.Sorted(maps.Keys(families)), ", "))
	}
	return c, c.validate()
}

func (c Config) validate() error {
	for _, size := range []struct {
		key          string
		value, limit int
	}{
		{"vocab_size", c.Vocabulary, maxSize},
		{"max_position_embeddings", c.Positions, maxSize},
		{"type_vocab_size", c.TokenTypes, maxSize},
		{"hidden_size", c.Hidden, maxSize},
		{"intermediate_size", c.Intermediate, maxSize},
		{"num_hidden_layers", c.Layers, maxLayers},
		{"num_attention_heads", c.Heads, maxSize},
	} {
		if size.value < 1 || size.value > size.limit {
			return fmt.Errorf("%s is %d or missing, and must be from 1 to %d", size.key, size.value, size.limit)
		}
	}
	switch {
	case c.Hidden%c.Heads != 0:
		return fmt.Errorf("hidden_size %d does not divide into %d attention heads", c.Hidden, c.Heads)
	case c.firstPosition() < 0 || c.Window() < 1:
		return fmt.Errorf("pad_token_id %d does not fit max_position_embeddings %d", c.PadID, c.Positions)
	case c.Activation != "gelu":
		return fmt.Errorf("%w: hidden_act is %q, and not gelu", errors.ErrUnsupported, c.Activation)
	case c.PositionKind != "absolute":
		return fmt.Errorf("%w: position_embedding_type is %q, and not absolute", errors.ErrUnsupported, c.PositionKind)
	case c.IsDecoder:
		return fmt.Errorf("%w: is_decoder is set, and only encoders are run", errors.ErrUnsupported)
	}
	return nil
}

func (c Config) firstPosition() int {
	if c.family.positionsFollowPadding {
		return c.PadID + 1
	}
	return 0
}

// Window is the most tokens that a sequence can have, its special tokens included.
func (c Config) Window() int { return c.Positions - c.firstPosition() }
