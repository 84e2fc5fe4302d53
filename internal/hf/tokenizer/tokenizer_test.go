package tokenizer

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readJSON[T any](path string) (value T) {
	err := json.Unmarshal(must(os.ReadFile(path)), &value)
	return must(value, err)
}

func tiny(name string) *Tokenizer { return must(Load(os.DirFS("testdata/" + name))) }

func fixtureNames(tb testing.TB) (names []string) {
	for _, path := range must(filepath.Glob("testdata/*/expected.json")) {
		names = append(names, filepath.Base(filepath.Dir(path)))
	}
	if len(names) == 0 {
		tb.Fatal("no fixtures")
	}
	return names
}

// expected is what testdata/reference.py writes.
type expected struct {
	Size           int
	Prefix, Suffix []int32
	Tokens         [][][3]int // id, start and end, for each token of each text
}

func (want expected) check(t *testing.T, tokenizer *Tokenizer, texts []string) {
	t.Helper()
	if prefix, suffix := tokenizer.Frame(); !slices.Equal(prefix, want.Prefix) || !slices.Equal(suffix, want.Suffix) {
		t.Errorf("Frame() = %v, %v, want %v, %v", prefix, suffix, want.Prefix, want.Suffix)
	}
	if tokenizer.Size() != want.Size {
		t.Errorf("Size() = %d, want %d", tokenizer.Size(), want.Size)
	}
	for i, text := range texts {
		got, want := tokenizer.Encode(text), want.Tokens[i]
		for len(got) > 0 && len(want) > 0 && want[0] == [3]int{int(got[0].ID), got[0].Start, got[0].End} {
			got, want = got[1:], want[1:]
		}
		if len(got)+len(want) > 0 {
			t.Errorf("text %d, %+.40q, goes on with %v, want %v", i, text, got[:min(4, len(got))], want[:min(4, len(want))])
		}
	}
}

func TestFixturesMatchTheReference(t *testing.T) {
	texts := readJSON[[]string]("testdata/texts.json")
	for _, name := range fixtureNames(t) {
		t.Run(name, func(t *testing.T) {
			want, tokenizer := readJSON[expected]("testdata/"+name+"/expected.json"), tiny(name)
			var group sync.WaitGroup
			for range 2 { // at once, to share the cache of words
				group.Go(func() { want.check(t, tokenizer, texts) })
			}
			group.Wait()
		})
	}
}

// covered shows the text of each token.
func covered(text string, tokens []Token) string {
	parts := make([]string, len(tokens))
	for i, token := range tokens {
		parts[i] = text[token.Start:token.End]
	}
	return strings.Join(parts, "|")
}

func ids(tokens []Token) (ids []int32) {
	for _, token := range tokens {
		ids = append(ids, token.ID)
	}
	return ids
}

// These inputs break the pipeline of github.com/sugarme/tokenizer, or get wrong
// offsets from the reference.
func TestAwkwardTexts(t *testing.T) {
	for _, test := range []struct {
		fixture, text, want string
		sameIDs             string // a plainer text, if there is one
	}{
		{"bert-cased", "año años", "año|año|s", ""},
		{"bert-uncased", "é", "é", "e"},
		{"bert-uncased", "İ a", "İ|a", "i a"},
		{"bert-cased", "a\u00a0b", "a|b", "a b"},
		{"bert-cased", "\ufefftos", "tos", "tos"},
		{"bert-cased", "\x07dolor", "dolor", "dolor"},
		{"roberta", "00000", "00|00|0", ""},
		{"roberta", "a\n\nb", "a|\n|\n|b", ""},
		{"roberta", "\x00", "\x00", ""},
		{"roberta", "a\xffb", "a|\xff|\xff|\xff|b", "a\ufffdb"},
		{"roberta-prefix-space", "Fiebre alta", "Fiebre|alta", " Fiebre alta"},
		{"xlm-roberta", "a\r\ny", "a|y", "a y"},
		{"xlm-roberta", "de\u0301bil a", "de\u0301bil|a", "débil a"},
		{"xlm-roberta", "5 µg a", "5|µg|a", "5 μg a"},
		{"xlm-roberta", "\ufefftos", "tos", "tos"},
		{"xlm-roberta", "\x07dolor", "dolor", "dolor"},
		{"xlm-roberta", "заболевания", "заболевания", ""},
		{"xlm-roberta", "Refiere tos.", "Refiere|tos|.", ""},
		{"camembert", "a  y", "a| y", "a y"},
	} {
		tokenizer := tiny(test.fixture)
		tokens := tokenizer.Encode(test.text)
		if got := covered(test.text, tokens); got != test.want {
			t.Errorf("%s cuts %q into %q, want %q", test.fixture, test.text, got, test.want)
		}
		if want := ids(tokenizer.Encode(test.sameIDs)); test.sameIDs != "" && !slices.Equal(ids(tokens), want) {
			t.Errorf("%s gives %q the ids %v, want %v", test.fixture, test.text, ids(tokens), want)
		}
	}
}

