package language

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/fold"
)

// In this list an entry's group is a short form, and its text one sense. An entry
// with no text is a withdrawn form, which English must not stand in for.
var shortFormsFile = &listFile{name: "shortforms.txt", line: readShortForms}

var homographsFile = &listFile{name: "homographs.txt", key: wordKey, check: checkWord}

// readShortForms reads a line such as "DM2, DMT2 = diabetes mellitus tipo 2". The
// senses that a file gives a form replace those of earlier files.
func readShortForms(r *listReader, line string) error {
	if strings.HasPrefix(line, "!") {
		return withdrawShortForms(r, line)
	}
	cut := strings.IndexAny(line, "=\t")
	if cut < 0 {
		return fmt.Errorf("%.60q has no long form: write it as in HTA = hipertensión arterial", line)
	}
	shorts, senses := items(line[:cut], ",|;"), items(line[cut+1:], "|;\t=")
	if len(shorts) == 0 || len(senses) == 0 {
		return errors.New("a short form stands before the =, and its senses after it, with | between them")
	}
	for _, short := range shorts {
		key := ShortFormKey(short)
		if len(key) < 2 || len(key) > longestWord || strings.ContainsFunc(key, isOutsideShortForms) {
			return fmt.Errorf("%.60q is not a short form: write one word of two or more letters and digits, before the =", short)
		}
		if r.defined[key] {
			continue
		}
		r.defined[key] = true
		if r.inherited[key] {
			r.entries = slices.DeleteFunc(r.entries, func(e entry) bool { return e.group == key })
		}
	}
	for _, short := range shorts {
		for _, sense := range senses {
			r.entries = append(r.entries, entry{ShortFormKey(short), sense})
		}
	}
	return nil
}

func withdrawShortForms(r *listReader, line string) error {
	shorts := items(line, "!,|; \t")
	if len(shorts) == 0 || strings.Contains(line, "=") {
		return errors.New("write only short forms after !, or !* to withdraw all: to keep one sense, give that sense in place of this line")
	}
	for _, short := range shorts {
		key := ShortFormKey(short)
		r.entries = slices.DeleteFunc(r.entries, func(e entry) bool { return key == "*" || e.group == key })
		r.entries = append(r.entries, entry{group: key})
	}
	return nil
}

func isOutsideShortForms(r rune) bool { return !isLetter(r) && !unicode.IsDigit(r) && r != '/' }

func items(text, separators string) (found []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		item = strings.TrimFunc(item, isSpaceOrQuote)
		if item != "" {
			found = append(found, item)
		}
	}
	return found
}

var withoutStops = strings.NewReplacer(".", "", "-", "")

// ShortFormKey returns the spelling in which short forms are compared. It keeps
// their case, and makes one form of H.T.A. and HTA, and of DM-2 and DM2.
func ShortFormKey(short string) string { return withoutStops.Replace(fold.Text(short, 0)) }

// shortForms has the senses of each short form.
type shortForms struct {
	asSpelt, inLowerCase map[string][]string
}

func newShortForms(entries []entry) shortForms {
	s := shortForms{map[string][]string{}, map[string][]string{}}
	add := func(senses map[string][]string, key, sense string) {
		known := senses[key]
		if sense != "" && !slices.Contains(known, sense) {
			known = append(known, sense)
		}
		senses[key] = known
	}
	for _, e := range entries {
		add(s.asSpelt, e.group, e.text)
		add(s.inLowerCase, strings.ToLower(e.group), e.text)
	}
	return s
}

// Senses returns what a short form, given by its [ShortFormKey], commonly stands
// for in a known language. The caller must not change the result.
//
// A form that the language lacks has its English senses, unless it has two
// letters: those mean something else in every language.
func (l *Language) Senses(key string) []string {
	senses, listed := l.shortForms.asSpelt[key]
	_, replaced := l.shortForms.asSpelt["*"]
	if listed || replaced || len(key) <= 2 || l.english == nil {
		return senses
	}
	return l.english.shortForms.asSpelt[key]
}

// SensesInAnyCase is [Language.Senses] for a form in another case, in the language's own list.
func (l *Language) SensesInAnyCase(key string) []string {
	return l.shortForms.inLowerCase[strings.ToLower(key)]
}

// Possible returns the language itself if it is known, and else all those of its set.
func (l *Language) Possible() []*Language {
	if l.Code != "" {
		return []*Language{l}
	}
	return l.possible
}

// IsOrdinary reports whether a word that may look like a short form is also an
// ordinary word or a unit, as ALL and MG are. It ignores case and accents.
func (l *Language) IsOrdinary(word string) bool {
	return l.IsCommon(word) || len(word) <= longestWord && l.homographs[wordKey(word)]
}

func newHomographs(entries []entry) map[string]bool {
	words := map[string]bool{}
	for _, e := range entries {
		words[wordKey(e.text)] = true
	}
	return words
}
