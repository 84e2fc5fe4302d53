package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/ner"
)

const tiny = "-data data -model tiny -threads 1 "

func reproduce(t *testing.T, args string) (tables, messages string) {
	t.Helper()
	tables, messages, err := fixture.Program(t, run, args)
	fixture.Check(t, err)
	return tables, messages
}

// column returns a column of the first Markdown table, and fails the test if there is none of that name.
func column(t *testing.T, tables, name string) (cells []string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(regexp.MustCompile(`(?m)(^\|.*\n)+`).FindString(tables)), "\n")
	at := slices.Index(strings.Split(lines[0], "|"), " "+name+" ")
	if at < 0 || len(lines) < 3 {
		t.Fatalf("there is no column %s, or no row, in\n%s", name, tables)
	}
	for _, line := range lines[2:] {
		cells = append(cells, strings.TrimSpace(strings.Split(line, "|")[at]))
	}
	return cells
}

func TestTables(t *testing.T) {
	inDataFolder(t)
	const pooled = "SPACCC and CardioCCC"
	for _, c := range []struct{ args, column, want string }{
		{"symptemist", "Published", "0.6719; 0.6809"},
		{"symptemist", "Notes", "n1; n1 n2"},
		{"symptemist-best -budget 1", "Trained on", "SympTEMIST: 1 texts, 1 mentions"},
		{"symptemist-best -budget 500", "Notes", "n1 n2"},
		{"cantemist -vectors synonyms.vec", "Trained on", "CANTEMIST: 9 texts, 9 mentions; CANTEMIST with copies: 18 texts, 18 mentions"},
		{"symptemist -vectors synonyms.vec", "Trained on", "SympTEMIST: 8 texts, 8 mentions; SympTEMIST with copies: 16 texts, 16 mentions"},
		// Here the only neighbour is below the threshold, so there are no copies.
		{"symptemist -vectors words.vec", "Trained on", "SympTEMIST: 8 texts, 8 mentions; SympTEMIST with copies: 8 texts, 8 mentions"},
		{"drugs-es -vectors synonyms.vec", "Trained on", pooled + ": 16 texts, 16 mentions; " + pooled + ": 16 texts, 48 mentions; " + pooled + " with copies: 32 texts, 32 mentions"},
		{"cardiology -budget 500", "Run", "Cardiology alone; General alone; Then cardiology; Then augmented; Fusion; Fusion and Cutter; Fusion and Adder"},
		{"cardiology -budget 500 -gazetteer gazetteer.tsv", "Dictionary", "; ; ; gazetteer.tsv: 2 names; ; gazetteer.tsv: 2 names; gazetteer.tsv: 2 names"},
		{"cardiology -budget 500 -gazetteer gazetteer.tsv", "Trained on",
			"CardioCCC: 6 texts, 6 mentions; SPACCC: 8 texts, 8 mentions; CardioCCC: 6 texts, 6 mentions; CardioCCC with copies: 12 texts, 12 mentions; ; ; "},
		{"cardiology -budget 500", "Dictionary", "; ; ; Training mentions: 1 names; ; Training mentions: 1 names; Training mentions: 1 names"},
		{"linking-en -gazetteer gazetteer.tsv", "Dictionary", strings.Join(slices.Repeat([]string{"Training mentions and gazetteer.tsv: 6 names"}, 3), "; ")},
		{"dictionaries", "Score", "0.5000; 1.0000; 0.5000; 1.0000"},
		{"dictionaries -gazetteer gazetteer.tsv", "Published", "0.4617; ; 0.4547; 0.5674; 0.4761; ; 0.4765; 0.5909"},
		{"linking-pt -model ./tiny", "Model", "; tiny; tiny; ./tiny; ./tiny"},
		{"linking-it", "Epoch kept", "; 5 of 5; 5 of 5"},
		{"names-fr", "Trained on", "2 pairs; 16 pairs; 11 pairs; 7 pairs; 4 pairs; 18 pairs; 13 pairs; 9 pairs; 6 pairs"},
		{"names-es -vectors words.vec", "Trained on", "2 pairs; 4 pairs; 4 pairs; 2 pairs; 2 pairs"},
	} {
		tables, _ := reproduce(t, tiny+c.args)
		if got := strings.Join(column(t, tables, c.column), "; "); got != c.want {
			t.Errorf("%s: the column %s is\n%s\nwant\n%s\nin\n%s", c.args, c.column, got, c.want, tables)
		}
	}
}

