package el

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan"
)

var errNoTerms = errors.New("the terminology has no terms")

// A dictionary is a terminology without its repeats.
type dictionary struct {
	// concepts has each code under its preferred name.
	concepts []medspan.Term
	// names are folded, and in the order of their first terms.
	names []name
}

type name struct {
	text string
	// senses are the concepts of this name, the most frequent first.
	senses []sense
}

type sense struct{ concept, count int }

// fold is what names and mentions alike go through before they are compared.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFC.String(text))), " ")
}

func newDictionary(terms []medspan.Term) (dictionary, error) {
	var d dictionary
	if len(terms) == 0 {
		return d, errNoTerms
	}
	conceptOf, nameOf := map[[2]string]int{}, map[string]int{}
	for i, term := range terms {
		text := fold(term.Name)
		switch {
		case !utf8.ValidString(term.Name):
			return d, fmt.Errorf("term %d: %w", i, medspan.ErrInvalidUTF8)
		case term.Code == "" || text == "":
			return d, fmt.Errorf("term %d needs both a code and a name", i)
		}
		concept := intern(conceptOf, [2]string{term.System, term.Code}, &d.concepts, term)
		n := intern(nameOf, text, &d.names, name{text: text})
		d.names[n].count(concept)
	}
	for _, n := range d.names {
		slices.SortStableFunc(n.senses, func(a, b sense) int { return b.count - a.count })
	}
	return d, nil
}

func (n *name) count(concept int) {
	if i := slices.IndexFunc(n.senses, func(s sense) bool { return s.concept == concept }); i >= 0 {
		n.senses[i].count++
	} else {
		n.senses = append(n.senses, sense{concept, 1})
	}
}

// intern returns the place in list of the value for key, which it appends if key is new.
func intern[K comparable, V any](places map[K]int, key K, list *[]V, value V) int {
	place, ok := places[key]
	if !ok {
		place = len(*list)
		places[key], *list = place, append(*list, value)
	}
	return place
}
