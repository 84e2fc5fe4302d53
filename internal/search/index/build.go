package index

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/lexical"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/fold"
)

// ErrNoTerms is the error about an empty terminology.
var ErrNoTerms = errors.New("the terminology has no terms")

var errTooLarge = errors.New("the terminology has more than 2 GB of distinct names and codes")

// Check returns an error about the first term that cannot be indexed.
func Check(terms []medspan.Term) error {
	for i, t := range terms {
		switch {
		case !utf8.ValidString(t.Name):
			return fmt.Errorf("term %d: %w", i, medspan.ErrInvalidUTF8)
		case t.Code == "" || strings.TrimSpace(t.Name) == "":
			return fmt.Errorf("term %d needs both a code and a name", i)
		case t.Priority != int(int32(t.Priority)):
			return fmt.Errorf("term %d has the priority %d, which does not fit in 32 bits", i, t.Priority)
		}
	}
	return nil
}

// Concepts groups terms into concepts, as [codes.Group] does. For each term, it returns
// the index of the term that represents its concept.
func Concepts(terms []medspan.Term) []uint32 {
	concepts, _ := codes.Group(len(terms), func(i int) codes.Ref {
		return codes.Ref{Label: terms[i].Label, System: terms[i].System, Code: terms[i].Code}
	})
	return concepts
}

// New indexes terms, with no words or vectors yet.
func New(terms []medspan.Term) (*Index, error) {
	if len(terms) == 0 {
		return nil, ErrNoTerms
	}
	if err := Check(terms); err != nil {
		return nil, err
	}
	x := &Index{gpuCopy: new(gpuCopy), lookup: new(lookup), ends: []uint32{0, 0}, terms: make([]term, len(terms))}
	number := x.stringAdder()

	var (
		names   []string
		termsOf [][]uint32 // by name
		nameOf  = map[string]int{}
	)
	for i, t := range terms {
		x.terms[i] = term{number(t.System), number(t.Code), number(t.Name), number(t.Label), int32(t.Priority)}
		if !slices.Contains(x.labels, x.terms[i].label) {
			x.labels = append(x.labels, x.terms[i].label)
		}
		text := fold.Text(t.Name, fold.Case)
		name, ok := nameOf[text]
		if !ok {
			name, nameOf[text] = len(names), len(names)
			names, termsOf = append(names, text), append(termsOf, nil)
			x.nameStrings, x.sorted = append(x.nameStrings, x.terms[i].name), append(x.sorted, uint32(name))
		}
		termsOf[name] = append(termsOf[name], uint32(i))
	}
	if len(x.text) > math.MaxInt32 {
		return nil, errTooLarge
	}
	slices.SortFunc(x.sorted, func(a, b uint32) int { return strings.Compare(names[a], names[b]) })
	x.addSenses(termsOf, Concepts(terms))
	x.lexical = lexical.New(names)
	return x, nil
}

// stringAdder returns a function that adds a string to the index, once, and gives its number.
func (x *Index) stringAdder() func(string) uint32 {
	numbers := map[string]uint32{"": 0}
	return func(s string) uint32 {
		n, ok := numbers[s]
		if !ok {
			n, x.text = uint32(len(x.ends)-1), append(x.text, s...)
			numbers[s], x.ends = n, append(x.ends, uint32(len(x.text)))
		}
		return n
	}
}
