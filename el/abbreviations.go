package el

import (
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/segment"
)

// A glossary has the abbreviations that a document defines. Its zero value has none.
type glossary struct {
	// The definitions' offsets are in the view.
	defined abbreviations
	view    reading.View
}

func readGlossary(doc *medspan.Document) glossary {
	if !strings.ContainsAny(doc.Text, "([") {
		return glossary{}
	}
	text := reading.Read(doc.Text, doc.Language, nil)
	view := text.View(text.Whole(), reading.Options{})
	return glossary{findAbbreviations(view.Text), view}
}

// spellOut expands the abbreviations in a cleaned mention that starts at an offset of the document.
func (g glossary) spellOut(mention string, at int) string {
	return g.defined.expand(mention, g.view.Locate(offsets.Span{Start: at, End: at}).Start)
}

// A definition is a place where a text explains an abbreviation.
type definition struct {
	at   int
	long string
}

// abbreviations maps each short form to its definitions, in order.
type abbreviations map[string][]definition

var (
	// parenthesis captures the text in brackets, up to its first comma or semicolon.
	parenthesis = regexp.MustCompile(`[(\[] *([^()\[\],;\n]{2,120}?) *(?:[,;][^()\[\]\n]{0,120})?[)\]]`)
	shortForm   = regexp.MustCompile(`[\pL\pN][\pL\pM\pN]*(?:[-/][\pL\pM\pN]+)*`)
	// clauseEnd matches up to the last end of a clause, bracket or block, which no long form crosses.
	clauseEnd = regexp.MustCompile(`(?s)^.*(?:[.:;!?]\s|[()\[\]\n])`)
)

// findAbbreviations reads "long form (LF)" and "LF (long form)", by the rule of
// Schwartz and Hearst. The text is cleaned, so a line break ends a block.
func findAbbreviations(text string) abbreviations {
	const lookBack = 200 // bytes before the bracket
	found := abbreviations{}
	for match := range parentheses(text) {
		start := max(0, match[0]-lookBack)
		for !utf8.RuneStart(text[start]) {
			start++
		}
		before := strings.Fields(clauseEnd.ReplaceAllString(strings.TrimRight(text[start:match[0]], " "), ""))
		if len(before) == 0 {
			continue
		}
		inside := text[match[2]:match[3]]
		short, long := inside, longForm(inside, before)
		if words := strings.Fields(inside); long == "" {
			// One capital does not tell a short form from the first word of a sentence.
			short = before[len(before)-1]
			if strings.LastIndexFunc(short, unicode.IsUpper) > 0 && longForm(short, words) == strings.Join(words, " ") {
				long = inside
			}
		}
		if long == "" {
			continue
		}
		// A long form may contain earlier short forms. The limit keeps a chain of them from growing exponentially.
		if nested := found.expand(long, match[0]); len(nested) <= lookBack {
			long = nested
		}
		found[short] = append(found[short], definition{match[0], long})
	}
	return found
}

// parentheses yields the matches of parenthesis, whose list can take 20 times the memory of the text.
func parentheses(text string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for from := 0; ; {
			match := parenthesis.FindStringSubmatchIndex(text[from:])
			for i := range match {
				match[i] += from
			}
			if match == nil || !yield(match) {
				return
			}
			from = match[1]
		}
	}
}

// longForm returns the shortest run of words, at the end of words, that spells short, or "".
func longForm(short string, words []string) string {
	letters := slices.DeleteFunc([]rune(fold.Text(short, fold.Case|fold.Accents)), func(r rune) bool { return r == '-' || r == '/' })
	if len(letters) < 2 || len(letters) > 10 || shortForm.FindString(short) != short || !strings.ContainsFunc(short, unicode.IsUpper) {
		return ""
	}
	for n := 1; n <= min(len(words), len(letters)+5, 2*len(letters)); n++ {
		last := words[len(words)-n:]
		if slices.Contains(last, short) {
			break
		}
		if long := strings.Join(last, " "); len(long) > len(short)+1 && spells(letters, long) {
			return long
		}
	}
	return ""
}

// spells reports whether long starts with the first letter and has the others in
// order. The letters may also be its initials in any order, as in "myotonic
// dystrophy (DM)", where the short form comes from another language.
func spells(letters []rune, long string) bool {
	text, rest := fold.Text(long, fold.Case|fold.Accents), letters
	for _, r := range text {
		if len(rest) > 0 && r == rest[0] {
			rest = rest[1:]
		}
	}
	if len(rest) == 0 && strings.HasPrefix(text, string(letters[0])) {
		return true
	}
	var initials []rune
	for _, word := range segment.Words(text) {
		const shortestWord = 3 // leaves out "de", "of" and marks
		if runes := []rune(text[word.Start:word.End]); len(runes) >= shortestWord {
			initials = append(initials, runes[0])
		}
	}
	slices.Sort(initials)
	return slices.Equal(initials, slices.Sorted(slices.Values(letters)))
}

// expand spells out the abbreviations in a mention that starts at the given offset.
// Each takes its last definition before the mention, or else its first.
func (a abbreviations) expand(mention string, at int) string {
	if len(a) == 0 {
		return mention
	}
	// A mention that holds a definition needs its long form only once.
	for _, match := range slices.Backward(parenthesis.FindAllStringSubmatchIndex(mention, -1)) {
		inside, before := mention[match[2]:match[3]], strings.Fields(mention[:match[0]])
		if len(before) > 0 && (a.lookUp(inside, at) != "" && longForm(inside, before) != "" || a.lookUp(before[len(before)-1], at) == inside) {
			mention = mention[:match[0]] + mention[match[1]:]
		}
	}
	return shortForm.ReplaceAllStringFunc(mention, func(word string) string {
		if long := a.lookUp(word, at); long != "" {
			return long
		}
		parts := strings.Split(word, "-")
		for i, part := range parts {
			if long := a.lookUp(part, at); long != "" {
				parts[i] = long
			}
		}
		return strings.Join(parts, "-")
	})
}

// lookUp returns the long form of a word, or of its singular or plural, or "".
func (a abbreviations) lookUp(word string, at int) string {
	for _, form := range []string{word, strings.TrimSuffix(word, "s"), word + "s"} {
		if all := a[form]; all != nil {
			const shortFormLength = 12 // a short form may stand before the bracket that defines it
			return all[max(0, sort.Search(len(all), func(i int) bool { return all[i].at > at+shortFormLength })-1)].long
		}
	}
	return ""
}
