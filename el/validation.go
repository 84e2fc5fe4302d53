package el

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/language"
)

// withValidation draws the validation mentions, unless they are given. A mention is not unseen
// if its translation or a variant of it is learnt, so it leaves none of those in the training data.
func (d Data) withValidation(r *Recipe) Data {
	if len(d.Dev) == 0 && r.HoldOut > 0 {
		d.Dev = holdOut(d.untranslated(), r.HoldOut, r.Seed)
	}
	d.Synonyms = d.synonymsOfOthers()
	return d
}

// holdOut draws names for validation, and leaves each concept at least one.
// It draws none if they would be too few for a meaningful score.
func holdOut(terms []medspan.Term, share float64, seed uint64) (dev []medspan.Term) {
	const fewest, most = 10, 2000
	concepts, names := index.Concepts(terms), map[uint32]map[string]bool{}
	for i, term := range terms {
		if names[concepts[i]] == nil {
			names[concepts[i]] = map[string]bool{}
		}
		names[concepts[i]][lowerCase(term.Name)] = true
	}
	wanted := 0.0
	for _, all := range names {
		if len(all) > 1 {
			wanted += share * float64(len(all))
		}
	}
	if wanted < fewest {
		return nil
	}
	order := rand.New(rand.NewPCG(seed, 1)).Perm(len(terms))
	// Linked mentions, which have priority, go first: they resemble real mentions more than a terminology's names do.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(terms[b].Priority, terms[a].Priority) })
	for _, i := range order {
		name, left := lowerCase(terms[i].Name), names[concepts[i]]
		if len(dev) < min(int(wanted), most) && left[name] && len(left) > 1 && terms[i].Code != codes.None {
			delete(left, name)
			dev = append(dev, terms[i])
		}
	}
	return dev
}

// untranslated returns the terms that can be held out without leaving a translation behind.
// Of a terminology in several languages, those are only its linked mentions, if they are in one.
func (d Data) untranslated() []medspan.Term {
	if !hasTranslations(slices.Concat(d.Terms, d.Synonyms)) {
		return d.Terms
	}
	mentions := slices.DeleteFunc(slices.Clone(d.Terms), func(t medspan.Term) bool { return t.Priority <= 0 })
	if hasTranslations(slices.Concat(mentions, d.Synonyms)) {
		return nil
	}
	return mentions
}

// hasTranslations reports whether concepts commonly have names in more than one language.
func hasTranslations(terms []medspan.Term) bool {
	const misread = 0.1 // more than the share of names that pass for another language's
	languages, counts := languagesOf(terms), map[uint32]map[string]int{}
	for i, concept := range index.Concepts(terms) {
		if languages[i] == "" {
			continue
		}
		if counts[concept] == nil {
			counts[concept] = map[string]int{}
		}
		counts[concept][languages[i]]++
	}
	names, foreign := 0, 0
	for _, byLanguage := range counts {
		all, commonest := 0, 0
		for _, n := range byLanguage {
			all, commonest = all+n, max(commonest, n)
		}
		if all > 1 {
			names, foreign = names+all, foreign+all-commonest
		}
	}
	return float64(foreign) > misread*float64(names)
}

// languagesOf returns the language of each name, or "" if the name is too short to show it.
// A source, which is the terms of one priority, may be in a language that is not recognised at all.
func languagesOf(terms []medspan.Term) []string {
	const fewest = 0.02 // of the names show their language, where it is a known one
	languages := make([]string, len(terms))
	names, recognised := map[int]float64{}, map[int]float64{}
	for i, term := range terms {
		names[term.Priority]++
		if languages[i] = language.Builtin().Of(term.Name, "").Code; languages[i] != "" {
			recognised[term.Priority]++
		}
	}
	for i, term := range terms {
		if recognised[term.Priority] < fewest*names[term.Priority] {
			languages[i] = "other"
		}
	}
	return languages
}

// synonymsOfOthers returns the synonyms, except those that augmentation may have made from a validation mention.
func (d Data) synonymsOfOthers() []medspan.Term {
	if len(d.Synonyms) == 0 {
		return nil
	}
	isDev, held := map[string]bool{}, map[uint32][][]string{}
	for _, term := range d.Dev {
		isDev[lowerCase(term.Name)] = true
	}
	concepts := index.Concepts(slices.Concat(d.Terms, d.Synonyms))
	for i, term := range d.Terms {
		if name := lowerCase(term.Name); isDev[name] {
			held[concepts[i]] = append(held[concepts[i]], strings.Fields(name))
		}
	}
	var others []medspan.Term
	for i, synonym := range d.Synonyms {
		words := strings.Fields(lowerCase(synonym.Name))
		if !slices.ContainsFunc(held[concepts[len(d.Terms)+i]], func(name []string) bool { return isVariant(words, name) }) {
			others = append(others, synonym)
		}
	}
	return others
}

// isVariant reports whether two names differ in at most one word.
func isVariant(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	changed := 0
	for i := range a {
		if a[i] != b[i] {
			changed++
		}
	}
	return changed <= 1
}
