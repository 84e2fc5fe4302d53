package el

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/codes"
)

// Data is what an encoder learns from, and is validated on.
type Data struct {
	// Terms are paired by concept to make the examples. They are also the dictionary in validation.
	Terms []medspan.Term
	// Synonyms, such as augmented names, are paired with the terms too, but stay out of the
	// dictionary. One is left out if it is a word away from a term that serves for validation.
	Synonyms []medspan.Term
	// Pairs are more examples, such as translations.
	Pairs []Pair
	// Dev are the validation mentions. Their names are taken out of all the above.
	Dev []medspan.Term
}

var errNoPairs = errors.New("there is nothing to train on: no code has two different names")

func (d Data) check() error {
	for name, terms := range map[string][]medspan.Term{"terminology": d.Terms, "synonyms": d.Synonyms, "validation mentions": d.Dev} {
		if err := index.Check(terms); err != nil {
			return fmt.Errorf("the %s: %w", name, err)
		}
	}
	for i, p := range d.Pairs {
		if strings.TrimSpace(p.A) == "" || strings.TrimSpace(p.B) == "" || !utf8.ValidString(p.A) || !utf8.ValidString(p.B) {
			return fmt.Errorf("pair %d needs two names in UTF-8", i)
		}
	}
	return nil
}

// labelled fills in the missing labels of synonyms and validation mentions. Each
// takes its code's label in the terminology, so that it belongs to the same concept.
func (d Data) labelled() Data {
	labels := map[string]string{}
	for _, term := range slices.Backward(d.Terms) {
		labels[term.Code] = term.Label
	}
	for _, terms := range []*[]medspan.Term{&d.Synonyms, &d.Dev} {
		*terms = slices.Clone(*terms)
		for i, term := range *terms {
			(*terms)[i].Label = cmp.Or(term.Label, labels[term.Code])
		}
	}
	return d
}

// A dataset is the data as one run uses it.
type dataset struct {
	Pairs           []Pair
	Dictionary, Dev []medspan.Term
}

// dataset holds out the validation mentions, and pairs the rest.
func (d Data) dataset(r *Recipe) (dataset, error) {
	if err := d.check(); err != nil {
		return dataset{}, err
	}
	return d.labelled().withValidation(r).pair(r)
}

// pair makes the pairs and the dictionary, both without the names of the validation mentions.
func (d Data) pair(r *Recipe) (dataset, error) {
	held := map[string]bool{}
	for _, term := range d.Dev {
		held[lowerCase(term.Name)] = true
	}
	// A held-out term still says which ids and systems are one concept.
	all := slices.Concat(d.Terms, d.Synonyms)
	for i, first := range index.Concepts(all) {
		all[i].System, all[i].Code = all[first].System, all[first].Code
	}
	without := func(terms []medspan.Term) []medspan.Term {
		return slices.DeleteFunc(slices.Clone(terms), func(t medspan.Term) bool { return held[lowerCase(t.Name)] })
	}

	c := dataset{Pairs(without(all), r.PairsPerCode, r.Seed), without(all[:len(d.Terms)]), d.Dev}
	for _, p := range d.Pairs {
		p.A, p.B = lowerCase(p.A), lowerCase(p.B)
		if !held[p.A] && !held[p.B] && p.Code != codes.None {
			c.Pairs = append(c.Pairs, p)
		}
	}
	switch {
	case len(c.Pairs) == 0 && len(c.Dev) > 0:
		return c, fmt.Errorf("%w, besides those held out", errNoPairs)
	case len(c.Pairs) == 0:
		return c, errNoPairs
	case !slices.ContainsFunc(c.Pairs, func(p Pair) bool { return p.class() != c.Pairs[0].class() }):
		return c, fmt.Errorf("only the code %s has two different names, and training needs others to tell it from", c.Pairs[0].class())
	case len(c.Dev) > 0 && len(c.Dictionary) == 0:
		return c, errors.New("validation needs a terminology with names besides those held out")
	}
	return c, nil
}
