package medspan_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func documentIDs(corpus medspan.Corpus) (ids []string) {
	for _, doc := range corpus {
		ids = append(ids, doc.ID)
	}
	return ids
}

func lettered(letters string) (corpus medspan.Corpus) {
	for _, letter := range letters {
		corpus = append(corpus, &medspan.Document{ID: string(letter)})
	}
	return corpus
}

// Published results rest on a seed, so the draw must never change. It is the
// order of SHA-256 over the seed, as 8 big-endian bytes, and the ID.
func TestSplitIsFixed(t *testing.T) {
	_, second := lettered("abcdefghij").Split(0.7, 42)
	corpustest.Equal(t, documentIDs(second), documentIDs(lettered("cij")))
	_, second = lettered("jihgfedcba").Split(0.7, 42)
	slices.Reverse(second)
	corpustest.Equal(t, documentIDs(second), documentIDs(lettered("cij")))
}

func TestSplitSizes(t *testing.T) {
	for fraction, want := range map[float64]int{-1: 0, 0: 0, 0.01: 1, 0.8: 8, 0.99: 9, 1: 10, 2: 10, math.NaN(): 0} {
		if first, second := lettered("abcdefghij").Split(fraction, 1); len(first) != want || len(second) != 10-want {
			t.Errorf("fraction %v: got %d and %d, want %d first", fraction, len(first), len(second), want)
		}
	}
}

func TestSplitsKeepASourceTogether(t *testing.T) {
	sources := corpustest.Random(2, 30)
	corpus := slices.Concat(sources, sources.Sentences())
	first, second := corpus.Split(0.5, 3)
	folds, err := corpus.Folds(4, 3)
	fixture.Check(t, err)
	for _, parts := range [][]medspan.Corpus{{first, second}, folds} {
		corpustest.Equal(t, len(slices.Concat(parts...)), len(corpus))
		for i, part := range parts {
			shared := part.Shared(slices.Concat(parts[i+1:]...))
			if slices.ContainsFunc(shared, func(m medspan.Match) bool { return m.SameID }) {
				t.Errorf("part %d of %d shares a source with a later one", i, len(parts))
			}
		}
	}
}

func TestFolds(t *testing.T) {
	folds, err := lettered("abcdefghij").Folds(3, 1)
	fixture.Check(t, err)
	corpustest.Equal(t, []int{len(folds[0]), len(folds[1]), len(folds[2])}, []int{4, 3, 3})
	for _, k := range []int{0, 3} {
		if _, err := lettered("ab").Folds(k, 1); err == nil {
			t.Errorf("made %d folds of two documents", k)
		}
	}
}

// related returns a document whose two entities, T1 and T2, have a relation with a note on it.
func related(text string) medspan.Corpus {
	doc := marked.Parse("a", text)
	doc.Entities[0].ID, doc.Entities[1].ID = "T1", "T2"
	doc.Extra = []medspan.Record{
		{ID: "#1", Type: "Note", Args: []medspan.Arg{{ID: "R1"}}},
		{ID: "R1", Type: "Causa", Args: []medspan.Arg{{ID: "T1"}, {ID: "T2"}}},
	}
	return medspan.Corpus{doc}
}

func TestLabelOperationsLeaveTheirInput(t *testing.T) {
	const text = "[gripe](E) con [tos](S)"
	corpus := related(text)
	corpustest.Equal(t, corpus.Labels(), []string{"E", "S"})
	corpustest.Equal(t, corpus.RenameLabels(map[string]string{"E": "S", "S": "E"}), related("[gripe](S) con [tos](E)"))
	corpustest.Equal(t, corpus.KeepLabels("E", "S"), corpus)
	corpustest.Equal(t, corpus.Unannotated(), medspan.Corpus{{ID: "a", Text: "gripe con tos"}})

	kept := corpus.KeepLabels("S")[0]
	corpustest.Equal(t, marked.Format(kept), "gripe con [tos](S)")
	corpustest.Equal(t, len(kept.Extra), 0)

	corpus[0].Clone().Extra[0].Args[0].ID = "changed"
	corpustest.Equal(t, corpus, related(text))
}

func TestMergeRenamesIDsAndFollowsThem(t *testing.T) {
	first, second := related("[gripe](E) con [tos](S) y fiebre"), related("[gripe](E=J11) con tos y [fiebre](S)")
	merged, err := medspan.Merge(first, lettered("b"), second)
	fixture.Check(t, err)
	corpustest.Equal(t, documentIDs(merged), []string{"a", "b"})
	doc := merged[0]
	corpustest.Equal(t, marked.Format(doc), "[gripe](E=J11) con [tos](S) y [fiebre](S)")

	fever, relation, note := doc.Entities[2], doc.Extra[2], doc.Extra[3]
	corpustest.Equal(t, relation.Args, []medspan.Arg{{ID: "T1"}, {ID: fever.ID}})
	corpustest.Equal(t, note.Args, []medspan.Arg{{ID: relation.ID}})
	if fever.ID != "T3" || relation.ID == "R1" || note.ID == "#1" {
		t.Errorf("the new IDs are %s, %s and %s", fever.ID, relation.ID, note.ID)
	}
	corpustest.Equal(t, second, related("[gripe](E=J11) con tos y [fiebre](S)"))
}

