package ner_test

import (
	"path/filepath"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/terminology"
)

// readTerminology joins some files of the public terminologies.
func readTerminology(b *testing.B, cfg *terminology.Config, paths ...string) *terminology.Terminology {
	var sources []*terminology.Terminology
	for _, path := range paths {
		file, err := new(corpusio.Files).Open(filepath.Join(fixture.Data(b, "terminologies"), path), "")
		fixture.Check(b, err)
		t, err := terminology.Read(file, cfg)
		fixture.Check(b, err)
		fixture.Check(b, file.Close())
		sources = append(sources, t)
	}
	if len(sources) == 1 {
		return sources[0]
	}
	return terminology.Join(sources...)
}

func BenchmarkMatcher(b *testing.B) {
	b.Run("HPO", func(b *testing.B) {
		benchmarkMatcher(b, func() *terminology.Terminology { return readTerminology(b, nil, "hpo/hp.obo") })
	})
	b.Run("MeSH", func(b *testing.B) {
		cfg := &terminology.Config{Columns: map[string]string{"code": "1", "term": "2+3"}}
		benchmarkMatcher(b, func() *terminology.Terminology {
			return readTerminology(b, cfg, "mesh/mesh_id_label_mappings.tsv.gz", "mesh/mesh_supp_id_label_mappings.tsv.gz")
		})
	})
}

// benchmarkMatcher gives each pass over the texts a new matcher, which remembers none of them.
func benchmarkMatcher(b *testing.B, read func() *terminology.Terminology) {
	var linker *el.Linker
	newMatcher := func(b *testing.B) *ner.Matcher {
		matcher, err := ner.MatcherOf(linker, nil)
		fixture.Check(b, err)
		return matcher
	}
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			var err error
			linker, err = el.ForTerminology(b.Context(), nil, read(), &el.Config{Unrefined: true})
			fixture.Check(b, err)
			newMatcher(b)
		}
	})
	if linker == nil {
		b.Skip("the other benchmarks need that of the build")
	}
	dir := filepath.Join(b.TempDir(), "linker")
	fixture.Check(b, linker.Save(dir))
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			fixture.Check(b, linker.Close())
			var err error
			linker, err = el.Load(b.Context(), dir, nil, nil)
			fixture.Check(b, err)
			fixture.Check(b, newMatcher(b).Annotate(b.Context(), &medspan.Document{Text: "Ulcerative colitis."}))
		}
	})
	defer func() { fixture.Check(b, linker.Close()) }()
	b.Run("match", func(b *testing.B) {
		cfg := &corpusio.ReadConfig{Format: corpusio.PubTator, Skip: func(error) {}}
		abstracts, err := new(corpusio.Files).Read(cfg, filepath.Join(fixture.Data(b, "ncbi-disease"), "NCBItrainset_corpus.txt"))
		fixture.Check(b, err)
		size := 0
		for _, doc := range abstracts {
			size += len(doc.Text)
		}
		b.SetBytes(int64(size))
		for b.Loop() {
			fixture.Check(b, newMatcher(b).Annotate(b.Context(), abstracts.Unannotated()...))
		}
	})
}
