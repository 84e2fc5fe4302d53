package language

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/flags"
)

var cuesFile = &listFile{
	name: "cues.txt", groups: cueGroups(), phrases: true, key: cueKey, check: checkCue, expand: expandChoices,
	explain: "a flag, a side and a reach, as in [negated before list], or another group that the built-in en/cues.txt explains",
}

// The words of the names of cues' groups, which data/en/cues.txt explains.
var (
	CueSides   = []string{"before", "after", "either", "between", "sign"}
	CueReaches = []string{"itself", "word", "phrase", "list", "clause"}
	CueRoles   = []string{
		"false", "fillers", "verbs", "and", "or", "pauses", "ends", "shields", "changes", "exceptions", "tests", "assays", "deficits", "definite",
		"affirmed", "affirmed-sign", "relatives", "informants", "companions", "in", "present", "patient", "pronouns", "male", "female",
		"past-tense", "present-tense", "flares", "preventable", "afflicted", "serologies", "awaited",
	}
)

// LightVerbs is the group of the words that are both verbs and fillers.
const LightVerbs = "light-verbs"

func cueGroups() []string {
	groups := append(slices.Clone(CueRoles), LightVerbs)
	for _, flag := range flags.Names {
		groups = append(groups, flag+"-"+CueReaches[0])
		for _, side := range CueSides {
			for _, reach := range CueReaches[1:] {
				groups = append(groups, flag+"-"+side+"-"+reach)
			}
		}
	}
	return groups
}

func cueKey(cue string) string { return plain(cue) }

func checkCue(cue string) error {
	const mostWords = 12
	words := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(cue, "^"), "$"))
	switch {
	case strings.ContainsAny(cue, "{}"):
		return errors.New("has braces that do not pair, or that make over 2,000 entries: write choices with commas, as in no {sign,signs} of")
	case strings.Trim(cue, "^$*_' ") == "":
		return errors.New("has no word: write the words that ^, $ or * stand beside")
	case strings.Trim(cue, "0123456789/.,:") == "" && strings.ContainsAny(cue, "0123456789"):
		return errors.New("would match every number: write a word beside it")
	case strings.ContainsFunc(cue, unicode.IsControl):
		return errors.New("holds a control character: remove it")
	case len(words) > mostWords:
		return errors.New("has more than 12 words: write a shorter cue")
	}
	for _, word := range words {
		if strings.ContainsAny(strings.TrimSuffix(word, "*"), "^$*") {
			return errors.New("has a sign out of place: ^ starts an entry, $ ends one, and * ends a word")
		}
		if strings.HasSuffix(word, ",") && len(word) > 1 {
			return errors.New("holds a comma: separate entries with |, or put spaces around a comma that is part of the cue")
		}
	}
	return nil
}

// expandChoices returns "no sign" and "no signs" for "no sign{,s}". It leaves
// faulty braces for checkCue to report.
func expandChoices(text string) []string {
	const mostForms = 2000
	forms := []string{""}
	for rest := text; rest != ""; {
		before, after, opened := strings.Cut(rest, "{")
		inside, after, closed := strings.Cut(after, "}")
		choices := strings.Split(inside, ",")
		if opened != closed || len(forms)*len(choices) > mostForms {
			return []string{text}
		}
		var longer []string
		for _, form := range forms {
			for _, choice := range choices {
				longer = append(longer, form+before+choice)
			}
		}
		forms, rest = longer, after
	}
	for i := range forms {
		forms[i] = strings.TrimSpace(forms[i])
	}
	return forms
}

// HasCues reports whether mentions in the language can be assessed.
func (l *Language) HasCues() bool { return len(l.cues) > 0 }

// Cues yields the group and the text of each entry of cues.txt.
func (l *Language) Cues() iter.Seq2[string, string] {
	return func(yield func(group, text string) bool) {
		for _, e := range l.cues {
			if !yield(e.group, e.text) {
				return
			}
		}
	}
}

// Guesses returns the languages that a text may be in, if [Set.Of] could not settle on
// one. evident is false if nothing speaks for them but that the text is too short to tell.
func (s *Set) Guesses(text, given string) (guesses []*Language, evident bool) {
	const longestShortText = 200 // bytes
	if isGiven(given) {
		return nil, false
	}
	candidates := s.recogniser.candidates(text)
	for place, code := range s.recogniser.codes {
		l, ok := s.languages[code]
		if ok && (candidates&(1<<place) != 0 || candidates == 0 && len(text) <= longestShortText) {
			guesses = append(guesses, l)
		}
	}
	return guesses, candidates != 0 && candidates&s.recogniser.outside == 0
}