func TestMergeWithItselfChangesNothing(t *testing.T) {
	corpus := append(corpustest.Random(3, 200), related("[gripe](E) con [tos](S)")...)
	merged, err := medspan.Merge(corpus, corpus)
	fixture.Check(t, err)
	corpustest.Equal(t, merged, corpus)
}

func TestMergeKeepsDisagreements(t *testing.T) {
	merged, err := medspan.Merge(medspan.Corpus{marked.Parse("a", "[tos](S=1)"), marked.Parse("a", "[tos](S=2)")})
	fixture.Check(t, err)
	corpustest.Equal(t, len(merged[0].Entities), 2)

	_, err = medspan.Merge(medspan.Corpus{{ID: "a", Text: "tos"}, {ID: "a", Text: "tos."}})
	if failure, ok := errors.AsType[*medspan.DocumentError](err); !ok || failure.Document.ID != "a" {
		t.Errorf("two texts under one ID: got %v", err)
	}
}

func TestMergeKeepsRepeatedTextsWithoutID(t *testing.T) {
	notes := medspan.Corpus{marked.Parse("", "[tos](A)"), marked.Parse("", "[tos](B)")}
	merged, err := medspan.Merge(notes, notes)
	fixture.Check(t, err)
	corpustest.Equal(t, merged, notes)
}

func TestSentences(t *testing.T) {
	sentences := medspan.Corpus{marked.Parse("a", "Náusea. Tiene [E. Coli](X).\n\n[Tos](S)")}.Sentences()
	want := medspan.Corpus{marked.Parse("a#1", "Náusea."), marked.Parse("a#2", "Tiene [E. Coli](X)."), marked.Parse("a#3", "[Tos](S)")}
	for i, offset := range []int{0, 8, 24} {
		want[i].Origin = medspan.Origin{ID: "a", Offset: offset}
	}
	corpustest.Equal(t, sentences, want)
}

func TestReassembleUndoesSentences(t *testing.T) {
	corpus := append(corpustest.Random(4, 300), related("[Gripe](E). [Tos](S).")...)
	corpus[0].Origin = medspan.Origin{ID: corpus[1].ID, Offset: 7} // an augmented copy
	sentences := corpus.Sentences()
	slices.Reverse(sentences)
	whole, err := corpus.Reassemble(sentences)
	fixture.Check(t, err)
	corpustest.Equal(t, whole, corpus)
}

func TestReassembleRefusesSentencesOfOtherDocuments(t *testing.T) {
	sentences := medspan.Corpus{{ID: "a", Text: "Tos. Fiebre."}}.Sentences()
	if _, err := (medspan.Corpus{{ID: "a", Text: "Tos.  Fiebre."}}).Reassemble(sentences); !errors.Is(err, medspan.ErrTextMismatch) {
		t.Errorf("another text: got %v", err)
	}
	if _, err := lettered("b").Reassemble(sentences); err == nil {
		t.Error("a missing source passed")
	}
}

func TestShared(t *testing.T) {
	train := medspan.Corpus{{ID: "a", Text: "Tos seca."}, {ID: "b", Text: "Fiebre."}, {Text: " "}}
	test := medspan.Corpus{{ID: "b", Text: "Otro."}, {ID: "c", Text: "Tos\r\nseca .\n"}, {ID: "d", Text: "Nuevo."}, {}}
	corpustest.Equal(t, train.Shared(test), []medspan.Match{
		{Document: train[0], Other: test[1], SameText: true},
		{Document: train[1], Other: test[0], SameID: true},
	})
}

func TestStats(t *testing.T) {
	stats := medspan.Corpus{marked.Parse("a", "[Tos](S=R05). Más [tos](S=R05) y [gripe ñu](E)."), {ID: "b"}}.Stats()
	corpustest.Equal(t, stats, medspan.Stats{
		Documents: 2, Sentences: 2, Words: 8,
		MentionStats: medspan.MentionStats{Mentions: 3, Unique: 3, UniqueLower: 2, Codes: 2, UniqueCodes: 1, MeanCharacters: 14.0 / 3, MeanWords: 4.0 / 3},
		ByLabel: map[string]medspan.MentionStats{
			"E": {Mentions: 1, Unique: 1, UniqueLower: 1, MeanCharacters: 8, MeanWords: 2},
			"S": {Mentions: 2, Unique: 2, UniqueLower: 1, Codes: 2, UniqueCodes: 1, MeanCharacters: 3, MeanWords: 1},
		},
	})
}

func TestTheSentencesOfADocumentWithoutIDStayTogether(t *testing.T) {
	corpus := medspan.Corpus{{Text: "Tos. Fiebre."}, {Text: "Asma. Sed."}}
	sentences := corpus.Sentences()
	for seed := range uint64(8) {
		first, _ := sentences.Split(0.5, seed)
		if len(first) != 2 || first[0].Origin.ID != first[1].Origin.ID {
			t.Fatalf("seed %d: the first part is %v", seed, first)
		}
		first, _ = append(corpus[:2:2], sentences...).Split(0.5, seed)
		if len(first) != 3 || first[0].Text != first[1].Text+" "+first[2].Text {
			t.Fatalf("seed %d: with their sources, the first part is %v", seed, first)
		}
	}
	corpustest.Equal(t, corpus[:1].Shared(sentences[1:]), []medspan.Match{{Document: corpus[0], Other: sentences[1], SameID: true}})
	whole, err := corpus.Reassemble(sentences)
	fixture.Check(t, err)
	corpustest.Equal(t, whole, corpus)
}
