package meaning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/fold"
)

// Contradicts reports whether a name cannot mean what a mention does. That one only
// lacks words of the other is no contradiction.
func (v *Vocabulary) Contradicts(mention, name Phrase) bool {
	a, b := mention.Words, name.Words
	return deniedByOne(a, b) || deniedByOne(b, a) || v.haveOpposites(a, b) || marksDiffer(a, b) || reversed(a, b)
}

func indexOf(words []Word, stem string) int {
	for i := range words {
		if words[i].Stem == stem {
			return i
		}
	}
	return -1
}

// deniedByOne reports whether a only denies a word that b only affirms.
func deniedByOne(a, b []Word) bool {
	has := func(words []Word, stem string, negated bool) bool {
		return slices.ContainsFunc(words, func(w Word) bool { return w.Stem == stem && w.Negated == negated })
	}
	for i := range a {
		stem := a[i].Stem
		if a[i].Negated && has(b, stem, false) && !has(a, stem, false) && !has(b, stem, true) {
			return true
		}
	}
	return false
}

// haveOpposites looks among the words that only one side has. "Not stable" agrees with "unstable".
func (v *Vocabulary) haveOpposites(a, b []Word) bool {
	for i := range a {
		if indexOf(b, a[i].Stem) >= 0 {
			continue
		}
		for j := range b {
			if a[i].Negated == b[j].Negated && v.opposed(&a[i], &b[j]) && indexOf(a, b[j].Stem) < 0 {
				return true
			}
		}
	}
	return false
}

func (w *Word) isMark() bool { return w.Kind == Number || w.Kind == Letter }

// marksDiffer is true where each side has a number, or a letter, that the other lacks,
// and where the same word has another mark on each side: tipo 2 estadio 1, tipo 1 estadio 2.
func marksDiffer(a, b []Word) bool {
	hasOwn := func(words, others []Word, kind Kind) bool {
		return slices.ContainsFunc(words, func(w Word) bool { return w.Kind == kind && indexOf(others, w.Stem) < 0 })
	}
	if hasOwn(a, b, Number) && hasOwn(b, a, Number) || hasOwn(a, b, Letter) && hasOwn(b, a, Letter) {
		return true
	}
	for i := 1; i < len(a); i++ {
		j := indexOf(b, a[i-1].Stem) + 1
		isNumbered := a[i].isMark() && !a[i-1].isMark() && indexOf(a, a[i-1].Stem) == i-1
		if isNumbered && j > 0 && j < len(b) && b[j].isMark() && !shareOne(marksFrom(a, i), marksFrom(b, j)) {
			return true
		}
	}
	return false
}

func marksFrom(words []Word, start int) []Word {
	end := start
	for end < len(words) && words[end].isMark() {
		end++
	}
	return words[start:end]
}

func shareOne(a, b []Word) bool {
	return slices.ContainsFunc(a, func(w Word) bool { return indexOf(b, w.Stem) >= 0 })
}

// reversed is true where two words have changed places, and they are opposites, as in
// right-to-left, or one is the cause of the other. "Left and right" has no order.
func reversed(a, b []Word) bool {
	for i := range a {
		first := indexOf(b, a[i].Stem)
		for j := i + 1; j < len(a) && first > 0; j++ {
			second := indexOf(b, a[j].Stem)
			if second < 0 || second >= first || a[j].joined || b[first].joined || indexOf(a, a[j].Stem) < j {
				continue
			}
			swapsCause := !a[i].caused && a[j].caused && b[first].caused && !b[second].caused
			if swapsCause || j == i+1 && first == second+1 && onOppositeSides(&a[i], &a[j]) && a[i].Role != Optional && b[first].Role != Optional {
				return true
			}
		}
	}
	return false
}

// longestSymbol is the most characters of a text whose case may change its meaning.
const longestSymbol = 5

// IsSymbol reports whether a text is one word so short that its case may decide its meaning, as with Mg and MG.
func IsSymbol(text string) bool {
	return utf8.RuneCountInString(text) <= longestSymbol && !strings.Contains(text, " ")
}

// CaseDiffers reports whether a symbol, and a name that equals it but for case, are different
// words: Mg and MG, or "all" and ALL. Lower case alone shows nothing, as many notes have no other.
func (v *Vocabulary) CaseDiffers(mention, name string) bool {
	mention, name = fold.Text(mention, 0), fold.Text(name, 0)
	if mention == name || !IsSymbol(mention) || name == strings.ToLower(name) {
		return false
	}
	if utf8.RuneCountInString(mention) == 2 && strings.ContainsFunc(mention, unicode.IsUpper) {
		return mention != strings.ToUpper(mention) // a note may be all capitals
	}
	return name == strings.ToUpper(name) && v.languages.Of("", "").IsCommon(mention)
}
