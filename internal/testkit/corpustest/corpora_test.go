package corpustest

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pubtator"
)

// The counts were made independently of this module. A count of 0 is not checked,
// except damagedRows.
var corpora = []struct {
	path, texts                        string
	documents, mentions, unique, codes int
	damagedRows                        int
}{
	{path: "symptemist/ner/train", documents: 750, mentions: 9092, unique: 6177},
	{path: "symptemist/ner/train.tsv", texts: "symptemist/ner/train", documents: 750, mentions: 9092, unique: 6177},
	{path: "symptemist/ner/test.tsv", texts: "symptemist/ner/test", documents: 250, mentions: 3104, unique: 2388},
	{path: "symptemist/el/es/test.tsv", texts: "symptemist/ner/test", mentions: 2847, damagedRows: 1},
	{path: "cantemist/norm/train", documents: 501, mentions: 6396, unique: 2096, codes: 493},
	{path: "cantemist/norm/dev1", documents: 250, mentions: 3341, unique: 1253, codes: 338},
	{path: "cantemist/norm/dev2", documents: 250, mentions: 2660, unique: 1033, codes: 334},
	{path: "cantemist/norm/test", documents: 300, mentions: 3635, unique: 1295, codes: 386},
	{path: "cantemist/test.tsv", texts: "cantemist/norm/test", documents: 300, mentions: 3633, unique: 1295},
	{path: "multicardioner/cardioccc-es/dev", documents: 258, mentions: 10348 + 2510 + 9197 + 10458},
	{path: "multicardioner/cardioccc-es/test", documents: 250, mentions: 7884 + 1717 + 7876 + 9526},
	{path: "multicardioner/test-gold/diseases_es.tsv", texts: "multicardioner/cardioccc-es/test", mentions: 7884},
	{path: "multicardioner/test-gold/drugs_es.tsv", texts: "multicardioner/cardioccc-es/test", mentions: 1718},
	{path: "multicardioner/test-gold/drugs_en.tsv", texts: "multicardioner/test-texts/en", mentions: 1721},
	{path: "multicardioner/test-gold/drugs_it.tsv", texts: "multicardioner/test-texts/it", mentions: 1800},
	{path: "multicardioner/drugs_es_train.tsv", texts: "spaccc/brat", documents: 1000, mentions: 2776},
	{path: "multicardioner/conll/diseases_es/train.conll", mentions: 10437},
	{path: "multicardioner/conll/diseases_es/dev.conll", mentions: 10175},
	{path: "multicardioner/conll/drugs_es/train.conll", mentions: 2776},
	{path: "multicardioner/conll/drugs_es/dev.conll", mentions: 2509},
	{path: "multicardioner/conll/drugs_en/train.conll", mentions: 2807},
	{path: "multicardioner/conll/drugs_en/dev.conll", mentions: 2506},
	{path: "multicardioner/conll/drugs_it/train.conll", mentions: 2803},
	{path: "multicardioner/conll/drugs_it/dev.conll", mentions: 2581},
	{path: "spaccc/brat/train", documents: 750, mentions: 8065 + 11065 + 9092},
	{path: "spaccc/brat/test", documents: 250, mentions: 2598 + 3619 + 3104},
	{path: "spaccc/el/train.tsv", texts: "spaccc/brat/train", mentions: 5136 + 4857 + 8980 - 22, damagedRows: 22},
	{path: "spaccc/el/test.tsv", texts: "spaccc/brat/test", mentions: 2598 + 3618 + 3034 - 12, damagedRows: 12},
	{path: "distemist/distemist_subtrack1_training_mentions.tsv", texts: "symptemist/ner/train", mentions: 8065},
	{path: "distemist/distemist_subtrack2_training1_linking.tsv", texts: "symptemist/ner/train", mentions: 1512, codes: 919},
	{path: "distemist/distemist_subtrack2_training2_linking.tsv", texts: "symptemist/ner/train", mentions: 3624, codes: 1844},
	{path: "ncbi-disease/NCBItrainset_corpus.txt", documents: 593, mentions: 5145, codes: 669},
	{path: "ncbi-disease/NCBIdevelopset_corpus.txt", documents: 100, mentions: 787, codes: 175},
	{path: "ncbi-disease/NCBItestset_corpus.txt", documents: 100, mentions: 960, codes: 202},
	{path: "formats/conll/NCBI-disease-IOB/train.tsv", mentions: 5134},
	{path: "formats/conll/NCBI-disease-IOB/devel.tsv", mentions: 787},
	{path: "formats/conll/NCBI-disease-IOB/test.tsv", mentions: 960},
	{path: "formats/conll/NCBI-disease-IOBES/train.tsv", mentions: 5134},
	{path: "formats/conll/NCBI-disease-IOBES/devel.tsv", mentions: 787},
	{path: "formats/conll/NCBI-disease-IOBES/test.tsv", mentions: 960},
	{path: "formats/brat/tutorials", documents: 26},
	{path: "formats/brat/NCBI-disease", documents: 20},
	{path: "formats/brat/edsnlp", documents: 3, mentions: 12},
}

