package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// debertaConfig is the part of config.json that only the DeBERTa families have.
type debertaConfig struct {
	Relative      bool    `json:"relative_attention"`
	Terms         options `json:"pos_att_type"`
	Reach         int     `json:"max_relative_positions"`
	Buckets       int     `json:"position_buckets"`
	SharesKeys    bool    `json:"share_att_key"`
	DistanceNorm  options `json:"norm_rel_ebd"`
	AddsPositions bool    `json:"position_biased_input"`

	ConvolutionWidth      int    `json:"conv_kernel_size"`
	ConvolutionGroups     int    `json:"conv_groups"`
	ConvolutionActivation string `json:"conv_act"`

	Embedding   int  `json:"embedding_size"`
	TalkingHead bool `json:"talking_head"`
}

// options are sorted words, which a config gives as a list or as "a|b".
type options []string

func (o *options) UnmarshalJSON(text []byte) error {
	var joined string
	err := json.Unmarshal(text, &joined)
	if *o = strings.Fields(strings.ReplaceAll(strings.ToLower(joined), "|", " ")); err != nil {
		err = json.Unmarshal(text, (*[]string)(o))
	}
	slices.Sort(*o)
	return err
}

const maxConvolutionWidth = 63

// parseDeberta reads and checks the keys that config.json has beside c's own.
func parseDeberta(text []byte, c Config) (debertaConfig, error) {
	d := debertaConfig{AddsPositions: true, ConvolutionGroups: 1, ConvolutionActivation: "tanh", Embedding: c.Hidden}
	if err := json.Unmarshal(text, &d); err != nil {
		return d, err
	}
	if d.Reach < 1 {
		d.Reach = c.Positions
	}
	switch width := d.ConvolutionWidth; {
	case d.Reach > maxPositions:
		return d, outOfRange("max_relative_positions", d.Reach, 1, maxPositions)
	case d.Buckets == 1 || d.Buckets > 0 && d.Buckets/2 >= d.Reach-1:
		return d, outOfRange("position_buckets", d.Buckets, 2, 2*d.Reach-3)
	case width > maxConvolutionWidth:
		return d, outOfRange("conv_kernel_size", width, 0, maxConvolutionWidth)
	case !d.Relative || !slices.Equal(d.Terms, options{"c2p", "p2c"}):
		return d, fmt.Errorf("%w: relative_attention is %t and pos_att_type is %q, and not true with c2p and p2c", errors.ErrUnsupported, d.Relative, d.Terms)
	case width > 0 && (width%2 == 0 || d.ConvolutionGroups != 1 || d.ConvolutionActivation != "gelu"):
		return d, fmt.Errorf("%w: the convolution needs an odd conv_kernel_size, conv_groups 1 and conv_act gelu", errors.ErrUnsupported)
	case d.Embedding != c.Hidden:
		return d, fmt.Errorf("%w: embedding_size differs from hidden_size", errors.ErrUnsupported)
	case d.TalkingHead:
		return d, fmt.Errorf("%w: talking_head is set", errors.ErrUnsupported)
	}
	return d, nil
}

func (d debertaConfig) normalizesDistances() bool {
	return slices.Contains(d.DistanceNorm, "layer_norm")
}

// span is half the rows of the table of distances.
func (d debertaConfig) span() int {
	if d.Buckets > 0 {
		return d.Buckets
	}
	return d.Reach
}

// distanceRow returns the row that stands for a query's position less a key's.
// With buckets, near distances have a row each, and far ones share rows on a
// logarithmic scale.
func (d debertaConfig) distanceRow(distance int) int {
	if near, size := d.Buckets/2, max(distance, -distance); near > 0 && size > near {
		// In float32, as in transformers, since rounding can decide the bucket.
		log := func(n int) float32 { return float32(math.Log(float64(float32(n) / float32(near)))) }
		distance = distance / size * (near + int(math.Ceil(float64(log(size)/log(d.Reach-1)*float32(near-1)))))
	}
	return min(max(d.span()+distance, 0), 2*d.span()-1)
}
