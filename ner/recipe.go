package ner

import (
	"cmp"
	"fmt"

	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/transformer"
)

// A Recipe says how to train a tagger. A zero field means zero, not a default, so
// start from [DefaultRecipe] or a paper's recipe. There are two exceptions. A BatchSize
// of 0 is chosen by the size of the corpus. A LearningRate of 0 is chosen by the size of
// the encoder, and so is the LayerDecay if that is 0 too. The [Report] has the choices.
type Recipe struct {
	transformer.Training
	Head Head

	// Passage is the most tokens of whole sentences that are tagged together, as
	// one example. With 0, each sentence is its own example. So is any sentence
	// that is longer than Passage.
	Passage int
	// Context is the most tokens on each side of a passage that the encoder also
	// reads. Passage and Context shrink to fit a model with a smaller window.
	Context int

	// UnknownNoise and RandomNoise are the shares of the tokens that each step
	// swaps for the unknown token, and for one drawn from the training text.
	UnknownNoise, RandomNoise float64
	// SkipEmpty is the share of the examples with no mention that an epoch
	// leaves out. Each epoch draws its own.
	SkipEmpty float64
	// NewHead makes [Continue] keep only the encoder of the earlier tagger.
	NewHead bool

	// CaseNoise is the share of the examples that each step reads all in lower case
	// or all in capitals, and AccentNoise the share that it reads with no accents.
	CaseNoise, AccentNoise float64
	// Spacing says whether the tagger reads a space between any two words.
	Spacing Spacing

	// Negatives is for a corpus in which only some of the mentions are marked. If it is above 0,
	// training ignores most unmarked words. It learns only a sample of them as outside any
	// mention: this many for each marked word, drawn anew in each epoch. Fewer give more recall
	// and less precision. With 0, every unmarked word is learnt.
	Negatives float64
}

// DefaultRecipe returns the recipe that did best on dev documents: a CRF over single
// sentences, with a head and a batch size that suit the corpus, and a rate that suits the encoder.
func DefaultRecipe() *Recipe {
	return &Recipe{
		Training: transformer.Training{Epochs: 5, Warmup: 0.1, WeightDecay: 0.01, MaxGradNorm: 1, Dropout: 0.1, Seed: 1},
		Head:     HeadOfCorpus,
	}
}

// PartialRecipe returns the recipe for a corpus in which many mentions are not marked, such
// as the notes that a [Matcher] has annotated. It has one epoch, since with more the tagger
// would memorise the unmarked mentions as being outside any mention.
func PartialRecipe() *Recipe {
	recipe := DefaultRecipe()
	recipe.Epochs, recipe.Negatives, recipe.LayerDecay = 1, 3, 1
	recipe.Passage, recipe.Context, recipe.BatchSize = 128, 16, 6
	return recipe
}

// DissertationRecipe returns the recipe of Gonçalves, "Entity Recognition and
// Linking for Multilingual Biomedical Documents". What it does not state is as
// in the Trainer of transformers.
func DissertationRecipe() *Recipe {
	return &Recipe{Training: transformer.Training{
		Epochs: 10, BatchSize: 32, Accumulation: 2, LearningRate: 5e-5,
		MaxGradNorm: 1, Dropout: 0.1, Seed: 1,
	}}
}

// CardiologyRecipe returns the recipe of Romano, Riccio, Postiglione and Moscato
// (CLEF 2024). It stops early only if it has dev documents. The limit of 30 epochs
// is ours, and the rest that they do not state is as in [DissertationRecipe].
func CardiologyRecipe() *Recipe {
	return &Recipe{Training: transformer.Training{
		Epochs: 30, Patience: 5, BatchSize: 4, LearningRate: 8e-5,
		WeightDecay: 0.2, MaxGradNorm: 1, Dropout: 0.1, Seed: 1,
	}}
}

// Validate names the first setting that is out of range. Training does so too,
// but only once the model and the corpora are loaded.
func (r *Recipe) Validate() error {
	settings := r.Training
	settings.BatchSize, settings.LearningRate = cmp.Or(r.BatchSize, 1), cmp.Or(r.LearningRate, 1) // a run chooses them
	if err := train.Validate(settings); err != nil {
		return err
	}
	if _, err := r.Head.MarshalText(); err != nil {
		return err
	}
	if err := spacings.Check(r.Spacing); err != nil {
		return err
	}
	switch {
	case r.Passage < 0 || r.Context < 0:
		return fmt.Errorf("the passage is %d tokens and the context %d, and neither can be negative", r.Passage, r.Context)
	case !(r.UnknownNoise >= 0 && r.RandomNoise >= 0 && r.UnknownNoise+r.RandomNoise < 1):
		return fmt.Errorf("the shares of noise are %v and %v, and must be at least 0 and together below 1", r.UnknownNoise, r.RandomNoise)
	case !(r.CaseNoise >= 0 && r.CaseNoise <= 1 && r.AccentNoise >= 0 && r.AccentNoise <= 1):
		return fmt.Errorf("the shares of noise in case and accents are %v and %v, and must be from 0 to 1", r.CaseNoise, r.AccentNoise)
	case !(r.SkipEmpty >= 0 && r.SkipEmpty <= 1):
		return fmt.Errorf("the share of empty examples to skip is %v, and must be from 0 to 1", r.SkipEmpty)
	case !(r.Negatives >= 0):
		return fmt.Errorf("the number of negatives for each marked word is %v, and must be at least 0", r.Negatives)
	}
	return nil
}