func TestPrefixSpaceUnknownToThePostProcessor(t *testing.T) {
	const text = "Fiebre alta"
	tokenizer := tiny("roberta-prefix-space")
	tokenizer.post.keepFirstSpace = false
	if got := covered(text, tokenizer.Encode(text)); got != "Fiebre|alta" {
		t.Errorf("%q is cut into %q", text, got)
	}
}

func TestTypedSpecialTokensStayText(t *testing.T) {
	const specialIDs = 4 // every fixture's vocabulary starts with at least this many
	for _, name := range fixtureNames(t) {
		text := "<s>tos </s> <mask><unk>"
		if name == "bert-cased" || name == "bert-vocab" || name == "bert-overridden" {
			text = "[SEP] tos[SEP]"
		}
		tokens := tiny(name).Encode(text)
		prefix, suffix := tiny(name).Frame()
		isSpecial := func(id int32) bool { return id < specialIDs || slices.Contains(slices.Concat(prefix, suffix), id) }
		if slices.ContainsFunc(ids(tokens), isSpecial) {
			t.Errorf("%s gives %q the ids %v", name, text, ids(tokens))
		}
		for at, r := range text {
			if !unicode.IsSpace(r) && !slices.ContainsFunc(tokens, func(t Token) bool { return t.Start <= at && at < t.End }) {
				t.Errorf("%s leaves byte %d of %q out", name, at, text)
			}
		}
	}
}

// The text has both families' spellings, so every fixture meets its own special tokens.
func TestTypedFrameTokensNeverGetTheirIDs(t *testing.T) {
	const text = "[CLS] tos [SEP] <s> tos </s>"
	for _, name := range fixtureNames(t) {
		tokenizer := tiny(name)
		got, frame := ids(tokenizer.Encode(text)), slices.Concat(tokenizer.post.prefix, tokenizer.post.suffix)
		if slices.ContainsFunc(got, func(id int32) bool { return slices.Contains(frame, id) }) {
			t.Errorf("%s gives %q the ids %v, and frames a sequence with %v", name, text, got, frame)
		}
	}
}

func TestMegabyteWord(t *testing.T) {
	for _, name := range []string{"bert-uncased", "roberta", "xlm-roberta"} {
		word := strings.Repeat("dolor", 200_000)
		tokens := tiny(name).Encode(word)
		if start, end := tokens[0].Start, tokens[len(tokens)-1].End; start != 0 || end != len(word) {
			t.Errorf("%s covers bytes %d to %d of %d", name, start, end, len(word))
		}
	}
}

func TestWordCacheIsBounded(t *testing.T) {
	tokenizer := tiny("roberta")
	for n := range cachedWords + 10 {
		tokenizer.Encode(fmt.Sprint(n))
	}
	tokenizer.Encode(strings.Repeat("a", longestCachedWord+1))
	if got := len(tokenizer.model.words); got != 10 {
		t.Errorf("the cache holds %d words, want the last 10 short ones", got)
	}
}

// benchmarkEncode starts each round with no words cached.
func benchmarkEncode(b *testing.B, tokenizer *Tokenizer, texts ...string) {
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		clear(tokenizer.model.words)
		for _, text := range texts {
			tokenizer.Encode(text)
		}
	}
}

// BenchmarkGrowth shows whether the rate holds as a text or a word grows.
func BenchmarkGrowth(b *testing.B) {
	for _, name := range []string{"bert-uncased", "roberta", "xlm-roberta", "deberta-v3-spm"} {
		for _, unit := range []struct{ name, text string }{
			{"text", "Niega dolor torácico.\n"}, {"word", "torácico"}, {"spaces", " "}, {"marks", "\u0301\u0323"},
		} {
			for _, kB := range []int{100, 1000, 10_000} {
				b.Run(fmt.Sprintf("%s/%s/%dkB", name, unit.name, kB), func(b *testing.B) {
					benchmarkEncode(b, tiny(name), strings.Repeat(unit.text, kB*1000/len(unit.text)))
				})
			}
		}
	}
}
