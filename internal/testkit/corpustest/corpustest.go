// Package corpustest holds what the tests of the corpus formats share.
package corpustest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/medspan/medspan"
)

// Equal ends the test if the values differ. Nil and empty are the same.
func Equal(t testing.TB, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// ErrorAt checks that err is a parse error at the line, and that it names the cause.
func ErrorAt(t testing.TB, err error, line int, cause string) {
	t.Helper()
	positioned, ok := errors.AsType[*medspan.ParseError](err)
	if !ok || positioned.Line != line || !strings.Contains(positioned.Err.Error(), cause) {
		t.Errorf("got error %v, want one at line %d about %q", err, line, cause)
	}
}

// SkippedLines returns a Skip function for a lenient reader, which adds to lines.
func SkippedLines(t testing.TB, lines *[]int) func(error) {
	return func(err error) {
		positioned, ok := errors.AsType[*medspan.ParseError](err)
		if !ok {
			t.Fatalf("skipped without a position: %v", err)
		}
		*lines = append(*lines, positioned.Line)
	}
}

// SavedForms returns a file of lines in the forms that editors save it in, by name.
func SavedForms(clean string) map[string]string {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		return encoded
	}
	return map[string]string{
		"clean":            clean,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"CRLF twice":       strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"BOM":              "\ufeff" + clean,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no final newline": strings.TrimRight(clean, "\n"),
		"blank rows":       "\n" + clean + " \n\t\n\n",
	}
}

var pieces = []string{
	"tos", "Náusea", "e\u0301", "癌", "😷", "5 µg", "O", "T1", `"`, "#", "|t|", ",", ";", "<b>",
	" ", " ", " ", " ", ". ", "\n", "\n\n", "\r\n", "\t", "\u00a0", "\u2028",
}

// Random returns valid documents with awkward texts, the same for one seed.
// Their mentions nest, cross, repeat, have gaps and cut words.
func Random(seed uint64, documents int) medspan.Corpus {
	random := rand.New(rand.NewPCG(seed, 0))
	corpus := make(medspan.Corpus, documents)
	for i := range corpus {
		var text strings.Builder
		for range 4 + random.IntN(30) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		corpus[i] = &medspan.Document{ID: fmt.Sprintf("note-%04d", i), Text: "Hoy " + text.String()}
		for n := range random.IntN(6) {
			corpus[i].Add(randomEntity(random, corpus[i].Text, n+1))
		}
	}
	return corpus
}

func randomEntity(random *rand.Rand, text string, number int) medspan.Entity {
	var edges []int
	for offset := range text + "." {
		edges = append(edges, offset)
	}
	random.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	e := medspan.Entity{ID: fmt.Sprint("T", number), Label: []string{"SINTOMA", "Simple-chemical"}[random.IntN(2)]}
	e.Span = medspan.Span{Start: min(edges[0], edges[1]), End: max(edges[0], edges[1])}

	at := slices.Sorted(slices.Values(edges[:4]))
	if gap := text[at[1]:at[2]]; random.IntN(4) == 0 && strings.TrimSpace(gap) != "" {
		e.Span = medspan.Span{Start: at[0], End: at[3]}
		e.Fragments = []medspan.Span{{Start: at[0], End: at[1]}, {Start: at[2], End: at[3]}}
	}
	if random.IntN(2) == 0 {
		e.Links = []medspan.Link{{Code: []string{"8041/3/H", "11+22", "OMIM:215600", "900000000000207008"}[random.IntN(4)]}}
	}
	if random.IntN(4) == 0 {
		e.Attrs = map[string]string{"Severe": "", "Certainty": "low"}
	}
	return e
}
