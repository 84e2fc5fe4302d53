package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/console"
)

const evaluateHelp = `
Examples:
  medspan evaluate -gold test.tsv -pred tagged.jsonl -html report.html
  medspan evaluate -gold test.tsv -pred linked.tsv -task link -rules symptemist -json
  medspan evaluate -gold assessed.jsonl -pred predicted.jsonl -task assertion -html errors.html
  medspan evaluate -gold corpus/test -pred new.jsonl -baseline old.jsonl -train corpus/train

Usage: medspan evaluate -gold PATH -pred PATH [flags]

Evaluate scores predicted mentions, their codes or their assertions against the
gold. PATH is a folder of .txt and .ann files, or a file in a format of -from.
`

func runEvaluate(ctx context.Context, c *cli.Command) (err error) {
	e := evaluation{in: cli.InputFlags(c)}
	var trainPaths console.Strings
	goldPath := c.Flags.String("gold", "", "`path` of the gold annotations")
	predPath := c.Flags.String("pred", "", "`path` of the predictions")
	predIn := e.in.SecondInput(c, "pred")
	task := c.Flags.String("task", "ner", "`what` to score: ner (span and label), link (the code too) or assertion (negated, uncertain and the other flags)")
	c.Flags.TextVar(&e.cfg.Rules, "rules", eval.DefaultRules, "`name` of the rules: default, ncbi (any shared id is right), or those of the official symptemist, multicardioner or cantemist scorer")
	c.Flags.StringVar(&e.in.Strict, "strict", "", "in CoNLL files, count only mentions that are well formed in this `scheme`: IOB1, IOB2, IOBES or BILOU")
	c.Flags.Var(&trainPaths, "train", "`path` of the training corpus, to score seen and unseen mentions; may repeat")
	baselinePath := c.Flags.String("baseline", "", "`path` of another system's predictions, for a paired test")
	c.Flags.IntVar(&e.cfg.Resamples, "resamples", 1000, "`number` of draws for the confidence intervals and the paired test")
	c.Flags.Uint64Var(&e.cfg.Seed, "seed", 0, "`seed` of the draws")
	asJSON := c.Flags.Bool("json", false, "write the report as JSON")
	htmlPath := c.Flags.String("html", "", "also write a page that shows the errors in the texts to this `file`")
	historyPath := c.Flags.String("history", "", "with -html, draw the learning curve in this `file` of train-ner's")
	if err := c.ParseFlagsOnly("name the gold with -gold and the predictions with -pred"); err != nil {
		return err
	}
	if *goldPath == "" || *predPath == "" {
		return console.Usagef("name the gold with -gold and the predictions with -pred")
	}
	e.task = strings.ToLower(*task)
	if scorers[e.task] == nil {
		return console.Usagef("-task is ner, link or assertion, not %q", *task)
	}
	formats := []corpusio.Format{e.in.FormatOf(*goldPath), predIn().FormatOf(*predPath)}
	if formats[0].IsTable() && formats[1].IsTable() {
		e.in.Rules = e.cfg.Rules // the official scorer could read these very files
	}
	e.in.CodesInNotes = e.in.CodesInNotes || e.cfg.Rules == eval.CANTEMIST
	files := e.in.Files
	if err := cmp.Or(e.in.Declare(*goldPath), predIn().Declare(*predPath), files.AddInputs(append(trainPaths, *baselinePath, *historyPath)...)); err != nil {
		return err
	}
	if err := files.Check(corpusio.Output{Path: *htmlPath}, corpusio.Output{Path: corpusio.Standard}); err != nil {
		return err
	}
	history, err := readHistory(files, *historyPath, *htmlPath)
	if err != nil {
		return err
	}

	if e.gold, e.goldTexts, err = e.in.MentionsAndTexts(*goldPath); err != nil {
		return err
	}
	e.goldTexts, e.rejected = cli.WithoutRejected(e.goldTexts)
	e.goldPath, e.predIn = *goldPath, predIn()
	for _, doc := range e.goldTexts {
		e.cfg.Documents = append(e.cfg.Documents, doc.ID)
	}
	if len(trainPaths) > 0 {
		if e.cfg.Training, err = e.in.WithoutTexts().Mentions(trainPaths...); err != nil {
			return err
		}
	}
	if *baselinePath != "" {
		if e.cfg.Baseline, _, err = e.score(ctx, *baselinePath); err != nil {
			return err
		}
	}
	report, texts, err := e.score(ctx, *predPath)
	if err != nil {
		return err
	}
	if slices.Contains(formats, corpusio.CoNLL) {
		report.Mode = "lenient"
		if e.in.Strict != "" {
			report.Mode = "strict " + strings.ToUpper(e.in.Strict)
		}
	}

	report.History = history
	if *htmlPath != "" {
		if err := files.WriteFile(*htmlPath, func(w io.Writer) error { return report.WriteHTML(w, texts) }); err != nil {
			return err
		}
	}
	if *asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	_, err = fmt.Print(report)
	return err
}

