package reading

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/offsets"
)

// A cased model has seen few words in capitals, and cuts them into letters that
// mean nothing to it. So a stretch of capitals gets back the case, and the
// accents, that it would have had in ordinary text.

// The lengths of acronyms, in letters. Few are as long as SCASEST.
const longestAcronym, longestUsualAcronym = 7, 4

// A recaser rewrites the stretches of capitals of a cleaned view.
type recaser struct {
	rewriter
	speller
	source *Text
	view   View
}

func recase(source *Text, view View, s speller) (string, []edit) {
	r := recaser{rewriter{text: view.Text}, s, source, view}
	allCapitals := isMostlyCapitals(r.text)
	run := make([]offsets.Span, 0, 128) // words in capitals, with no other between them
	endRun := func() {
		if len(run) > 0 && (allCapitals || r.isStretch(run)) {
			r.respellRun(run)
		}
		run = run[:0]
	}
	for word := nextInCapitals(r.text, 0); word.Start < word.End; word = nextInCapitals(r.text, word.End) {
		// In a text that is all capitals every run is recased, so it may end anywhere.
		if allCapitals && len(run) == cap(run) || !allCapitals && len(run) > 0 && endsRun(r.text[run[len(run)-1].End:word.Start]) {
			endRun()
		}
		run = append(run, word)
	}
	endRun()
	return r.result()
}

// endsRun reports whether what stands between two words in capitals parts them.
func endsRun(between string) bool {
	return strings.ContainsFunc(between, unicode.IsLower) || strings.Contains(between, "\n") || strings.Contains(between, ". ")
}

// isMostlyCapitals reports whether a text was typed in capitals, units and the like apart.
func isMostlyCapitals(text string) bool {
	const capitalsPerLower = 4
	upper, lower := 0, 0
	for _, r := range text {
		if r < utf8.RuneSelf { // without branches, which letters and spaces would mispredict
			upper, lower = upper+oneIf(uint8(r-'A') < 26), lower+oneIf(uint8(r-'a') < 26)
		} else {
			upper, lower = upper+oneIf(unicode.IsUpper(r)), lower+oneIf(unicode.IsLower(r))
		}
		if capitalsPerLower*lower > len(text) {
			return false
		}
	}
	// A bare list of acronyms has a comma or a line for every few letters.
	const fewestLetters, lettersPerItem = 20, 6
	items := strings.Count(text, ",") + strings.Count(text, "\n") + 1
	return upper > capitalsPerLower*lower && upper >= max(fewestLetters, lettersPerItem*items)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// nextInCapitals returns the first word in capitals from an offset on, or an empty
// span. A number may stand before it, as in 5MG, but HBA1C and T2 are symbols.
func nextInCapitals(text string, at int) offsets.Span {
	for at < len(text) {
		if b := text[at]; b < utf8.RuneSelf && (b < 'A' || b > 'Z') {
			at++
			continue
		}
		start := at
		at += len(text[at:]) - len(trimCapitals(text[at:]))
		if at > start && firstWord(text[at:]) == "" && !strings.ContainsFunc(lastWord(text[:start]), unicode.IsLetter) {
			return offsets.Span{Start: start, End: at}
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		at += max(size, len(firstWord(text[at:])))
	}
	return offsets.Span{}
}

func trimCapitals(text string) string {
	for i, r := range text {
		if (r < 'A' || r > 'Z') && (r < utf8.RuneSelf || !unicode.IsUpper(r)) {
			return text[i:]
		}
	}
	return ""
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

// respellRun replaces some words in capitals. The first of a sentence keeps its initial.
func (r *recaser) respellRun(run []offsets.Span) {
	// The sentences are clipped to the span, so it starts at the letter before the run.
	from := strings.LastIndexFunc(r.text[:run[0].Start], unicode.IsLetter)
	for source := range r.source.Sentences(r.view.Source(offsets.Span{Start: max(from, 0), End: run[len(run)-1].End})) {
		sentence := r.view.Locate(source)
		opening := sentence.Start + strings.IndexFunc(r.text[sentence.Start:sentence.End], unicode.IsLetter)
		for ; len(run) > 0 && run[0].Start < sentence.End; run = run[1:] {
			r.respell(run[0], run[0].Start == opening)
		}
	}
}

func (r *recaser) respell(span offsets.Span, opening bool) {
	word := r.text[span.Start:span.End]
	spelling := r.spelling(word)
	switch {
	case r.isUnitOrSuffix(span):
		spelling = strings.ToLower(spelling)
	case opening:
		spelling = capitalize(spelling)
	}
	if len(spelling) == len(word) && len(word) == utf8.RuneCountInString(word) {
		r.overwrite(span.Start, span.End, spelling)
		return
	}
	for at := span.Start; spelling != ""; { // a spelling has as many characters as its word
		_, size := utf8.DecodeRuneInString(r.text[at:])
		_, newSize := utf8.DecodeRuneInString(spelling)
		if size == newSize {
			r.overwrite(at, at+size, spelling[:newSize])
		} else {
			r.replace(at, at+size, spelling[:newSize])
		}
		at, spelling = at+size, spelling[newSize:]
	}
}

// isUnitOrSuffix reports whether a word stands where the letters of "5 MG/DL" and "CROHN'S" do.
func (r *recaser) isUnitOrSuffix(word offsets.Span) bool {
	const longest = 2
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(r.text[:word.Start], " "))
	return word.End-word.Start <= longest && (unicode.IsDigit(last) || strings.ContainsRune("/'’", last))
}
