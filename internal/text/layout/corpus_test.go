package layout_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/layout"
)

var corpora = []string{"symptemist/ner/train", "multicardioner/cardioccc-es/dev", "cantemist/norm/train", "assertion/e3c"}

func readCorpus(tb testing.TB, name string) medspan.Corpus {
	folders := []string{name}
	if strings.HasSuffix(name, "e3c") {
		folders = []string{name + "/en", name + "/es", name + "/fr", name + "/it"}
	}
	var all medspan.Corpus
	for _, folder := range folders {
		corpus, err := brat.ReadDir(os.DirFS(fixture.Data(tb, folder)), nil)
		fixture.Check(tb, err)
		all = append(all, corpus...)
	}
	return all
}

// starts holds where the blocks and sentences of a text start, and where its headings end.
type starts struct{ blocks, sentences, afterHeadings map[int]bool }

func startsOf(text string) starts {
	l := layout.Of(text, language.Builtin().Of(text, ""))
	s := starts{map[int]bool{}, map[int]bool{}, map[int]bool{}}
	for _, block := range l.Blocks {
		s.blocks[block.Start] = true
	}
	for sentence := range l.Sentences(layout.Span{End: len(text)}) {
		s.sentences[sentence.Start] = true
	}
	for _, section := range l.Sections {
		s.afterHeadings[section.Heading.End] = true
	}
	return s
}

// capitals keeps every offset.
func capitals(text string) string {
	return strings.Map(func(r rune) rune {
		if upper := unicode.ToUpper(r); utf8.RuneLen(upper) == utf8.RuneLen(r) {
			return upper
		}
		return r
	}, text)
}

// wrap turns spaces into line breaks, and so keeps every offset.
func wrap(text string, width int, widthOf func(rune) float64) string {
	wrapped := []byte(text)
	space, column, atSpace := -1, 0.0, 0.0
	for i, r := range text {
		column += widthOf(r)
		switch {
		case r == '\n':
			space, column = -1, 0
		case r == ' ' && i+1 < len(text) && text[i+1] > ' ' && column > 1:
			space, atSpace = i, column
		case r > ' ' && column > float64(width) && space >= 0:
			wrapped[space], space, column = '\n', -1, column-atSpace
		}
	}
	return string(wrapped)
}

func fixedWidth(rune) float64 { return 1 }

func proportionalWidth(r rune) float64 {
	switch {
	case strings.ContainsRune(" iíljtfrI.,:;()/-", r):
		return 0.6
	case strings.ContainsRune("mwMW%", r):
		return 1.8
	case unicode.IsUpper(r):
		return 1.45
	}
	return 1.15
}

// A rate counts faults among cases.
type rate struct{ faults, cases int }

func (r *rate) add(fault bool) {
	r.cases++
	if fault {
		r.faults++
	}
}

func (r rate) percent() float64 { return 100 * float64(r.faults) / float64(r.cases) }
func (r rate) String() string {
	return fmt.Sprintf("%d of %d (%.2f%%)", r.faults, r.cases, r.percent())
}

func crossings(doc *medspan.Document, cuts map[int]bool, r *rate) {
	for _, e := range doc.Entities {
		crosses := false
		for i := e.Start + 1; i < e.End && len(e.Fragments) < 2; i++ {
			crosses = crosses || cuts[i]
		}
		r.add(crosses)
	}
}

// cutByUnicode counts the mentions that cross a sentence break of UAX #29, less
// the breaks with no space and those at one line break before lower case.
var cutByUnicode = map[string]int{corpora[0]: 8, corpora[1]: 9, corpora[2]: 1, corpora[3]: 1}

func TestFewMentionsAreCut(t *testing.T) {
	for _, name := range corpora {
		var blocks, sentences, headings, inCapitals, differ rate
		for _, doc := range readCorpus(t, name) {
			tidy, twin := startsOf(doc.Text), startsOf(capitals(doc.Text))
			crossings(doc, tidy.blocks, &blocks)
			crossings(doc, tidy.sentences, &sentences)
			crossings(doc, tidy.afterHeadings, &headings)
			crossings(doc, twin.sentences, &inCapitals)
			for start := range tidy.sentences {
				differ.add(!twin.sentences[start])
			}
			for start := range twin.sentences {
				if !tidy.sentences[start] {
					differ.faults++
				}
			}
		}
		t.Logf("%s: mentions across blocks %v, sentences %v, a heading's end %v, sentences in capitals %v; sentence starts that differ in capitals %v",
			name, blocks, sentences, headings, inCapitals, differ)
		if blocks.faults > 0 || sentences.faults > cutByUnicode[name] || headings.percent() > 0.15 || inCapitals.percent() > 0.2 || differ.percent() > 1.5 {
			t.Errorf("%s: too many faults", name)
		}
	}
}

func TestInvisibleCharactersChangeLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var differ rate
	for _, doc := range readCorpus(t, corpora[1]) {
		text := wrap(doc.Text, 72, fixedWidth)
		var noisy strings.Builder
		moved := map[int]int{}
		for i, r := range text {
			if random.IntN(20) == 0 {
				noisy.WriteString([]string{"\u200b", "\ufeff", "\u200e"}[random.IntN(3)])
			}
			moved[i] = noisy.Len()
			noisy.WriteRune(r)
		}
		want, got := startsOf(text), startsOf(noisy.String())
		for i := range text {
			if want.sentences[i] || got.sentences[moved[i]] {
				differ.add(want.sentences[i] != got.sentences[moved[i]])
			}
		}
	}
	t.Logf("sentence starts that differ: %v", differ)
	if differ.percent() > 0.2 {
		t.Error("too many faults")
	}
}

// judgeBreaks compares the blocks of a wrapped text with the lines of its source.
// A break at a sentence's end does no harm either way, and is not counted.
func judgeBreaks(source, wrapped string, tidy starts, cut, joined *rate) {
	got := startsOf(wrapped)
	for i := 1; i+1 < len(source); i++ {
		if wrapped[i] != '\n' {
			continue
		}
		before := strings.TrimRight(source[:i], " \r")
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(source[i+1:])
		switch {
		case source[i] == ' ':
			if !tidy.sentences[i+1] {
				cut.add(got.blocks[i+1])
			}
		case !strings.ContainsRune(".\n", last) && !unicode.IsSpace(next) && !unicode.IsLower(next):
			// The sources have stray breaks too, nearly all before lower case.
			joined.add(!got.blocks[i+1])
		}
	}
}

func TestBreaksInWrappedText(t *testing.T) {
	variants := []struct {
		name        string
		recase      func(string) string
		widthOf     func(rune) float64
		cut, joined rate
	}{
		{name: "fixed width", recase: strings.Clone, widthOf: fixedWidth},
		{name: "capitals", recase: capitals, widthOf: fixedWidth},
		{name: "proportional", recase: strings.Clone, widthOf: proportionalWidth},
	}
	for _, name := range corpora {
		for i, doc := range readCorpus(t, name) {
			tidy, width := startsOf(doc.Text), 40+i%61
			for j := range variants {
				v := &variants[j]
				judgeBreaks(doc.Text, wrap(v.recase(doc.Text), width, v.widthOf), tidy, &v.cut, &v.joined)
			}
		}
	}
	for _, v := range variants {
		t.Logf("%s: wrapping taken for a block's end %v, a block's end taken for wrapping %v", v.name, v.cut, v.joined)
		if v.cut.percent() > 0.3 || v.joined.percent() > 2.5 {
			t.Errorf("%s: too many faults", v.name)
		}
	}
}
