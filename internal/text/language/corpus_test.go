package language

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func readTexts(tb testing.TB, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(fixture.Data(tb), pattern))
	fixture.Check(tb, err)
	if len(paths) == 0 {
		tb.Fatalf("no file matches %s", pattern)
	}
	var texts []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		fixture.Check(tb, err)
		texts = append(texts, norm.NFC.String(string(text)))
	}
	return texts
}

// portuguese stands for running text, of which there is none: it has fifteen mentions of symptoms to a document.
const portuguese = "symptemist/el/pt/train.txt"

func readDocuments(tb testing.TB, pattern string) []string {
	texts := readTexts(tb, pattern)
	if pattern != portuguese {
		return texts
	}
	mentions := regexp.MustCompile(`(?m)^.*\|\|`).ReplaceAllString(texts[0], "")
	return regexp.MustCompile(`(.+\n){15}`).FindAllString(mentions, -1)
}

var sentenceEnd = regexp.MustCompile(`[.!?]\s|\n`)

// sentencesOf leaves out what has fewer than three words.
func sentencesOf(documents []string) (sentences []string) {
	for _, document := range documents {
		for _, sentence := range sentenceEnd.Split(document, -1) {
			if len(lettersOf(sentence)) >= 3 {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}

func lettersOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// recognise returns the percentages of texts that are given the language, and another.
func recognise(texts []string, code string, form func(string) string) (right, wrong float64) {
	share := 100 / float64(len(texts))
	for _, text := range texts {
		switch Builtin().Of(form(text), "").Code {
		case code:
			right += share
		case "":
		default:
			wrong += share
		}
	}
	return right, wrong
}

func TestRecognitionOnCorpora(t *testing.T) {
	for _, c := range []struct {
		code, pattern string
		leastRight    float64 // of sentences
	}{
		{"es", "cantemist/norm/dev1/*.txt", 90},
		{"es", "assertion/nubes/SAMPLE-005/*.txt", 87},
		{"en", "assertion/e3c/en/*.txt", 97},
		{"fr", "assertion/e3c/fr/*.txt", 97},
		{"it", "assertion/e3c/it/*.txt", 94},
		{"pt", portuguese, 58},
	} {
		documents := readDocuments(t, c.pattern)
		sentences := sentencesOf(documents)
		for name, form := range map[string]func(string) string{"as written": strings.Clone, "in capitals": inCapitals} {
			right, wrong := recognise(sentences, c.code, form)
			wholeRight, wholeWrong := recognise(documents, c.code, form)
			t.Logf("%s %s: %d sentences, %.1f%% right, %.1f%% unknown, %.2f%% wrong; %d documents, %.1f%% right, %.1f%% wrong",
				c.pattern, name, len(sentences), right, 100-right-wrong, wrong, len(documents), wholeRight, wholeWrong)
			if right < c.leastRight || wrong > 0.3 || wholeRight < 99 || wholeWrong > 0 {
				t.Errorf("%s %s is recognised too seldom, or wrongly", c.pattern, name)
			}
		}
	}
}

// A word counts as wrong too where the corpus lacks an accent, or where only some of its accents come back.
func TestAccentsOnCorpora(t *testing.T) {
	for _, c := range []struct {
		code, pattern               string
		leastPrecision, leastRecall float64
	}{
		{"es", "cantemist/norm/dev1/*.txt", 98.5, 95},
		{"es", "assertion/e3c/es/*.txt", 98, 90},
		{"fr", "assertion/e3c/fr/*.txt", 94, 70},
		{"it", "assertion/e3c/it/*.txt", 97, 50},
		{"pt", portuguese, 99, 85},
	} {
		var accented, changed, right float64
		for _, word := range lettersOf(strings.Join(readDocuments(t, c.pattern), " ")) {
			if word == strings.ToUpper(word) {
				continue // capitals often have no accents to compare with
			}
			word = strings.ReplaceAll(strings.ToLower(word), "œ", "oe")
			got, ok := of(c.code).Accented(plain(word))
			if word != plain(word) {
				accented++
			}
			if ok {
				changed++
			}
			if ok && got == word {
				right++
			}
		}
		precision, recall := 100*right/changed, 100*right/accented
		t.Logf("%s: %.0f accented words, precision %.1f%%, recall %.1f%%", c.pattern, accented, precision, recall)
		if changed == 0 || precision < c.leastPrecision || recall < c.leastRecall {
			t.Errorf("%s: want %v%% and %v%%", c.pattern, c.leastPrecision, c.leastRecall)
		}
	}
}

func BenchmarkRecognitionOfCases(b *testing.B) {
	set, documents := Builtin(), readTexts(b, "cantemist/norm/dev1/*.txt")
	for i := 0; b.Loop(); i++ {
		set.Of(documents[i%len(documents)], "")
	}
}
