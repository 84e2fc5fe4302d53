package reading

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A cased model has seen few words in capitals, and cuts them into letters that
// mean nothing to it. So a stretch of capitals gets back the case, and the
// accents, that it would have had in ordinary text.

// The lengths of acronyms, in letters. Few are as long as SCASEST.
const longestAcronym, longestUsualAcronym = 7, 4

// A recaser rewrites the stretches of capitals of a view.
type recaser struct {
	rewriter
	language *language.Language
	cost     func(word string) float64
	// spellings has the words that were respelt already.
	spellings map[string]string
}

// recase returns a cleaned view's text with its stretches of capitals recased.
func (t *Text) recase(v View, within offsets.Span, cost func(string) float64) (string, []edit) {
	r := recaser{rewriter{text: v.Text}, t.Language, cost, map[string]string{}}
	allCapitals := isMostlyCapitals(v.Text)
	var run []offsets.Span // words with no lower-case letter
	for source := range t.Sentences(within) {
		sentence := v.Locate(source)
		opening := sentence.Start + strings.IndexFunc(v.Text[sentence.Start:sentence.End], unicode.IsLetter)
		endRun := func() {
			if len(run) > 0 && (allCapitals || r.isStretch(run)) {
				for _, word := range run {
					r.respell(word, word.Start == opening)
				}
			}
			run = run[:0]
		}
		for word, capitals := range letterWords(v.Text, sentence) {
			if capitals {
				run = append(run, word)
			} else {
				endRun()
			}
		}
		endRun()
	}
	return r.result()
}

// isMostlyCapitals reports whether a text was typed in capitals, units and the like apart.
func isMostlyCapitals(text string) bool {
	upper, lower := 0, 0
	for _, r := range text {
		if unicode.IsLower(r) {
			lower++
		} else if unicode.IsUpper(r) {
			upper++
		}
	}
	// A bare list of acronyms has a comma or a line for every few letters.
	const fewestLetters, lettersPerItem = 20, 6
	items := strings.Count(text, ",") + strings.Count(text, "\n") + 1
	return upper > 4*lower && upper >= max(fewestLetters, lettersPerItem*items)
}

// letterWords yields the runs of letters in a span, and whether each is in capitals.
// It leaves out those before a digit, as in HBA1C and T2, which are symbols.
func letterWords(text string, within offsets.Span) iter.Seq2[offsets.Span, bool] {
	return func(yield func(offsets.Span, bool) bool) {
		start, capitals, symbol := within.Start, true, false
		for at := within.Start; at <= within.End; {
			r, size := utf8.DecodeRuneInString(text[at:within.End])
			switch {
			case r >= 'a' && r <= 'z':
				capitals = false
			case unicode.IsUpper(r):
			case unicode.IsDigit(r) && at == start:
				start += size // a number before its unit
			case unicode.IsDigit(r):
				symbol = true
			case r >= utf8.RuneSelf && !isOutsideWord(r):
				capitals = capitals && unicode.IsMark(r)
			default:
				if at > start && !symbol && !yield(offsets.Span{Start: start, End: at}, capitals) {
					return
				}
				start, capitals, symbol = at+size, true, false
			}
			at += max(size, 1)
		}
	}
}

// isStretch tells words in capitals from a run of acronyms, such as "HTA, DM, EPOC".
// Words are long, or form phrases with only spaces between them.
func (r *recaser) isStretch(run []offsets.Span) bool {
	var words, long, common int // of the phrase so far
	for i, span := range run {
		if i > 0 && r.text[run[i-1].End:span.Start] != " " {
			words, long, common = 0, 0, 0
		}
		word := r.text[span.Start:span.End]
		switch letters := utf8.RuneCountInString(word); {
		case letters > longestAcronym, letters > longestUsualAcronym+1 && r.isFarLikelier(strings.ToLower(word), word):
			return true
		case letters > longestUsualAcronym:
			long++
		case letters > 1 && r.language.IsCommon(word):
			common++
		}
		words++
		if long >= 2 || common > 0 && (long > 0 || words >= 3) {
			return true
		}
	}
	return false
}

// respell replaces a word in capitals. The opening word of a sentence keeps its first one.
func (r *recaser) respell(span offsets.Span, opening bool) {
	word := r.text[span.Start:span.End]
	spelling, known := r.spellings[word]
	if !known {
		spelling = r.likeliestSpelling(word)
		r.spellings[word] = spelling
	}
	switch {
	case r.isUnitOrSuffix(span):
		spelling = strings.ToLower(spelling)
	case opening:
		spelling = capitalize(spelling)
	}
	at := span.Start
	for _, letter := range spelling { // a spelling has as many characters as its word
		_, size := utf8.DecodeRuneInString(r.text[at:])
		if size == utf8.RuneLen(letter) {
			r.overwrite(at, at+size, string(letter))
		} else {
			r.replace(at, at+size, string(letter))
		}
		at += size
	}
}

// isUnitOrSuffix reports whether a word stands where the letters of "5 MG/DL" and "CROHN'S" do.
func (r *recaser) isUnitOrSuffix(word offsets.Span) bool {
	const longest = 2
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(r.text[:word.Start], " "))
	return word.End-word.Start <= longest && (unicode.IsDigit(last) || strings.ContainsRune("/'’", last))
}

// likeliestSpelling chooses between an ordinary word, a name and an acronym.
func (r *recaser) likeliestSpelling(word string) string {
	lower, letters := strings.ToLower(word), utf8.RuneCountInString(word)
	if accented, ok := r.language.Accented(lower); ok && utf8.RuneCountInString(accented) == letters {
		return accented
	}
	switch {
	case r.language.IsCommon(lower):
		return lower
	case letters == 1, letters <= longestUsualAcronym && r.cost(word) < r.cost(lower), r.isFarLikelier(word, lower):
		return word
	case r.isFarLikelier(capitalize(lower), lower):
		return capitalize(lower)
	}
	return lower
}

// isFarLikelier reports whether the reader knows one spelling far better than
// another, as when it takes half the tokens.
func (r *recaser) isFarLikelier(spelling, other string) bool {
	const share = 0.63
	return r.cost(spelling) < share*r.cost(other)
}

func capitalize(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}
