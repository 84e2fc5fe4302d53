package index

import (
	"cmp"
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

// Concepts groups terms into concepts. For each term, it returns the index of the
// term that represents its concept. A term joins another's concept if the labels are
// equal, its code is the other's code or one of the other's ids, and it has the same
// system or none.
func Concepts(terms []medspan.Term) []uint32 {
	type key struct{ label, system, id string }
	concepts, conceptByID := make([]uint32, len(terms)), map[key]uint32{}
	// Terms with a system, then terms with several ids, go first, whatever the order of the sources.
	var rounds [4][]int
	for i, t := range terms {
		round := 0
		if t.System == "" {
			round += 2
		}
		if !strings.Contains(t.Code, "|") {
			round++
		}
		rounds[round] = append(rounds[round], i)
	}
	for _, i := range slices.Concat(rounds[:]...) {
		t := terms[i]
		ids := codes.IDs(t.Code)
		code := strings.Join(ids, "|")
		if first, ok := conceptByID[key{t.Label, t.System, code}]; ok {
			concepts[i] = first
			continue
		}
		concepts[i] = uint32(i)
		for _, id := range append(ids, code) {
			for _, k := range []key{{t.Label, t.System, id}, {t.Label, "", id}} {
				if _, ok := conceptByID[k]; !ok {
					conceptByID[k] = uint32(i)
				}
			}
		}
	}
	return concepts
}

// New indexes terms, with no vectors yet.
func New(terms []medspan.Term) (*Index, error) {
	if len(terms) == 0 {
		return nil, ErrNoTerms
	}
	if err := Check(terms); err != nil {
		return nil, err
	}
	x := &Index{gpuCopy: new(gpuCopy), ends: []uint32{0, 0}, terms: make([]term, len(terms))}
	numbers := map[string]uint32{"": 0}
	number := func(s string) uint32 {
		n, ok := numbers[s]
		if !ok {
			n, x.text = uint32(len(numbers)), append(x.text, s...)
			numbers[s], x.ends = n, append(x.ends, uint32(len(x.text)))
		}
		return n
	}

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
		return nil, errors.New("the terminology has more than 2 GB of distinct names and codes")
	}
	slices.SortFunc(x.sorted, func(a, b uint32) int { return strings.Compare(names[a], names[b]) })
	x.addSenses(termsOf, Concepts(terms))
	x.lexical = lexical.New(names)
	return x, nil
}

// addSenses ranks each name's concepts: by priority, then by how many of their terms
// have that name, then by which has the earliest such term.
func (x *Index) addSenses(termsOf [][]uint32, conceptOf []uint32) {
	type sense struct {
		concept         uint32
		priority, count int32
	}
	var senses []sense
	x.starts = []uint32{0}
	for _, terms := range termsOf {
		senses = senses[:0]
		for _, t := range terms {
			priority := x.terms[t].priority
			i := slices.IndexFunc(senses, func(s sense) bool { return s.concept == conceptOf[t] })
			if i < 0 {
				i, senses = len(senses), append(senses, sense{concept: conceptOf[t], priority: priority})
			}
			senses[i].priority, senses[i].count = max(senses[i].priority, priority), senses[i].count+1
		}
		slices.SortStableFunc(senses, func(a, b sense) int {
			return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(b.count, a.count))
		})
		for _, s := range senses {
			x.concepts = append(x.concepts, s.concept)
		}
		x.starts = append(x.starts, uint32(len(x.concepts)))
	}
}
