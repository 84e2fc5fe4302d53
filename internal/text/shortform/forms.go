package shortform

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

var (
	// form matches C.O.P.D., or else a word with any parts after hyphens and slashes.
	form = regexp.MustCompile(`(?:\pL\.)+\pL\b\.?|[\pL\pN][\pL\pM\pN]*(?:[-/][\pL\pM\pN]+)*`)
	// number matches the number that may follow a short form as part of it: DM 2.
	number  = regexp.MustCompile(`^ (?:\d|I{1,3})(?:$|[ ,;)])`)
	isRoman = regexp.MustCompile(`^(?:X{0,2}(?:I{1,3}|IV|VI{0,3}|IX)|X)$`).MatchString
)

// eachForm offers take every span of a text that may be a short form, with its
// key. Where take refuses a compound, such as DM-affected, it is offered the parts.
func eachForm(text string, take func(s offsets.Span, key string) bool) {
	offer := func(start, end int) bool {
		return end-start > 1 && take(offsets.Span{Start: start, End: end}, language.ShortFormKey(strings.ReplaceAll(text[start:end], " ", "")))
	}
	done := 0
	for _, match := range form.FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		if start < done {
			continue
		}
		numbered := end + len(strings.TrimRight(number.FindString(text[end:]), " ,;)"))
		if numbered > end && offer(start, numbered) {
			done = numbered
			continue
		}
		if offer(start, end) || !strings.ContainsAny(text[start:end], "-/") {
			continue
		}
		for part := range strings.FieldsFuncSeq(text[start:end], func(r rune) bool { return r == '-' || r == '/' }) {
			offer(start, start+len(part))
			start += len(part) + 1
		}
	}
}

// singular returns UTI for UTIs, and any other key as it is.
func singular(key string) string {
	bare := strings.TrimSuffix(key, "s")
	if len(bare) < 2 || strings.LastIndexFunc(bare, unicode.IsUpper) <= 0 {
		return key
	}
	return bare
}

// WithoutStops returns a text with COPD in place of C.O.P.D., as terminologies write it.
func WithoutStops(text string) string {
	if !strings.Contains(text, ".") {
		return text
	}
	return form.ReplaceAllStringFunc(text, func(word string) string { return strings.ReplaceAll(word, ".", "") })
}

// isOtherWord reports whether what looks like a short form is an ordinary word,
// a unit or a numeral where it stands. capitals is what the note says of the whole text.
func isOtherWord(text string, s offsets.Span, lang *language.Language, capitals bool) bool {
	word := text[s.Start:s.End]
	before := strings.Fields(text[max(0, s.Start-reach):s.Start])
	previous := ""
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	if isRoman(word) && lang.Is(language.Classifier, previous) {
		return true
	}
	if !lang.IsOrdinary(word) {
		return false
	}
	afterNumber := previous != "" && strings.Trim(previous, "0123456789.,") == ""
	return capitals || afterNumber || strings.LastIndexFunc(word, unicode.IsUpper) <= 0 || inCapitals(text, s, lang)
}

// reach is how many bytes around a word are read to judge it.
const reach = 60

// inCapitals tells words in capitals from a run of acronyms, such as "HTA, DM, EPOC",
// by what stands beside a span in its sentence: a long word or an ordinary one.
func inCapitals(text string, s offsets.Span, lang *language.Language) bool {
	const longestUsualAcronym = 4
	if strings.ContainsFunc(text[s.Start:s.End], unicode.IsLower) {
		return false
	}
	ends := func(r rune) bool { return unicode.IsLower(r) || r == '\n' }
	before, after := text[max(0, s.Start-reach):s.Start], text[s.End:min(len(text), s.End+reach)]
	if i := strings.LastIndexFunc(before, ends); i >= 0 {
		_, size := utf8.DecodeRuneInString(before[i:])
		before = before[i+size:]
	}
	if i := strings.IndexFunc(after, ends); i >= 0 {
		after = strings.TrimRightFunc(after[:i], func(r rune) bool { return after[i] != '\n' && unicode.IsLetter(r) })
	}
	// A heading in capitals says nothing of what follows it, nor one sentence of the next.
	before = before[max(strings.LastIndex(before, ":"), strings.LastIndex(before, ". "))+1:]
	after, _, _ = strings.Cut(after, ". ")
	for word := range strings.FieldsFuncSeq(before+" "+after, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters := utf8.RuneCountInString(word)
		if (letters > longestUsualAcronym || letters > 1 && lang.IsOrdinary(word)) && !isListed(word, lang) {
			return true
		}
	}
	return false
}

func isListed(word string, lang *language.Language) bool {
	for _, l := range lang.Possible() {
		if len(l.Senses(word)) > 0 {
			return true
		}
	}
	return false
}

// A replacement is a span of a text, with what may stand in its place.
type replacement struct {
	offsets.Span
	senses []string
}

// replace returns the text with each combination of senses, up to [MostExpansions].
func replace(text string, replacements []replacement) []string {
	count := 1
	for _, r := range replacements {
		count = min(count*len(r.senses), MostExpansions)
	}
	texts := make([]string, count)
	for i := range texts {
		var b strings.Builder
		done, choice := 0, i
		for _, r := range replacements {
			b.WriteString(text[done:r.Start])
			b.WriteString(r.senses[choice%len(r.senses)])
			done, choice = r.End, choice/len(r.senses)
		}
		texts[i] = b.String() + text[done:]
	}
	return texts
}
