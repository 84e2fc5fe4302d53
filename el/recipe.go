package el

import (
	"errors"
	"fmt"

	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/transformer"
)

// A Recipe says how to train an encoder for linking. An example is a [Pair].
// The pooling is the encoder's own.
type Recipe struct {
	transformer.Training
	// PairsPerCode is the most pairs that one concept gives. 0 means all.
	PairsPerCode int
	// MaxTokens is as in [Config], and should be the same there.
	MaxTokens int
	// HoldOut is the share of the terminology's names, up to 2,000 of them, that serves for validation
	// when [Data] has no Dev. With 0 there is then no validation, and the last epoch is kept. Of a
	// terminology in several languages, only linked mentions are held out, since its own names have translations.
	HoldOut float64

	// Margin picks the hard examples, which are the only ones learnt from. Take a name, a
	// synonym of it (a positive) and a name of another concept (a negative). They are hard
	// unless the negative is farther from the name than the positive is, by more than Margin.
	Margin float64
	// Alpha and Beta weigh positives and negatives in the multi-similarity
	// loss, around the cosine Base.
	Alpha, Beta, Base float64
}

// SapBERTRecipe returns the settings with which SapBERT was pretrained on UMLS.
func SapBERTRecipe() *Recipe {
	return &Recipe{
		Training:     transformer.Training{Epochs: 1, BatchSize: 256, LearningRate: 2e-5, ConstantRate: true, WeightDecay: 0.01, Dropout: 0.1, Seed: 1},
		PairsPerCode: 50, MaxTokens: 25,
		Margin: 0.2, Alpha: 1, Beta: 60, Base: 0.5,
	}
}

// DefaultRecipe returns a recipe with SapBERT's loss, and settings for a few thousand names.
func DefaultRecipe() *Recipe {
	r := SapBERTRecipe()
	r.Epochs, r.BatchSize, r.LearningRate = 5, 32, 5e-5
	r.MaxTokens, r.HoldOut = 0, 0.2
	return r
}

// Validate returns an error that names a setting which is out of range.
func (r *Recipe) Validate() error {
	const steepest = 300 // the exponential of twice this still fits a float64
	var err error
	switch {
	case r.PairsPerCode < 0:
		err = fmt.Errorf("the most pairs of a code is %d, and cannot be negative", r.PairsPerCode)
	case !(r.HoldOut >= 0 && r.HoldOut < 1):
		err = fmt.Errorf("the share to hold out is %v, and must be at least 0 and below 1", r.HoldOut)
	case !(r.Margin >= 0 && r.Margin <= 2):
		err = fmt.Errorf("the margin is %v, and must be from 0 to 2", r.Margin)
	case !(r.Alpha > 0 && r.Alpha <= steepest && r.Beta > 0 && r.Beta <= steepest):
		err = fmt.Errorf("alpha is %v and beta %v, and both must be above 0 and at most %d", r.Alpha, r.Beta, steepest)
	case !(r.Base >= -1 && r.Base <= 1):
		err = fmt.Errorf("the base is %v, and must be from -1 to 1", r.Base)
	}
	return errors.Join(train.Validate(r.Training), err)
}
