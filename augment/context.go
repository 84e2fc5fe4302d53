package augment

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/segment"
)

// Context returns the corpus's documents, followed by a copy of each sentence
// that has a rare mention (see [Frequencies]). In the copy, the term that is
// nearest to the whole sentence takes the mention's place. Several rare mentions
// take the nearest terms in turn. A term with a Label replaces only mentions of
// that label, and a term needs no code. A nil recipe means [DefaultRecipe].
//
// A mention that changes keeps its label, loses its attributes, and is linked to
// the term's code. A mention that is discontinuous, overlaps another or cuts a
// word is not replaced. Unless [Recipe.AsPublished] is set, neither is one with a
// protected word, and a term is skipped if it has a protected word or the sentence
// already mentions it.
func Context(ctx context.Context, corpus medspan.Corpus, encoder Encoder, gazetteer []medspan.Term, recipe *Recipe) (medspan.Corpus, *Report, error) {
	recipe, err := recipeOrDefault(recipe)
	if err != nil {
		return nil, nil, err
	}
	if encoder == nil {
		return nil, nil, errors.New("context similarity needs an encoder")
	}
	copier, err := newCopier(corpus)
	if err != nil {
		return nil, nil, err
	}
	table, err := newTermTable(gazetteer, corpus.Labels(), newWordFilter(recipe))
	if err != nil {
		return nil, nil, err
	}

	targets := findTargets(copier.sentences, table, recipe)
	if len(targets) > 0 {
		texts, wanted := make([]string, len(targets)), make([]int, len(targets))
		for i, t := range targets {
			texts[i], wanted[i] = t.sentence.Text, recipe.Terms*len(t.rare)+len(t.sentence.Entities)
		}
		candidates, err := table.nearestTo(ctx, texts, wanted, encoder, recipe)
		if err != nil {
			return nil, nil, err
		}
		for i, t := range targets {
			t.addCopies(copier, candidates[i], recipe)
		}
	}
	augmented, report := copier.result()
	return augmented, report, nil
}

// A target is a sentence with the rare mentions that can be replaced.
type target struct {
	sentence *medspan.Document
	rare     []medspan.Entity
}

func findTargets(sentences medspan.Corpus, table *termTable, recipe *Recipe) (targets []target) {
	counts, filter := countTexts(sentences), newWordFilter(recipe)
	rareBelow := cmp.Or(recipe.RareBelow, studyOf(counts).RareBelow)
	for _, sentence := range sentences {
		var rare []medspan.Entity
		for _, e := range replaceableMentions(sentence) {
			if text := sentence.TextOf(e); counts[fold.Text(text, fold.Case)] < rareBelow && table.byLabel[e.Label] != nil && !filter.protects(text) {
				rare = append(rare, e)
			}
		}
		if len(rare) > 0 {
			targets = append(targets, target{sentence, rare})
		}
	}
	return targets
}

// replaceableMentions returns the mentions that can be replaced without cutting a
// word or another mention. A mention that is listed twice is returned once.
func replaceableMentions(sentence *medspan.Document) (alone []medspan.Entity) {
	words, rest := segment.Words(sentence.Text), slices.Clone(sentence.Entities)
	slices.SortStableFunc(rest, func(a, b medspan.Entity) int { return a.Compare(b.Span) })
	for len(rest) > 0 {
		e, reach, overlapped := rest[0], rest[0].End, false
		for ; len(rest) > 0 && rest[0].Start < reach; rest = rest[1:] {
			other := rest[0]
			reach, overlapped = max(reach, other.End), overlapped || other.Span != e.Span || other.Label != e.Label || len(other.Fragments) > 0
		}
		first, end := overlappingWords(words, e.Span)
		if !overlapped && !slices.ContainsFunc(words[first:end], func(word offsets.Span) bool { return cuts(e, word) }) {
			alone = append(alone, e)
		}
	}
	return alone
}

func (t target) addCopies(copier *copier, candidates map[string][]candidate, recipe *Recipe) {
	used, allCapitals := map[string]bool{}, inCapitals(t.sentence.Text)
	for _, e := range t.sentence.Entities {
		used[fold.Text(t.sentence.TextOf(e), fold.Case)] = !recipe.AsPublished
	}
	for range recipe.Terms {
		var edits []edit
		for _, e := range t.rare {
			next := slices.IndexFunc(candidates[e.Label], func(c candidate) bool { return !used[fold.Text(c.Name, fold.Case)] })
			if next < 0 {
				delete(candidates, e.Label)
				continue
			}
			term, old := candidates[e.Label][next], t.sentence.TextOf(e)
			used[fold.Text(term.Name, fold.Case)], candidates[e.Label] = true, candidates[e.Label][next+1:]
			change := edit{Span: e.Span, mention: e, text: term.Name, cosine: term.cosine}
			if !recipe.AsPublished {
				change.text = termInCaseOf(term.Name, old, t.sentence.Text[:e.Start], allCapitals)
			}
			if term.Code != "" {
				change.links = []medspan.Link{{System: term.System, Code: term.Code, Name: term.Name}}
			}
			if change.text != old {
				edits = append(edits, change)
			}
		}
		copier.add(t.sentence, edits)
	}
}