func readHistory(files *corpusio.Files, path, htmlPath string) (history medspan.History, err error) {
	switch {
	case path == "":
		return history, nil
	case htmlPath == "":
		return history, console.Usagef("-history is drawn in the page: name one with -html")
	}
	file, err := files.Open(path, "")
	if err != nil {
		return history, err
	}
	defer file.Close()
	if history, err = medspan.ReadHistory(file); err != nil {
		return history, fmt.Errorf("%s: %w", path, err)
	}
	return history, nil
}

type scorer func(gold, predicted []medspan.Mention, cfg *eval.Config) (*eval.Report, error)

var scorers = map[string]scorer{"ner": eval.NER, "link": eval.Linking, "assertion": eval.Assertion}

// An evaluation is what the system and its baseline have in common.
type evaluation struct {
	in, predIn *cli.Input
	goldPath   string
	task       string
	cfg        eval.Config
	gold       []medspan.Mention
	goldTexts  medspan.Corpus
	// rejected has the IDs of the gold's documents that are not scored.
	rejected map[string]bool
}

// score returns the report on the predictions at a path, and the texts of
// both the predictions and the gold.
func (e *evaluation) score(ctx context.Context, path string) (*eval.Report, medspan.Corpus, error) {
	predicted, texts, err := e.predIn.MentionsAndTexts(path)
	if err != nil {
		return nil, nil, err
	}
	predicted = slices.DeleteFunc(predicted, func(m medspan.Mention) bool { return e.rejected[m.Document] })
	report, err := scorers[e.task](e.gold, predicted, &e.cfg)
	if err == nil && len(predicted) == 0 && len(texts) > 0 && !e.sharesDocument(texts) {
		err = fmt.Errorf("%w: they share no document", eval.ErrDisjoint)
	}
	switch {
	case errors.Is(err, eval.ErrNotAssessed):
		return nil, nil, fmt.Errorf("%s: %w\nAssess them first, with medspan annotate, and write JSONL, brat, BioC or a table", path, err)
	case errors.Is(err, eval.ErrNoGold) && e.task == "assertion":
		return nil, nil, fmt.Errorf("%s: %w\nCheck the path and -labels. docs/formats.md lists the attributes that are read as flags", e.goldPath, err)
	case errors.Is(err, eval.ErrNoGold):
		path = e.goldPath
		fallthrough
	case errors.Is(err, eval.ErrDisjoint):
		return nil, nil, fmt.Errorf("%s: %w\nCheck the paths. -rename maps labels, and -note-codes reads codes from brat notes", path, err)
	case err != nil:
		return nil, nil, err
	}
	if n := countChanged(e.goldTexts, texts); n > 0 {
		report.Notes = append(report.Notes, fmt.Sprint("Documents whose text differs from the gold's, so that offsets may not compare: ", n))
	}
	return report, slices.Concat(texts, e.goldTexts), ctx.Err()
}

// sharesDocument distinguishes a system that found nothing from predictions for another corpus.
func (e *evaluation) sharesDocument(predicted medspan.Corpus) bool {
	ids := map[string]bool{}
	for _, doc := range predicted {
		ids[doc.ID] = true
	}
	return slices.ContainsFunc(e.gold, func(m medspan.Mention) bool { return ids[m.Document] })
}

// countChanged counts the documents whose text differs from the gold's. It ignores
// the kind of white space, which CoNLL does not keep.
func countChanged(gold, predicted medspan.Corpus) (changed int) {
	blank := func(text string) string {
		return strings.TrimRight(strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) {
				return ' '
			}
			return r
		}, text), " ")
	}
	goldText := map[string]string{}
	for _, doc := range gold {
		goldText[doc.ID] = doc.Text
	}
	for _, doc := range predicted {
		if text, shared := goldText[doc.ID]; shared && blank(text) != blank(doc.Text) {
			changed++
		}
	}
	return changed
}