func TestFinishedRunsAreKept(t *testing.T) {
	inDataFolder(t)
	const args = tiny + "-recipe medspan -budget 400 all"
	first, messages := reproduce(t, args)
	work := []string{"training in", "tagging ", "linking 2 mentions", "embedding"}
	for _, step := range work {
		if !strings.Contains(messages, step) {
			t.Errorf("the first run does not say %q:\n%s", step, messages)
		}
	}
	for _, want := range []string{"also in the test set (1)", "Right label, overlapping span", "that of " + sapBERT} {
		if !strings.Contains(first, want) {
			t.Errorf("want %q in\n%s", want, first)
		}
	}
	if got := strings.Count(first, "## "); got != len(experiments) {
		t.Errorf("got %d tables, want %d", got, len(experiments))
	}
	models, _ := filepath.Glob("runs/*/model")
	if len(models) == 0 {
		t.Fatal("no model was saved")
	}
	for _, model := range models {
		fixture.Check(t, os.RemoveAll(model))
	}
	again, messages := reproduce(t, args)
	if diff := cmp.Diff(first, again); diff != "" || regexp.MustCompile("training|"+strings.Join(work, "|")).MatchString(messages) {
		t.Errorf("the second run differs or worked again:\n%s\n%s", diff, messages)
	}
	if _, messages := reproduce(t, tiny+"-recipe medspan -budget 400 -seed 2 symptemist-best"); !strings.Contains(messages, "training in") {
		t.Errorf("another seed took a kept result:\n%s", messages)
	}
}

// withEnvironment calls a function with the environment that the flags describe.
func withEnvironment(t *testing.T, args string, use func(context.Context, *environment) error) error {
	t.Helper()
	_, _, err := fixture.Program(t, func(ctx context.Context) error {
		env := registerFlags()
		defer env.unload()
		flag.Parse()
		return use(ctx, env)
	}, args)
	return err
}

func TestAnInterruptedRunGoesOn(t *testing.T) {
	inDataFolder(t)
	for name, experiment := range map[string]func(context.Context, *environment, *table) error{"symptemist-best": bestRecipe, "linking-it": italian.byEncoder} {
		err := withEnvironment(t, tiny+"-work "+name, func(ctx context.Context, env *environment) error {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			env.progress = func(p medspan.Progress) {
				if p.Epoch != nil && p.Epoch.Number == 2 {
					cancel()
				}
			}
			return experiment(ctx, env, &table{files: env.files, reports: "reports"})
		})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: got %v", name, err)
		}
		if saved, _ := filepath.Glob(name + "/*/checkpoint"); len(saved) != 1 {
			t.Errorf("%s: the checkpoints after the interruption are %v", name, saved)
		}
		resumed, messages := reproduce(t, tiny+name+" -work "+name)
		if strings.Contains(messages, "epoch 2:") || !strings.Contains(messages, "epoch 3:") {
			t.Errorf("%s did not go on from the third epoch:\n%s", name, messages)
		}
		whole, _ := reproduce(t, tiny+name)
		if diff := cmp.Diff(column(t, whole, "Epoch kept"), column(t, resumed, "Epoch kept")) + cmp.Diff(column(t, whole, "Score"), column(t, resumed, "Score")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if left, _ := filepath.Glob(name + "/*/checkpoint"); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	}
}

// The papers' rates teach the tiny model nothing, so this one is higher.
func TestStagesLearnAndAreScored(t *testing.T) {
	inDataFolder(t)
	results := &table{files: new(corpusio.Files), reports: "reports"}
	fixture.Check(t, withEnvironment(t, tiny, func(ctx context.Context, env *environment) error {
		s, err := newCardiologyRun(env, results)
		if err != nil {
			return err
		}
		s.recipe = *ner.DefaultRecipe()
		s.recipe.Epochs, s.recipe.LearningRate = 25, 0.01
		s.dictionary.terms = []medspan.Term{{Name: "tos"}, {Name: "y"}} // no disease, so the Cutter drops all, and the Adder errs once a note
		return errors.Join(s.cardiologyAlone(ctx, "tiny"), s.inStages(ctx, "tiny"), s.fuse(ctx))
	}))
	var got []string
	for _, r := range results.rows {
		got = append(got, fmt.Sprintf("%.2f", r.report.F1))
	}
	if diff := cmp.Diff([]string{"1.00", "1.00", "1.00", "1.00", "1.00", "0.00", "0.67"}, got); diff != "" {
		t.Fatal(diff)
	}
	// Rows 1 and 3 train on the same data, but row 3 starts from the tagger of row 2.
	firstLoss := func(row int) float64 { return results.rows[row-1].report.History.Epochs[0].Loss }
	if fresh, continued := firstLoss(1), firstLoss(3); continued > fresh/2 {
		t.Errorf("the second stage starts at a loss of %v, and a new tagger at %v", continued, fresh)
	}
}

