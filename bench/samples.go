//go:build linux

package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/bench/internal/termfile"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/hf/tokenizer"
)

// A sampler takes a row's documents from SympTEMIST's folder.
type sampler func(dir string, t *tokenizer.Tokenizer) (medspan.Corpus, error)

var errTooSmall = errors.New("the corpus is too small for the sample")

func readNotes(dir string) (medspan.Corpus, error) {
	return brat.ReadDir(os.DirFS(filepath.Join(dir, "ner", "train")), nil)
}

func sentences(runs, size int) sampler {
	return func(dir string, t *tokenizer.Tokenizer) (medspan.Corpus, error) {
		notes, err := readNotes(dir)
		if err != nil {
			return nil, err
		}
		return stratifiedSample(notes.Sentences(), t, runs, size)
	}
}

func names(runs, size int) sampler {
	return func(dir string, t *tokenizer.Tokenizer) (all medspan.Corpus, err error) {
		terms, err := termfile.Read(filepath.Join(dir, "el", "es", "train.txt"))
		if err != nil {
			return nil, err
		}
		for _, term := range terms {
			all = append(all, &medspan.Document{Text: term.Name})
		}
		return stratifiedSample(all, t, runs, size)
	}
}

// windows cuts the first notes that are long enough to 512 tokens each.
func windows(count int) sampler {
	return func(dir string, t *tokenizer.Tokenizer) (cut medspan.Corpus, err error) {
		notes, err := readNotes(dir)
		if err != nil {
			return nil, err
		}
		for _, note := range notes {
			if tokens, room := t.Encode(note.Text), 512-model.FrameLen(t); len(tokens) >= room {
				cut = append(cut, &medspan.Document{ID: note.ID, Text: note.Text[:tokens[room-1].End]})
			}
			if len(cut) == count {
				return cut, nil
			}
		}
		return nil, errTooSmall
	}
}

// stratifiedSample sorts the documents by length, and takes runs of size neighbours
// at even steps. So the sample has the corpus's distribution of lengths, and a peer
// needs as little padding as it would on the whole corpus.
func stratifiedSample(documents medspan.Corpus, t *tokenizer.Tokenizer, runs, size int) (picked medspan.Corpus, err error) {
	if len(documents) < 2*runs*size {
		return nil, errTooSmall
	}
	lengths := map[*medspan.Document]int{}
	for _, doc := range documents {
		lengths[doc] = len(t.Encode(doc.Text))
	}
	slices.SortStableFunc(documents, func(a, b *medspan.Document) int { return lengths[a] - lengths[b] })
	for i := range runs {
		picked = append(picked, documents[(2*i+1)*len(documents)/(2*runs):][:size]...)
	}
	return picked, nil
}
