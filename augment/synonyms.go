package augment

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/segment"
)

// Synonyms returns the corpus's documents, followed by up to [Recipe.Factor] copies of
// each of their sentences. In a copy, one random word of each mention is replaced
// by its nearest synonym. No word is drawn again before the mention's others
// have been, and then it takes its next synonym. A nil recipe means [DefaultRecipe].
//
// A mention that changes keeps its label, and loses its links and attributes.
func Synonyms(ctx context.Context, corpus medspan.Corpus, vectors Vectors, recipe *Recipe) (medspan.Corpus, *Report, error) {
	recipe, err := recipeOrDefault(recipe)
	if err != nil {
		return nil, nil, err
	}
	copier, err := newCopier(corpus)
	if err != nil {
		return nil, nil, err
	}
	var texts []string
	filter, words := newWordFilter(recipe), make([][][]*mentionWord, len(copier.sentences))
	for i, sentence := range copier.sentences {
		words[i] = mentionWords(sentence, filter)
		for _, word := range slices.Concat(words[i]...) {
			texts = append(texts, word.text)
		}
	}
	synonyms, err := newThesaurus(ctx, vectors, texts, recipe)
	if err != nil {
		return nil, nil, err
	}

	for i, sentence := range copier.sentences {
		random := randomFor(recipe.Seed, sentence.ID, sentence.Text)
		for range recipe.Factor {
			copier.add(sentence, drawEdits(sentence, words[i], synonyms, random))
		}
	}
	augmented, report := copier.result()
	return augmented, report, nil
}

// A mentionWord is a word of a sentence that a synonym may replace.
type mentionWord struct {
	medspan.Span
	text     string
	entities []int // those that it is part of
	uses     int   // how many of its synonyms earlier copies have taken
}

// mentionWords returns the words of each of a sentence's entities. Those that overlap share words.
func mentionWords(sentence *medspan.Document, filter wordFilter) [][]*mentionWord {
	spans := segment.Words(sentence.Text)
	words, cut := make([]mentionWord, len(spans)), make([]bool, len(spans))
	for entity, e := range sentence.Entities {
		for i, end := overlappingWords(spans, e.Span); i < end; i++ {
			cut[i] = cut[i] || cuts(e, spans[i])
			if covers(e, spans[i]) {
				words[i].entities = append(words[i].entities, entity)
			}
		}
	}
	byEntity := make([][]*mentionWord, len(sentence.Entities))
	for i, s := range spans {
		word := &words[i]
		word.Span, word.text = s, sentence.Text[s.Start:s.End]
		if len(word.entities) > 0 && !cut[i] && filter.mayReplace(word.text) {
			for _, entity := range word.entities {
				byEntity[entity] = append(byEntity[entity], word)
			}
		}
	}
	return byEntity
}

// drawEdits draws the words of one copy. Where mentions overlap, each still changes in one word at most.
func drawEdits(sentence *medspan.Document, words [][]*mentionWord, synonyms thesaurus, random *rand.Rand) (edits []edit) {
	changed := make([]bool, len(sentence.Entities))
	for _, entity := range random.Perm(len(sentence.Entities)) {
		var leastUsed []*mentionWord
		for _, word := range words[entity] {
			switch {
			case word.uses == len(synonyms[word.text]):
			case slices.ContainsFunc(word.entities, func(e int) bool { return changed[e] }):
			case len(leastUsed) == 0 || word.uses < leastUsed[0].uses:
				leastUsed = []*mentionWord{word}
			case word.uses == leastUsed[0].uses:
				leastUsed = append(leastUsed, word)
			}
		}
		if len(leastUsed) == 0 {
			continue
		}
		word := leastUsed[random.IntN(len(leastUsed))]
		synonym := synonyms[word.text][word.uses]
		edits = append(edits, edit{Span: word.Span, mention: sentence.Entities[entity], text: synonym.Word, cosine: synonym.Cosine})
		word.uses++
		for _, e := range word.entities {
			changed[e] = true
		}
	}
	return edits
}