func TestVectorsOfTheTrainingTextsGiveSynonyms(t *testing.T) {
	inDataFolder(t)
	var docs medspan.Corpus
	for i := range 1000 {
		docs = append(docs, marked.Parse(fmt.Sprint(i), fmt.Sprintf("Refiere [%s](S) al caminar %d", []string{"disnea", "ahogo"}[i%2], i)))
	}
	fixture.Check(t, withEnvironment(t, tiny, func(ctx context.Context, env *environment) error {
		more, err := (&tagger{environment: env, train: docs}).withSynonyms(ctx, "es", 0.85)
		if err == nil && !slices.ContainsFunc(more.train, func(doc *medspan.Document) bool { return doc.Text == "Refiere ahogo al caminar 0" }) {
			t.Errorf("none of the %d texts is the first with its synonym", len(more.train))
		}
		return err
	}))
}

func TestScale(t *testing.T) {
	for passes, want := range map[float64]scale{0.25: {1, 10, 0.25}, 1.9: {1, 10, 1}, 3: {3, 10, 1}, 99: {10, 10, 1}} {
		if got := scaleTo(passes, 10); got != want {
			t.Errorf("%v passes: got %v, want %v", passes, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	inDataFolder(t)
	for args, want := range map[string]string{
		"symptemist":                          "-data and -work must",
		"-data data":                          "name an experiment",
		tiny + "symptoms":                     `no experiment "symptoms"`,
		tiny + "all -budget -1":               "-budget is -1",
		tiny + "all -test-share 0":            "-test-share is 0",
		tiny + "all -vectors words.vec":       "name one experiment",
		tiny + "diseases -gazetteer x":        "diseases has no use for -gazetteer",
		tiny + "diseases -vectors lost.vec":   "lost.vec",
		tiny + "-data tiny diseases":          "reading spaccc/brat/train in -data",
		tiny + "-data tiny linking-fr":        "reading symptemist/el/fr/train.txt in -data",
		tiny + "-work gazetteer.tsv names-pt": "gazetteer.tsv",
	} {
		if _, _, err := fixture.Program(t, run, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
	tables, _, err := fixture.Program(t, run, tiny+"-model ./lost linking-en")
	if err == nil || !strings.Contains(tables, "(unfinished)") || len(column(t, tables, "Score")) != 3 {
		t.Errorf("a model that does not load gave %v, and not the rows before it:\n%s", err, tables)
	}
}

func TestRealCorpora(t *testing.T) {
	s := &dataReader{files: new(corpusio.Files), dir: fixture.Data(t)}
	for _, c := range []struct {
		task
		train, gold int
	}{{symptemist, 9092, 3104}, {cantemist, 12397, 3635}, {diseases, 21011, 7884}, {spanishDrugs, 5286, 1718}, {englishDrugs, 5313, 1721}, {italianDrugs, 5384, 1800}} {
		train, _, gold := c.read(s)
		if got := len(train.KeepLabels(c.label).Mentions()); got != c.train || len(gold) != c.gold {
			t.Errorf("%s in %s: %d mentions to train on and %d to find, want %d and %d", c.label, c.language, got, len(gold), c.train, c.gold)
		}
	}
	fixture.Check(t, s.err)

	// The second run scores the links as they were kept. Trigrams with no comparison of words score 0.44.
	args := fmt.Sprint("-data ", s.dir, " -work ", t.TempDir(), " -model ", fixture.Dir("bert"), " -budget 2000 -threads 1 linking-es")
	first, _ := reproduce(t, args)
	second, _ := reproduce(t, args)
	if score := column(t, first, "Score")[0]; score < "0.4500" || score > "0.6190" || column(t, second, "Score")[0] != score {
		t.Errorf("want one lexical score, from 0.45 to the dictionary's ceiling, in\n%s\nand\n%s", first, second)
	}
}
