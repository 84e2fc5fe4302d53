package ner

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/text/fold"
)

// Targets that are no part of a mention. The loss leaves out a word whose target is unknown.
const (
	unknown int32 = -1
	outside int32 = 0 // the tag O, which is the first class of each chain
)

const (
	// commonShare is the share of a text from which a word is common, as "of" and "patient" are.
	commonShare = 0.001
	// suspectShare is the share of a word's occurrences that, once marked, puts the rest in doubt.
	suspectShare = 0.05
	// reach is how many words a mention may go on beyond each end of its mark.
	reach = 2
)

// A targetedWord is a unit's folded text, and its target in one chain of an example.
type targetedWord struct {
	text   string
	target *int32
}

// hideSuspects makes unknown the unmarked words that may well be in a mention: those that
// are marked elsewhere, and those next to a mark, as "ductal" is in "ductal [carcinoma]".
// Common words, numbers and punctuation keep their tag, and so show where mentions end.
func hideSuspects(examples []model.Example, windows []window, chain int) {
	passages, counts := make([][]targetedWord, len(windows)), wordCounts{marked: map[string]int{}, unmarked: map[string]int{}}
	for i, w := range windows {
		passages[i] = targetedWords(w, examples[i].Inputs[0].Targets[chain*len(w.ids):])
		counts.add(passages[i])
	}
	for _, words := range passages {
		for range 2 { // once in each direction
			counts.hideAfterMarks(words)
			slices.Reverse(words)
		}
	}
}

func targetedWords(w window, targets []int32) []targetedWord {
	words, end := make([]targetedWord, len(w.units)), len(w.text)
	for i, u := range slices.Backward(w.units) {
		start := u.at - w.offset
		text, _, _ := strings.Cut(w.text[start:min(end, start+u.End-u.Start)], " ")
		words[i], end = targetedWord{fold.Text(text, fold.Case|fold.Accents), &targets[u.token+w.shift]}, start
	}
	return words
}

// wordCounts says how often each word is in a mention, and how often not.
type wordCounts struct {
	marked, unmarked map[string]int
	total            int
}

func (c *wordCounts) add(words []targetedWord) {
	c.total += len(words)
	for _, word := range words {
		if *word.target > outside {
			c.marked[word.text]++
		} else {
			c.unmarked[word.text]++
		}
	}
}

func (c *wordCounts) hideAfterMarks(words []targetedWord) {
	near := 0 // how many more words are within reach of a mark
	for _, word := range words {
		switch {
		case *word.target > outside:
			near = reach
		case c.isCommon(word.text):
			near = 0
		case near > 0 || c.isOftenMarked(word.text):
			*word.target = unknown
			near--
		}
	}
}

func (c *wordCounts) isCommon(word string) bool {
	return float64(c.unmarked[word]) >= commonShare*float64(c.total) || !strings.ContainsFunc(word, unicode.IsLetter)
}

func (c *wordCounts) isOftenMarked(word string) bool {
	return float64(c.marked[word]) >= suspectShare*float64(c.marked[word]+c.unmarked[word])
}

// shareToHide returns the share of the targets O that must be unknown, so that a number of
// them is left for each target in a mention.
func shareToHide(examples []model.Example, negatives float64) float64 {
	var marked, unmarked float64
	for _, example := range examples {
		for _, target := range example.Inputs[0].Targets {
			if target > outside {
				marked++
			} else if target == outside {
				unmarked++
			}
		}
	}
	return 1 - min(1, negatives*marked/unmarked)
}

// sampleNegatives returns a copy of the targets in which a share of the O are unknown.
func sampleNegatives(targets []int32, hiddenShare float64, random *rand.Rand) []int32 {
	targets = slices.Clone(targets)
	for i, target := range targets {
		if target == outside && random.Float64() < hiddenShare {
			targets[i] = unknown
		}
	}
	return targets
}
