package language

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

var cluesFile = &listFile{name: "clues.txt", key: plain, check: checkPattern}

// languageBits is a set of languages, by their places in [recogniser.codes].
type languageBits uint64

const mostLanguages = 64

func (b languageBits) count() int { return bits.OnesCount64(uint64(b)) }

func (b languageBits) places() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; b != 0 && yield(bits.TrailingZeros64(uint64(b))); b &= b - 1 {
		}
	}
}

// A recogniser tells a text's language by the words that each language lists.
type recogniser struct {
	codes []string
	words map[string]languageBits
}

func newRecogniser(lists folders) *recogniser {
	r := &recogniser{codes: slices.Sorted(maps.Keys(lists)), words: map[string]languageBits{}}
	for place, code := range r.codes {
		for _, e := range slices.Concat(lists[code][wordsFile.name], lists[code][cluesFile.name]) {
			r.words[wordKey(e.text)] |= 1 << place
		}
	}
	return r
}

func (r *recogniser) codesOf(set languageBits) iter.Seq[string] {
	return func(yield func(string) bool) {
		for place := range set.places() {
			if !yield(r.codes[place]) {
				return
			}
		}
	}
}

// candidates returns the languages that text may be in, or none if nothing tells.
func (r *recogniser) candidates(text string) (best languageBits) {
	var scores [mostLanguages]int
	var buffer [longestWord]byte
	for word := range strings.FieldsFuncSeq(text[:min(len(text), 600)], func(c rune) bool { return !unicode.IsLetter(c) }) {
		for place := range r.words[string(appendPlain(buffer[:0], word))].places() {
			scores[place]++
		}
	}
	top := slices.Max(scores[:])
	for place, score := range scores {
		if score == top && top > 0 {
			best |= 1 << place
		}
	}
	return best
}
