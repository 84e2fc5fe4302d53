package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
)

const trainAssertionHelp = `
Examples:
  medspan train-assertion -model FacebookAI/xlm-roberta-base -train assessed.jsonl -o models/assertion
  medspan train-assertion -model FacebookAI/xlm-roberta-base -train assessed.jsonl -attrs side -o models/side

Usage: medspan train-assertion -model M -train PATH [-dev PATH] [flags] -o DIR

Train-assertion fine-tunes an encoder to say whether a mention is negated,
uncertain, hypothetical, historical or a relative's, and to give it the attributes
of -attrs. The rules keep deciding a flag that the corpus does not label. It saves
the epoch with the best mean F1 on the dev documents; after Ctrl-C, the best so far.
M and PATH are as in train-ner. Use the result with annotate -classifier DIR.
`

func runTrainAssertion(ctx context.Context, c *cli.Command) error {
	t, recipe := trainingFlags(c, "classifier", "an encoder, or a tagger or a classifier for its encoder"), classifierRecipeFlags(c)
	languageData := cli.LanguageDataFlag(c)
	if err := t.parse(c); err != nil {
		return err
	}
	err := recipe.Validate()
	if err != nil {
		return console.Usagef("%w", err)
	}
	if recipe.LanguageData, err = languageData(); err != nil {
		return err
	}
	train, dev, err := t.prepare(&recipe.Training)
	if err != nil {
		return err
	}
	encoder, err := t.loadEncoder(ctx, recipe.Progress)
	if err != nil {
		return err
	}
	defer encoder.Close()
	classifier, trainErr := assertion.Train(ctx, encoder, train, dev, recipe)
	if classifier == nil {
		return trainErr
	}
	defer classifier.Close()
	printResults(classifier, recipe)
	t.scoreRemark = " for the model alone"
	return t.finish(classifier.Save, classifier.Report().History, recipe.Checkpoint, trainErr)
}

func classifierRecipeFlags(c *cli.Command) *assertion.Recipe {
	defer c.Section(cli.RecipeSection)()
	r := assertion.DefaultRecipe()
	bindTraining(c.Flags, &r.Training)
	c.Flags.Func("flags", "learn only the flags `A,B` of "+strings.Join(r.Flags, ", ")+", or none (default: all that the corpus labels)", func(list string) error {
		r.Flags = slices.DeleteFunc(cli.SplitList(strings.ToLower(list)), func(name string) bool { return name == "none" })
		return nil
	})
	c.Flags.Func("attrs", "also learn the attributes `A,B`, such as side,severity", func(list string) error {
		r.Attributes = append(r.Attributes, cli.SplitList(list)...)
		return nil
	})
	c.Flags.IntVar(&r.MinMarked, "min-marked", r.MinMarked, "leave a flag to the rules on a label that has fewer `mentions` with it")
	c.Flags.BoolVar(&r.IgnoreRules, "ignore-rules", r.IgnoreRules, "do not count the rules' verdict as evidence for the flags that are learnt")
	c.Flags.IntVar(&r.Passage, "passage", r.Passage, "most `tokens` of sentences that are read together; 0 is one sentence")
	c.Flags.IntVar(&r.Context, "context", r.Context, "`tokens` that are also read on each side of a passage, and of its heading")
	c.Flags.Float64Var(&r.SkipEmpty, "skip-empty", r.SkipEmpty, "`share` of the passages with no flag or attribute that each epoch leaves out")
	return r
}

// printResults says what was learnt and how well, and what was not.
func printResults(classifier *assertion.Classifier, recipe *assertion.Recipe) {
	left := slices.DeleteFunc(slices.Clone(recipe.Flags), func(name string) bool { return slices.Contains(classifier.Flags(), name) })
	if len(left) > 0 {
		console.Notef("the rules keep deciding %s: no label has %d such training mentions", strings.Join(left, ", "), max(recipe.MinMarked, 1))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "Learnt\tTraining\tDev\tDev F1\tModel alone\tRules alone\tOn the labels")
	for _, r := range classifier.Report().Results {
		if r.LeftToRules {
			console.Notef("the rules keep deciding %s: the model does no better on dev (-ignore-rules gives it to the model)", r.Name)
		}
		scores := []string{"-", "-", "-"}
		for i, f1 := range []float64{r.F1, r.ModelF1, r.RulesF1} {
			if r.DevMarked > 0 && (i == 0 || slices.Contains(classifier.Flags(), r.Name)) {
				scores[i] = fmt.Sprintf("%.4f", f1)
			}
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\n", r.Name, r.Marked, r.DevMarked, strings.Join(scores, "\t"), strings.Join(r.Labels, ", "))
	}
}
