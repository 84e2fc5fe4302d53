package main

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const (
	note        = "Náusea y tos."
	annotations = "T1\tSINTOMA 0 6\tNáusea\nT2\tSINTOMA 9 12\ttos\n"
	header      = "filename\tlabel\tstart_span\tend_span\ttext\n"
	twoRows     = header + "a\tSINTOMA\t0\t6\tNáusea\na\tSINTOMA\t9\t12\ttos\n"
)

// inFolder moves the test into a new folder that holds a small corpus and the files.
func inFolder(t *testing.T, files map[string]string) {
	files["gold/a.txt"], files["gold/a.ann"] = note, annotations
	fixture.InFolder(t, files)
}

// convert runs the program, and returns its messages.
func convert(t *testing.T, args string) (string, error) {
	_, messages, err := runMedspan(t, "convert "+args)
	return messages, err
}

func TestThroughEveryFormat(t *testing.T) {
	inFolder(t, map[string]string{})
	for _, args := range []string{
		"-o 1.jsonl gold", "1.jsonl -o 2.pubtator", "-to conll -scheme BILOU -o 3 2.pubtator",
		"-from conll -to tsv -o 4.tsv 3", "-texts gold -to brat -o back 4.tsv",
	} {
		messages, err := convert(t, args)
		fixture.Check(t, err)
		corpustest.Equal(t, messages, "")
	}
	corpustest.Equal(t, []string{read(t, "4.tsv"), read(t, "back/a.txt"), read(t, "back/a.ann")}, []string{twoRows, note, annotations})
}

func TestInputFlags(t *testing.T) {
	inFolder(t, map[string]string{
		"latin/a.txt": "N\xe1usea y tos.", "latin/a.ann": "T1\tSINTOMA 0 6\tN\xe1usea\nT2\tSINTOMA 9 12\ttos\n",
		"english/a.txt": note, "english/a.ann": "T1\tSYMPTOM 9 12\ttos\nT2\tOTHER 7 8\ty\n",
		"bare/a.ann": annotations, "damaged.tsv": twoRows + "a\tSINTOMA\t0\t2\tno\n",
		"gold/b.txt": "Nada.", "other/a.txt": "Otro texto.", "note.md": note,
	})
	for _, test := range []struct{ args, want, message string }{
		{"gold/a.txt", twoRows, ""},
		{"gold/a.ann", twoRows, ""},
		{"-from text gold/a.txt", header, ""},
		{"-from text gold", header, ""},
		{"-from text note.md", header, ""},
		{"-encoding latin1 latin", twoRows, ""},
		{"-texts gold bare", twoRows, ""},
		{"-rename SYMPTOM=SINTOMA -labels SINTOMA gold english", twoRows, ""},
		{"-labels sintoma gold", header, "no mention has the label sintoma; the input has SINTOMA"},
		{"-lenient -texts gold damaged.tsv", twoRows, "skipped damaged.tsv:4:"},
		{"gold other", twoRows, "added ~2"},
	} {
		messages, err := convert(t, "-o out.tsv "+test.args)
		fixture.Check(t, err)
		if got := read(t, "out.tsv"); got != test.want || !strings.Contains(messages, test.message) || test.message == "" && messages != "" {
			t.Errorf("%s: got %q and the messages %q", test.args, got, messages)
		}
	}
}

func TestLossesAreReported(t *testing.T) {
	inFolder(t, map[string]string{
		"rich/a.txt": note,
		"rich/a.ann": annotations + "T3\tX 0 12\tNáusea y tos\nN1\tReference T2 ICD:R05\t\nA1\tNegated T1\nR1\tCon A:T1 B:T2\n",
	})
	messages, err := convert(t, "-o out.conll rich")
	fixture.Check(t, err)
	corpustest.Equal(t, messages, "medspan: conll has no place for nested mentions, which were dropped (2)\nmedspan: conll has no place for attributes and notes (1)\n"+
		"medspan: conll has no place for assertions, such as that a mention is negated (1)\n"+
		"medspan: conll has no place for codes (1)\nmedspan: conll has no place for relations and other records (1)\n")

	inFolder(t, map[string]string{
		"UP/A.TXT": note,
		"UP/A.ANN": "T1\tX 0 6;9 12\tNáusea tos\nN1\tReference T1 ICD:R05\t\nN2\tReference T1 ICD:R11\t\nR1\tCon A:T1 B:T1\n",
	})
	for args, want := range map[string]string{
		"-o a.tsv -rules symptemist UP/A.TXT": "the gaps of discontinuous mentions, which were filled (1)",
		"-o a.pubtator UP":                    "codes after an entity's first (1)",
		"-o new/ -sentences UP/A.ANN":         "sentences have no place for relations",
	} {
		if messages, err := convert(t, args); err != nil || !strings.Contains(messages, want) {
			t.Errorf("%s: got %q and %v, want %q", args, messages, err, want)
		}
	}
}

