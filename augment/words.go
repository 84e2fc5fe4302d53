package augment

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/segment"
)

//go:embed words
var wordFiles embed.FS

var listedLanguages = []string{"en", "es", "fr", "it", "pt"}

// Words are the words that stay as they are, in any case.
type Words struct {
	// Function words, such as articles and prepositions, get no synonym.
	Function []string
	// Protected words are those that a near neighbour would falsify: negations,
	// numbers, and left and right. They also match without their accents.
	// [Recipe.AsPublished] ignores them.
	Protected []string
}

// WordsOf returns the built-in lists of some of en, es, fr, it and pt, joined.
// With no language, it joins all five.
func WordsOf(languages ...string) (Words, error) {
	if len(languages) == 0 {
		languages = listedLanguages
	}
	var words Words
	for _, language := range languages {
		if !slices.Contains(listedLanguages, language) {
			return Words{}, fmt.Errorf("there are word lists for %s, and none for %q", strings.Join(listedLanguages, ", "), language)
		}
		words.Function = append(words.Function, builtInList(language+"-function")...)
		words.Protected = append(words.Protected, builtInList(language+"-protected")...)
	}
	return words, nil
}

func builtInList(name string) []string {
	text, _ := wordFiles.ReadFile("words/" + name + ".txt") // a test reads them all
	words, _ := ReadWords(strings.NewReader(string(text)))
	return words
}

// ReadWords reads a list for [Words]. Blank space or any punctuation separates
// its words, and # starts a comment. The error is a [*medspan.ParseError].
func ReadWords(r io.Reader) ([]string, error) {
	var words []string
	for line, err := range textfile.Lines(r) {
		if err != nil {
			return nil, err
		}
		if strings.ContainsRune(line.Text, 0) {
			return nil, line.Reject(errors.New("the line holds a NUL: save the file as UTF-8"), nil)
		}
		text, _, _ := strings.Cut(line.Text, "#")
		words = append(words, bareWords(text)...)
	}
	if len(words) == 0 {
		return nil, &medspan.ParseError{File: textio.Name(r), Err: errors.New("the list has no words")}
	}
	return words, nil
}

// bareWords returns the words of a text, without its punctuation.
func bareWords(text string) (words []string) {
	for _, s := range segment.Words(text) {
		if word := text[s.Start:s.End]; strings.ContainsFunc(word, isAlphanumeric) {
			words = append(words, word)
		}
	}
	return words
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// A wordFilter looks words up in the lists of a recipe.
type wordFilter struct {
	function, protected map[string]bool
	asPublished         bool
}

func newWordFilter(recipe *Recipe) wordFilter {
	set := func(list []string, ignore fold.Ignore) map[string]bool {
		keys := map[string]bool{}
		for _, word := range bareWords(strings.Join(list, " ")) {
			keys[fold.Text(word, ignore)] = true
		}
		return keys
	}
	return wordFilter{set(recipe.Words.Function, fold.Case), set(recipe.Words.Protected, fold.Case|fold.Accents), recipe.AsPublished}
}

// isFunctional reports whether a text has only function words and punctuation.
func (f wordFilter) isFunctional(text string) bool {
	return !slices.ContainsFunc(bareWords(text), func(word string) bool { return !f.function[fold.Text(word, fold.Case)] })
}

// protects reports whether a text has a digit or a protected word.
func (f wordFilter) protects(text string) bool {
	listed := func(word string) bool { return f.protected[fold.Text(word, fold.Case|fold.Accents)] }
	return !f.asPublished && (strings.ContainsFunc(text, unicode.IsNumber) || slices.ContainsFunc(bareWords(text), listed))
}

// mayReplace reports whether a word may be replaced by a synonym, or be one.
func (f wordFilter) mayReplace(word string) bool {
	if f.asPublished {
		return !f.isFunctional(word)
	}
	// A lone letter names a kind, as in "hepatitis B". Vectors trained on web
	// pages also hold words such as "dolor.El" and "</s>".
	plain := len([]rune(fold.Text(word, fold.Case))) > 1 && strings.Join(bareWords(word), "-") == word
	return plain && !f.isFunctional(word) && !f.protects(word)
}

func collapseSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