func load(t testing.TB, name, texts string, skip func(error)) medspan.Corpus {
	t.Helper()
	file, err := os.Open(fixture.Data(t, name))
	fixture.Check(t, err)
	defer file.Close()
	var corpus medspan.Corpus
	switch {
	case texts != "":
		corpus, err = eval.ReadCorpus(file, load(t, texts, "", nil), &eval.TSVConfig{Skip: skip})
	case strings.Contains(name, "conll"):
		corpus, err = conll.Read(file, nil)
	case strings.HasSuffix(name, ".txt"):
		corpus, err = pubtator.Read(file, nil)
	default:
		corpus, err = brat.ReadDir(os.DirFS(file.Name()), &brat.ReadConfig{CodesInNotes: strings.HasPrefix(name, "cantemist")})
	}
	fixture.Check(t, err)
	return corpus
}

func TestPublicCorpora(t *testing.T) {
	for _, want := range corpora {
		t.Run(want.path, func(t *testing.T) {
			t.Parallel()
			damaged := 0
			corpus := load(t, want.path, want.texts, func(error) { damaged++ })
			stats := medspan.CountMentions(corpus.Mentions())
			if damaged != want.damagedRows {
				t.Errorf("%d damaged rows, want %d", damaged, want.damagedRows)
			}
			for what, counts := range map[string][2]int{
				"documents": {len(corpus), want.documents}, "mentions": {stats.Mentions, want.mentions},
				"unique mentions": {stats.Unique, want.unique}, "codes": {stats.UniqueCodes, want.codes},
			} {
				if counts[1] != 0 && counts[0] != counts[1] {
					t.Errorf("%d %s, want %d", counts[0], what, counts[1])
				}
			}

			roundTripJSONL(t, corpus)
			roundTripBrat(t, corpus)
			roundTripPubTator(t, corpus)
			corpus, err := medspan.Merge(corpus) // the next two need distinct IDs
			fixture.Check(t, err)
			roundTripTSV(t, corpus)
			if strings.Contains(want.path, "conll") {
				roundTripPretokenized(t, corpus)
			} else {
				roundTripTags(t, corpus)
			}
		})
	}
}

// same is Equal, but quick on a large corpus.
func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		Equal(t, got, want)
	}
}

func roundTripJSONL(t *testing.T, corpus medspan.Corpus) {
	var file bytes.Buffer
	fixture.Check(t, medspan.WriteJSONL(&file, corpus...))
	back, err := medspan.ReadJSONL(&file, nil)
	fixture.Check(t, err)
	same(t, back, corpus)
}

func roundTripBrat(t *testing.T, corpus medspan.Corpus) {
	for _, doc := range corpus {
		var file bytes.Buffer
		fixture.Check(t, brat.Write(&file, doc, nil))
		back, err := brat.Read(doc.ID, strings.NewReader(doc.Text), &file, nil)
		fixture.Check(t, err)
		if len(doc.Entities) > 0 && doc.Entities[0].ID == "" {
			for i := range back.Entities {
				back.Entities[i].ID = ""
			}
		}
		same(t, back, withBratNames(doc))
	}
}

func withBratNames(doc *medspan.Document) *medspan.Document {
	doc = doc.Clone()
	for i, e := range doc.Entities {
		doc.Entities[i].Label = brat.Name(e.Label)
		for name, value := range maps.Clone(e.Attrs) {
			delete(e.Attrs, name)
			e.Attrs[brat.Name(name)] = value
		}
	}
	return doc
}

func roundTripPubTator(t *testing.T, corpus medspan.Corpus) {
	var file bytes.Buffer
	_, err := pubtator.Write(&file, corpus)
	fixture.Check(t, err)
	back, err := pubtator.Read(&file, nil)
	fixture.Check(t, err)
	same(t, mentionLines(back), mentionLines(corpus))
}

func roundTripTSV(t *testing.T, corpus medspan.Corpus) {
	var file bytes.Buffer
	fixture.Check(t, eval.WriteMentions(&file, corpus.Mentions(), nil))
	back, err := eval.ReadCorpus(&file, corpus, nil)
	fixture.Check(t, err)
	same(t, mentionLines(back), mentionLines(corpus))
}

func mentionLines(corpus medspan.Corpus) (mentionLines []string) {
	for _, m := range corpus.Mentions() {
		mentionLines = append(mentionLines, fmt.Sprintln(m.Document, m.Start, m.End, m.Label, m.Code()))
	}
	return mentionLines
}

func roundTripPretokenized(t *testing.T, corpus medspan.Corpus) {
	var file bytes.Buffer
	_, err := conll.Write(&file, corpus, &conll.WriteConfig{Layout: conll.Sentences, Scheme: "BILOU", Pretokenized: true})
	fixture.Check(t, err)
	back, err := conll.Read(&file, nil)
	fixture.Check(t, err)
	same(t, back, corpus)
}