func TestErrorsNameTheCauseAndLeaveTheOutput(t *testing.T) {
	inFolder(t, map[string]string{
		"out.jsonl": "mine", "latin.txt": "N\xe1usea", "gold.tsv": twoRows, "ncbi.txt": "1|t|Title\n1|a|\n", "empty/.DS_Store": "", "a.dat": "",
	})
	for args, cause := range map[string]string{
		"":                                 "name a corpus",
		"missing":                          "missing",
		"empty":                            "holds no documents",
		"a.dat":                            "-from",
		"latin.txt":                        "latin.txt:1: text is not valid UTF-8",
		"-encoding utf-8 latin.txt":        "not valid UTF-8",
		"gold.tsv":                         "-texts",
		"ncbi.txt":                         "-from pubtator",
		"-to conll -scheme IOX gold":       "unknown tag scheme",
		"-to brat gold":                    "needs a folder",
		"-to brat -o - gold":               "name it with -o",
		"out.jsonl":                        "is an input",
		"-o a.ann gold":                    "name the format with -to",
		"-o empty gold":                    "is a folder",
		"-to brat -o gold -from text gold": "-replace-input",
	} {
		if _, err := convert(t, "-o out.jsonl "+args); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error about %q", args, err, cause)
		}
	}
	corpustest.Equal(t, []string{read(t, "out.jsonl"), read(t, "gold/a.ann")}, []string{"mine", annotations})
}

func TestStats(t *testing.T) {
	inFolder(t, map[string]string{})
	_, err := convert(t, "-stats -o stats gold")
	fixture.Check(t, err)
	lines := strings.Split(read(t, "stats"), "\n")
	corpustest.Equal(t, lines[0], "documents 1, sentences 1, words 4")
	corpustest.Equal(t, strings.Fields(lines[3]), strings.Fields("SINTOMA 2 2 2 0 0 4.5 1.0"))
}

func TestUsersKeysSurviveConvert(t *testing.T) {
	input := corpustest.RandomKeys(2, 500)
	inFolder(t, map[string]string{"in.jsonl": input})
	for _, args := range []string{"-o between.jsonl.gz in.jsonl", "-o out.jsonl between.jsonl.gz"} {
		messages, err := convert(t, args)
		fixture.Check(t, err)
		corpustest.Equal(t, messages, "")
	}
	corpustest.SameKeys(t, read(t, "out.jsonl"), input, true)
}

func TestTheAdviceOnAnEncodingDoesNoHarm(t *testing.T) {
	inFolder(t, map[string]string{"gold/b.txt": "N\xe1usea", "c.txt": "N\xe1usea"})
	for args, advised := range map[string]bool{"gold": false, "gold/a.txt c.txt": false, "c.txt": true} {
		_, err := convert(t, args)
		if err == nil || !strings.Contains(err.Error(), "convert this file to UTF-8, or read it alone") || strings.Contains(err.Error(), "-encoding") != advised {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestATaskThatWasNeverLabelledBecomesNoGold(t *testing.T) {
	const done = `{"id":1,"data":{"text":"Sin cambios"},"annotations":[{"result":[]}]}`
	const waiting = `{"id":2,"data":{"text":"Tiene tos"},"annotations":[]}`
	fixture.InFolder(t, map[string]string{"begun.json": "[" + done + "," + waiting + "]", "new.json": "[" + waiting + "]"})
	for args, kept := range map[string]bool{"-to conll begun.json": false, "-sentences begun.json": false, "begun.json": true, "-to conll new.json": true} {
		output, messages, err := runMedspan(t, "convert "+args)
		if err != nil || strings.Contains(output, "tos") != kept || strings.Contains(messages, "were left out, since") == kept {
			t.Errorf("%s: got %s%s and %v", args, messages, output, err)
		}
	}
}
