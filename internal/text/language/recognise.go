package language

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/fold"
)

var cluesFile = &listFile{name: "clues.txt", key: plain, check: checkPattern}

// What a clue scores for each language that lists it, and what the scores mean.
const (
	wordScore      = 4
	shortWordScore = 3 // of two or three letters, which may be an acronym
	letterScore    = 1 // of a word of one letter, which may be a unit or an initial
	partScore      = 1 // for up to two parts of a word that no language lists

	// A language must lead by a word, so the ending of a drug's name decides nothing.
	lead     = shortWordScore
	sureLead = 6 * lead // after which the rest of the text is not read
	// A language outside the set starts behind: "Dolor abdominal" is Catalan too.
	handicap = lead

	// A text that scores less than this, beyond its first letters, is in a language that has no clues here.
	lettersPerPoint = 9
	freeLetters     = 30
)

// languageBits is a set of languages, by their places in recogniser.codes.
type languageBits uint64

const mostLanguages = 64

func (b languageBits) count() int { return bits.OnesCount64(uint64(b)) }

func (b languageBits) places() iter.Seq[int] {
	return func(yield func(int) bool) {
		for b != 0 && yield(bits.TrailingZeros64(uint64(b))) {
			b &= b - 1
		}
	}
}

// A recogniser tells a text's language by the words, and parts of words, that each language lists.
type recogniser struct {
	codes   []string
	outside languageBits // those that have clues and nothing else
	words   map[string]languageBits
	parts   *patternSet
	owners  []languageBits // of each part
}

func newRecogniser(lists folders) *recogniser {
	r := &recogniser{codes: slices.Sorted(maps.Keys(lists)), words: map[string]languageBits{}}
	parts := map[string]languageBits{}
	for place, code := range r.codes {
		language := languageBits(1) << place
		if lists.onlyClues(code) {
			r.outside |= language
		}
		for _, e := range slices.Concat(lists[code][wordsFile.name], lists[code][cluesFile.name]) {
			clue := fold.Text(trimApostrophe(e.text), fold.Case)
			if strings.Contains(clue, "*") {
				parts[bounded(clue)] |= language
			} else {
				r.words[clue] |= language
				r.words[plain(clue)] |= language
			}
		}
	}
	patterns := slices.Sorted(maps.Keys(parts))
	for _, pattern := range patterns {
		r.owners = append(r.owners, parts[pattern])
	}
	r.parts = newPatternSet(patterns)
	return r
}

// candidates returns the languages that text may be in, or none if nothing tells.
func (r *recogniser) candidates(text string) languageBits {
	var all [mostLanguages]int
	scores := all[:len(r.codes)]
	r.outside.add(-handicap, scores)
	letters, read := 0, 0
	explained := func() bool {
		best := slices.Max(scores)
		return best >= wordScore && best*lettersPerPoint+freeLetters > letters
	}
	for start, end := range samples(len(text)) {
		for word := range wordsIn(text, start, end) {
			r.score(word, scores)
			letters += len(word)
		}
		read++
		sure := read >= fewestSamples && within(sureLead, scores).count() == 1 && explained()
		if sure || letters > mostLetters {
			break
		}
	}
	if !explained() {
		return 0
	}
	return within(lead, scores)
}

func (b languageBits) add(score int, scores []int) {
	for place := range b.places() {
		scores[place] += score
	}
}

// within returns the languages that are less than gap behind the first.
func within(gap int, scores []int) (languages languageBits) {
	best := slices.Max(scores)
	for place, score := range scores {
		if best-score < gap {
			languages |= 1 << place
		}
	}
	return languages
}

// score adds to the score of each language that a word speaks for.
func (r *recogniser) score(word string, scores []int) {
	if len(word) > longestWord {
		return
	}
	var buffer [longestWord + 2]byte
	folded := fold.Append(append(buffer[:0], edge), word, fold.Case)
	languages, listed := r.words[string(folded[1:])]
	switch {
	case listed && len(word) == 1:
		languages.add(letterScore, scores)
	case listed && len(word) <= 3:
		languages.add(shortWordScore, scores)
	case listed:
		languages.add(wordScore, scores)
	case len(word) > 3: // shorter ones are mostly units and acronyms
		var once, twice languageBits
		for _, part := range r.parts.find(append(folded, edge)) {
			twice |= once & r.owners[part]
			once |= r.owners[part]
		}
		once.add(partScore, scores)
		twice.add(partScore, scores)
	}
}