// roundTripTags scores each label that has enough mentions for a score to mean something.
func roundTripTags(t *testing.T, corpus medspan.Corpus) {
	for _, label := range corpus.Labels() {
		gold := corpus.KeepLabels(label)
		if len(gold.Mentions()) < 200 {
			continue
		}
		var file bytes.Buffer
		losses, err := conll.Write(&file, gold, nil)
		fixture.Check(t, err)
		back, err := conll.Read(&file, nil)
		fixture.Check(t, err)
		report, err := eval.NER(gold.Mentions(), back.Mentions(), nil)
		fixture.Check(t, err)
		t.Logf("%s: F1 %.4f; %v", label, report.F1, losses)
		if report.F1 < 0.98 {
			t.Errorf("%s: tags keep an F1 of only %.4f", label, report.F1)
		}
	}
}

func TestCardioCCCStatsByLabel(t *testing.T) {
	stats := load(t, "multicardioner/cardioccc-es/dev", "", nil).Stats()
	diseases, drugs := stats.ByLabel["DISEASE"], stats.ByLabel["MEDICATION"]
	Equal(t, []int{diseases.Mentions, diseases.UniqueLower, drugs.Mentions, drugs.UniqueLower}, []int{10348, 4749, 2510, 526})
}

func TestCANTEMISTSharesThreeTexts(t *testing.T) {
	var pairs []string
	for _, m := range load(t, "cantemist/norm/test", "", nil).Shared(load(t, "cantemist/norm/dev2", "", nil)) {
		pairs = append(pairs, m.Document.ID+" "+m.Other.ID)
	}
	Equal(t, pairs, []string{"cc_onco1051 cc_onco1201", "cc_onco1057 cc_onco1179", "cc_onco1370 cc_onco1253"})
}

// Comparing lines catches what reading and writing could both get wrong in the same way.
func TestBratLinesSurvive(t *testing.T) {
	lines := func(file string) (kept []string) {
		for line := range strings.Lines(file) {
			if fields := strings.Fields(line); len(fields) > 0 {
				if strings.ContainsAny(fields[0][:1], "AN#") {
					fields[0] = fields[0][:1] // numbered anew
				}
				kept = append(kept, strings.ReplaceAll(strings.Join(fields, " "), "_", " ")) // as brat.Name spells a space
			}
		}
		return slices.Sorted(slices.Values(kept))
	}
	for _, folder := range []string{"formats/brat", "symptemist/ner/train", "multicardioner/cardioccc-es"} {
		corpus := load(t, folder, "", nil)
		if len(corpus.Mentions()) == 0 {
			t.Fatalf("%s gives no mentions", folder)
		}
		for _, doc := range corpus {
			original, _ := os.ReadFile(filepath.Join(fixture.Data(t, folder), doc.ID+".ann")) // a text may have none
			var written strings.Builder
			fixture.Check(t, brat.Write(&written, doc, nil))
			same(t, lines(written.String()), lines(string(original)))
		}
	}
}

func BenchmarkLoadCANTEMIST(b *testing.B) {
	fixture.Data(b, ".")
	for b.Loop() {
		load(b, "cantemist/norm", "", nil)
	}
}

// One document grows, since that is where a reader could turn quadratic.
func BenchmarkRoundTrip(b *testing.B) {
	formats := map[string]func(file io.ReadWriter, doc *medspan.Document) (writeErr, readErr error){
		"jsonl": func(file io.ReadWriter, doc *medspan.Document) (error, error) {
			return medspan.WriteJSONL(file, doc), errorOf(medspan.ReadJSONL(file, nil))
		},
		"brat": func(file io.ReadWriter, doc *medspan.Document) (error, error) {
			return brat.Write(file, doc, nil), errorOf(brat.Read(doc.ID, strings.NewReader(doc.Text), file, nil))
		},
		"conll": func(file io.ReadWriter, doc *medspan.Document) (error, error) {
			return errorOf(conll.Write(file, medspan.Corpus{doc}, nil)), errorOf(conll.Read(file, nil))
		},
		"pubtator": func(file io.ReadWriter, doc *medspan.Document) (error, error) {
			return errorOf(pubtator.Write(file, medspan.Corpus{doc})), errorOf(pubtator.Read(file, nil))
		},
	}
	const sentence = "Náusea y dolor torácico.\n"
	for _, format := range []string{"jsonl", "brat", "conll", "pubtator"} {
		for _, mentions := range []int{10_000, 100_000} {
			doc := &medspan.Document{ID: "long", Text: strings.Repeat(sentence, mentions)}
			for start := 0; start < len(doc.Text); start += len(sentence) {
				doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: start, End: start + len("Náusea")}, Label: "SINTOMA"})
			}
			b.Run(fmt.Sprint(format, "/", mentions), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					writeErr, readErr := formats[format](new(bytes.Buffer), doc)
					fixture.Check(b, writeErr)
					fixture.Check(b, readErr)
				}
			})
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }
