package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// runMedspan runs a command line, and returns its standard output and its messages.
func runMedspan(t *testing.T, args string) (output, messages string, err error) {
	t.Helper()
	return fixture.Program(t, run, args)
}

func TestAMistakeGetsOneLineAndASuggestion(t *testing.T) {
	for args, want := range map[string]string{
		"anotate x":            `there is no command "anotate": did you mean annotate?`,
		"server":               `there is no command "server": did you mean serve?`,
		"eval":                 `there is no command "eval": did you mean evaluate?`,
		"train_ner":            `there is no command "train_ner": did you mean train-ner?`,
		"help covnert":         `there is no command "covnert": did you mean convert?`,
		"zebra":                `there is no command "zebra": medspan help lists them`,
		"-model m annotate":    "the command comes before its flags, as in medspan annotate -model",
		"annotate --modle m":   "annotate has no flag -modle: did you mean -model?",
		"train-ner -epoch 3":   "train-ner has no flag -epoch: did you mean -epochs?",
		"train-ner -memory 1G": `invalid value "1G" for flag -memory: want a whole number of MB, such as 2048`,
		"version 2":            "unexpected argument 2: version takes none",
	} {
		output, messages, err := runMedspan(t, args)
		corpustest.Equal(t, output+messages+fmt.Sprint(err), want)
	}
}

func TestHelpStartsWithExamplesAndListsEachFlagOnce(t *testing.T) {
	overview, _, err := runMedspan(t, "")
	fixture.Check(t, err)
	for _, s := range subcommands {
		help, _, err := runMedspan(t, s.name+" -h")
		same, _, _ := runMedspan(t, "help "+s.name)
		if err != nil || help != same || !strings.HasPrefix(help, "Examples:\n") || !strings.Contains(overview, "\n  "+s.name+" ") {
			t.Errorf("%s: %v\n%s", s.name, err, help)
		}
	}
	help, _, _ := runMedspan(t, "annotate -h")
	for _, want := range []string{`Main flags:\n(  .*\n)*  -model `, `Writing:\n(  .*\n)*  -resume\n`, `Speed and memory:\n(  .*\n)*  -int8\n`} {
		if !regexp.MustCompile(want).MatchString(help) {
			t.Errorf("want %q in\n%s", want, help)
		}
	}
	corpustest.Equal(t, strings.Count(help, "\n  -threads "), 1)
}

// inFolderOfExamples makes all that the examples in the help name. Tiny models stand for those of the hub.
func inFolderOfExamples(t *testing.T) {
	const header = "filename\tlabel\tstart_span\tend_span\ttext\tcode\n"
	const row, line = "0\tSINTOMA\t8\t14\tdisnea\tR06\n", `{"id":"0","text":"Refiere disnea 0","entities":[{"start":8,"end":14,"label":"SINTOMA"}]}`
	const terms, vectors = "code\tterm\nR06\tdisnea\nR06\tahogo\nR05\ttos\nR05\ttose\nR50\tfiebre\nR50\tpirexia\n", "2 2\ndisnea 1 0\nahogo 1 0.1\n"
	files := map[string]string{
		"icd10.tsv": terms, "symptoms.txt": terms, "terms.tsv": terms, "gazetteer.tsv": terms,
		"mentions.tsv": header + row, "test.tsv": header + row, "linked.tsv": header + row, "corpus/test.tsv": header + row,
		"assessed.jsonl": assessedNotes(30), "predicted.jsonl": assessedNotes(30), "archive.jsonl": line, "tagged.jsonl": line, "new.jsonl": line, "old.jsonl": line,
		"hp.obo":    "format-version: 1.2\n\n[Term]\nid: HP:0000118\nname: Phenotypic abnormality\n\n[Term]\nid: HP:0001945\nname: Fever\nis_a: HP:0000118\n",
		"words.vec": vectors, "cc.es.300.bin": vectors, "word2vec.vec": vectors, "fasttext.bin": vectors,
	}
	for i := range 200 { // a search needs enough names to hold some out
		files["symptoms.txt"] += fmt.Sprintf("X%d\tdolor %d\n", i/4, i)
	}
	for _, folder := range []string{"notes", "cardio", "corpus/train", "corpus/test"} {
		for i := range 6 {
			files[fmt.Sprint(folder, "/", i, ".txt")], files[fmt.Sprint(folder, "/", i, ".ann")] = fmt.Sprint("Refiere disnea ", i), "T1\tSINTOMA 8 14\tdisnea\n"
		}
	}
	fixture.InFolder(t, files)
	for name, tiny := range map[string]string{
		"models/symptoms": "tagger-version1", "dslim/bert-base-NER": "tagger-version1", "models/sapbert": "bert", "FacebookAI/xlm-roberta-base": "xlm-roberta",
	} {
		fixture.Check(t, os.CopyFS(name, os.DirFS(fixture.Dir(tiny))))
		if tiny != "tagger-version1" {
			fixture.EditJSON(t, name+"/config.json", map[string]any{"architectures": []string{"Model"}})
		}
	}
	_, _, err := runMedspan(t, "link -terms icd10.tsv -save models/icd10")
	fixture.Check(t, err)
}

func TestTheExamplesInTheHelpWork(t *testing.T) {
	example, ran := regexp.MustCompile(`(?m)^  (?:echo "(.*)" \| )?medspan (.*)`), 0
	for _, s := range append(subcommands, subcommand{name: "help", help: mainHelp}) {
		if s.name == "serve" { // it would take the port of a real one
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			inFolderOfExamples(t)
			defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
			for _, match := range example.FindAllStringSubmatch(s.help, -1) {
				err := os.WriteFile("stdin", []byte(match[1]), 0o666)
				stdin, openErr := os.Open("stdin")
				fixture.Check(t, errors.Join(err, openErr))
				os.Stdin = stdin
				if _, _, err := runMedspan(t, match[2]); err != nil {
					t.Errorf("%s: %v", match[0], err)
				}
				stdin.Close()
				ran++
			}
		})
	}
	if ran < len(subcommands) {
		t.Errorf("only %d examples were found", ran)
	}
}

func TestOtherSpellingsOfHelpAndVersion(t *testing.T) {
	for args, want := range map[string]string{"help -h": "Examples:", "-h --help": "Examples:", "-v": "medspan ", "--version": "medspan "} {
		if output, _, err := runMedspan(t, args); err != nil || !strings.HasPrefix(output, want) {
			t.Errorf("%s: got %q and %v", args, output, err)
		}
	}
}

func TestAMistakeInTheFlagsIsAUsageError(t *testing.T) {
	fixture.InFolder(t, map[string]string{"a.jsonl": `{"text":"tos"}`})
	for _, args := range []string{
		"convert -o a.jsonl a.jsonl", "evaluate -gold a.jsonl -pred a.jsonl -html a.jsonl", "train-ner -model ./m -train a.jsonl -o out -epochs 0",
	} {
		if _, _, err := runMedspan(t, args); !errors.Is(err, console.ErrUsage) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}
