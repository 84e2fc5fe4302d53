package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

const mentionsHeader = "filename\tmark\tlabel\toff0\toff1\tspan"

func inLinkFolder(t *testing.T) {
	fixture.InFolder(t, map[string]string{
		"terms.txt": "R05||Tos|tos seca\nI50||Insuficiencia cardiaca\n", "more.csv": "code,term\nX1,IC\nX2,tos\n",
		"notes/a.txt":  "Insuficiencia cardiaca (IC). \"Tos\"",
		"mentions.tsv": mentionsHeader + "\r\na\tT1\tS\t24\t26\tIC\r\na\tT2\tS\t29\t34\t\"Tos\"\r\n",
		"gold.csv":     "filename,label,start,end,code,text\na,S,29,34,GOLD,\"\"\"Tos\"\"\"\na,S,x,34,GOLD,tos\na,S,0,3,GOLD,zzz\n",
		"used.tsv":     mentionsHeader + "\tcode\nb\tT1\tS\t0\t2\tIC\tX3\n",
	})
	fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("roberta"))))
}

// withoutDetails cuts the name, the system and the confidence off each row of a table that has them.
func withoutDetails(table string) string {
	if !strings.Contains(table, "\tname\tsystem\tconfidence\n") {
		return table
	}
	return regexp.MustCompile(`(\t[^\t\n]*){3}\n`).ReplaceAllString(table, "\n")
}

func TestLink(t *testing.T) {
	inLinkFolder(t)
	table := func(first, second string) string {
		return mentionsHeader + "\tcode\na\tT1\tS\t24\t26\tIC\t" + first + "\na\tT2\tS\t29\t34\t\"Tos\"\t" + second + "\n"
	}
	for _, c := range [][2]string{
		{"-terms terms.txt mentions.tsv", table("", "R05")},
		{"-terms terms.txt -texts notes mentions.tsv", table("I50", "R05")},
		{"-terms more.csv -terms terms.txt mentions.tsv", table("X1", "X2")},
		{"-terms more.csv -train used.tsv -texts notes -threshold 0.9 mentions.tsv", table("", "")},
		{"-terms more.csv -train used.tsv mentions.tsv", table("X3", "X2")},
		{"-terms terms.txt -encoder encoder -pooling cls -dense-weight 0.1 -save saved", ""},
		{"-linker saved -terms more.csv -save deeper/saved", ""},
		{"-linker deeper/saved mentions.tsv", table("X1", "R05")},
		{"-linker deeper/saved -encoder encoder -pooling cls mentions.tsv", table("X1", "R05")},
		{"-terms Z=more.csv -rename S=Z mentions.tsv", table("X1", "X2")},
		{"-terms Z=more.csv used.tsv", mentionsHeader + "\tcode\nb\tT1\tS\t0\t2\tIC\tX3\n"},
		{"-terms more.csv -labels Z mentions.tsv", table("", "")},
		{"-terms terms.txt -terms more.csv -save two", ""},
		{"-linker two -terms used.tsv mentions.tsv", table("X1", "R05")},
		{"-terms terms.txt -lenient gold.csv", "filename\tlabel\tstart\tend\tcode\ttext\na\tS\t29\t34\tR05\t\"\"\"Tos\"\"\"\na\tS\tx\t34\tGOLD\ttos\na\tS\t0\t3\t\tzzz\n"},
	} {
		if got, _, err := runMedspan(t, "link "+c[0]); err != nil || withoutDetails(got) != c[1] {
			t.Errorf("%s: got %q, %v, want %q", c[0], got, err, c[1])
		}
	}
	if _, err := os.Stat("saved.partial"); err == nil {
		t.Error("the cache of vectors is left behind")
	}
}

func TestLinkErrors(t *testing.T) {
	inLinkFolder(t)
	for args, want := range map[string]string{
		"mentions.tsv":                                    "name a terminology",
		"-terms terms.txt":                                "name one table",
		"-terms terms.txt gold.csv":                       "gold.csv:3: start",
		"-terms terms.txt -o mentions.tsv mentions.tsv":   "is an input",
		"-terms terms.txt -save notes":                    "would remove a.txt",
		"-terms terms.txt -dense-weight 0.5 mentions.tsv": "needs an encoder",
		"-train mentions.tsv mentions.tsv":                "no mention has a code",
		"-linker encoder mentions.tsv":                    "no saved linker",
	} {
		if output, _, err := runMedspan(t, "link "+args); err == nil || !strings.Contains(err.Error(), want) || output != "" {
			t.Errorf("%s: got %q and %v, want an error with %q", args, output, err, want)
		}
	}
}

func TestForceDiscardsTheVectorsOfAnInterruptedSave(t *testing.T) {
	fixture.InFolder(t, map[string]string{"terms.txt": "R05||tos\n", "saved.partial": "medspan vector cache 9 of a later release\n"})
	fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("roberta"))))
	const args = "link -terms terms.txt -encoder encoder -save saved"
	if _, _, err := runMedspan(t, args); err == nil {
		t.Error("a cache that does not fit was used")
	}
	_, _, err := runMedspan(t, args+" -force")
	fixture.Check(t, err)
}
