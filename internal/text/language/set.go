package language

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

//go:embed data
var embedded embed.FS

// A Set holds the data of all languages. It is safe for concurrent use.
type Set struct {
	languages  map[string]*Language
	unknown    *Language
	recogniser *recogniser
	lists      folders
	own        []byte
}

var builtinLists = sync.OnceValue(func() folders {
	lists := folders{}
	data, err := fs.Sub(embedded, "data")
	if err == nil {
		err = lists.read(data)
	}
	if err != nil {
		panic(err) // no input reaches here, and every test does
	}
	return lists
})

var builtin = sync.OnceValue(func() *Set { return newSet(builtinLists()) })

// Builtin returns the built-in data.
func Builtin() *Set { return builtin() }

// Load returns the built-in data, extended or replaced by a user's folder, which
// has a folder for each language. With nil it returns [Builtin]. An error about
// the folder's content is a [*FileError].
func Load(data fs.FS) (*Set, error) {
	if data == nil {
		return Builtin(), nil
	}
	lists := folders{}
	for code, files := range builtinLists() {
		lists[code] = maps.Clone(files)
	}
	if err := lists.read(data); err != nil {
		return nil, err
	}
	if len(lists) > mostLanguages {
		return nil, &FileError{File: ".", Err: fmt.Errorf("there are %d languages with the built-in ones: keep to %d", len(lists), mostLanguages)}
	}
	s := newSet(lists)
	var err error
	s.own, err = zipOf(data)
	return s, err
}

func newSet(lists folders) *Set {
	s := &Set{languages: map[string]*Language{}, recogniser: newRecogniser(lists), lists: lists}
	var all []*Language
	for _, code := range slices.Sorted(maps.Keys(lists)) {
		if !lists.onlyClues(code) {
			s.languages[code] = newLanguage(code, lists[code])
			all = append(all, s.languages[code])
		}
	}
	s.unknown = newUnknown(all)
	roles := newRoles(lists)
	for _, l := range append(all, s.unknown) {
		l.roles = roles
		l.english = s.languages["en"]
	}
	return s
}

// Codes returns the codes of the set's languages, in order.
func (s *Set) Codes() []string { return slices.Sorted(maps.Keys(s.languages)) }

// Unknown is what a document says of a language that was not recognised.
const Unknown = "unknown"

// Of returns the given language, or that of text if given is "und", [Unknown] or no tag at all, as "" and "English" are.
// It is never nil: a language that the set lacks, or that is in doubt, has no Code.
//
// given is a tag such as "es", "es-MX", "pt_BR.UTF-8" or "spa". To check one, see
// whether Of("", given) has a Code.
func (s *Set) Of(text, given string) *Language {
	given = strings.TrimSpace(given)
	if l, ok := s.languages[given]; ok {
		return l
	}
	if !isGiven(given) {
		return s.among(s.recogniser.candidates(text))
	}
	return cmp.Or(s.languages[BaseCode(given)], s.unknown)
}

// isGiven reports whether a tag names a language, and does not leave it to be recognised.
func isGiven(tag string) bool {
	tag = strings.TrimSpace(tag)
	return tag != "" && !strings.EqualFold(tag, Unknown) && BaseCode(tag) != ""
}

// among returns the language of a text that may be in any of the candidates.
func (s *Set) among(candidates languageBits) *Language {
	var tables []*headings
	for place := range candidates.places() {
		l, ok := s.languages[s.recogniser.codes[place]]
		if ok && candidates.count() == 1 {
			return l
		}
		if ok {
			tables = append(tables, l.headings...)
		}
	}
	if len(tables) == 0 {
		return s.unknown
	}
	// "AF: asma" may be Spanish, Portuguese or Italian, but its AF is not the English fibrillation.
	narrowed := *s.unknown
	narrowed.headings, narrowed.wider = tables, s.unknown
	return &narrowed
}

// BaseCode returns the shortest ISO 639 code of a tag's language, or "".
func BaseCode(tag string) string {
	tag = strings.TrimSpace(tag)
	end := strings.IndexAny(tag, "-_.")
	if end >= 0 {
		tag = tag[:end]
	}
	parsed, err := language.All.Parse(tag)
	if err != nil || parsed.IsRoot() {
		return ""
	}
	base, _, _ := parsed.Raw()
	return base.String()
}
