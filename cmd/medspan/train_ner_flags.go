package main

import (
	"cmp"
	"flag"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
)

var presets = map[string]func() *ner.Recipe{
	"default": ner.DefaultRecipe, "partial": ner.PartialRecipe, "dissertation": ner.DissertationRecipe, "cardiology": ner.CardiologyRecipe,
}

// taggerRecipeFlags registers -recipe and the flags that change it. After parsing,
// the function that it returns gives the recipe, for a corpus that the matcher marks or for
// a labelled one. The order of the flags does not matter.
func taggerRecipeFlags(c *cli.Command) func(matched bool) (*ner.Recipe, error) {
	defer c.Section(cli.RecipeSection)()
	preset := c.Flags.String("recipe", "", "the `name` of the recipe that the other flags change: default, dissertation, cardiology, or\n"+
		"partial for a corpus in which many mentions are not marked (default: partial with -match, and otherwise default)")
	bindTaggerRecipe(c.Flags, ner.DefaultRecipe())
	return func(matched bool) (recipe *ner.Recipe, err error) {
		name := cmp.Or(*preset, "default")
		if matched {
			name = cmp.Or(*preset, "partial")
		}
		if presets[name] == nil {
			return nil, console.Usagef("-recipe is default, dissertation, cardiology or partial, not %q", name)
		}
		recipe, recipeFlags := presets[name](), flag.NewFlagSet("", flag.ContinueOnError)
		if matched { // whatever the recipe, the matcher misses mentions
			recipe.Negatives = ner.PartialRecipe().Negatives
		}
		bindTaggerRecipe(recipeFlags, recipe)
		c.Flags.Visit(func(given *flag.Flag) {
			if recipeFlags.Lookup(given.Name) != nil && err == nil {
				err = recipeFlags.Set(given.Name, given.Value.String())
			}
		})
		if err != nil {
			return nil, err
		}
		if err := recipe.Validate(); err != nil {
			return nil, console.Usagef("%w", err)
		}
		return recipe, nil
	}
}

func bindTaggerRecipe(flags *flag.FlagSet, r *ner.Recipe) {
	bindTraining(flags, &r.Training)
	flags.Lookup("batch").Usage += " (default: by the size of the corpus)"
	flags.TextVar(&r.Head, "head", r.Head, "the `kind` of head: plain, crf, crf-per-label for mentions of different labels that overlap, or the CRF that suits the corpus")
	flags.IntVar(&r.Passage, "passage", r.Passage, "most `tokens` of sentences that are tagged together; 0 is one sentence")
	flags.IntVar(&r.Context, "context", r.Context, "`tokens` that are also read on each side of a passage")
	flags.Float64Var(&r.UnknownNoise, "unknown-noise", r.UnknownNoise, "`share` of the tokens swapped for the unknown one")
	flags.Float64Var(&r.RandomNoise, "random-noise", r.RandomNoise, "`share` of the tokens swapped for a random one")
	flags.Float64Var(&r.CaseNoise, "case-noise", r.CaseNoise, "`share` of the passages read all in lower case or all in capitals")
	flags.Float64Var(&r.AccentNoise, "accent-noise", r.AccentNoise, "`share` of the passages read with no accents")
	flags.TextVar(&r.Spacing, "spacing", r.Spacing, "the `kind` of spacing that the tagger reads: spaced between any two words, as written, or that of the corpus")
	flags.Float64Var(&r.Negatives, "negatives", r.Negatives, "if not all mentions are marked, the `number` of unmarked words to learn for each marked one; 0 learns them all (default: 3 with -match)")
	flags.BoolVar(&r.NewHead, "new-head", r.NewHead, "if the model is a tagger, keep only its encoder")
	flags.Float64Var(&r.SkipEmpty, "skip-empty", r.SkipEmpty, "`share` of the passages with no mention that each epoch leaves out")
}
