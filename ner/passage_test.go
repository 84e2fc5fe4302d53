package ner

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/segment"
)

func TestWindowsGiveEveryWordItsFirstTokenOnce(t *testing.T) {
	words := rapid.SampledFrom([]string{"tos", " ", " ", "náusea ", "(fiebre). ", "\n", "😷", strings.Repeat("hepato", 9)})
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		for _, size := range [][2]int{{3, 0}, {8, 0}, {8, 5}, {16, 13}, {16, 4}, {0, 0}, {0, 16}} {
			s := splitterOf(t, fixture.Dir(name), size[0], size[1])
			s.bySentence, s.overlap = false, size[1] // here 0 means no overlap
			for seed := range 30 {
				text := reading.Clean("y " + strings.Join(rapid.SliceOfN(words, 0, 60).Example(seed), ""))
				tokens, p := s.tokenizer.Encode(text), s.passagesOf(text)[0]
				var owned []unit
				for _, w := range p.windows {
					if len(w.ids) > s.capacity+2 {
						t.Fatalf("%s %v: a window has %d tokens", name, size, len(w.ids))
					}
					for _, u := range w.units {
						if row := u.token + w.shift; row < 1 || row > len(w.ids)-2 || w.ids[row] != tokens[u.token].ID {
							t.Fatalf("%s %v: %q: row %d is not the first token of %v", name, size, text, row, u)
						}
					}
					owned = append(owned, w.units...)
				}
				var covered []offsets.Span
				for _, u := range owned {
					for _, w := range segment.Words(text[u.Start:u.End]) {
						covered = append(covered, offsets.Span{Start: u.Start + w.Start, End: u.Start + w.End})
					}
				}
				if !slices.Equal(owned, p.units) || !slices.Equal(covered, segment.Words(text)) {
					t.Fatalf("%s %v: the windows of %q do not hold each word once", name, size, text)
				}
			}
		}
	}
}

func TestAWordHasContextOnBothSides(t *testing.T) {
	s := splitterOf(t, fixture.Dir("xlm-roberta"), 18, 8)
	windows := s.passagesOf(strings.Repeat("tos ", 100))[0].windows
	if len(windows) < 3 {
		t.Fatalf("there are %d windows, so none is between two others", len(windows))
	}
	for _, w := range windows[1 : len(windows)-1] {
		if first, last := w.units[0].token+w.shift, w.units[len(w.units)-1].token+w.shift; first != 5 || last != 12 {
			t.Errorf("a window of 18 decides rows %d to %d, want 5 to 12", first, last)
		}
	}
}

func TestPassagesHoldWholeSentencesAndTheirWindowsSomeContext(t *testing.T) {
	s := splitterOf(t, fixture.Dir("xlm-roberta"), 0, 0)
	text := "Tiene tos. Sin cambios. Refiere dolor torácico desde ayer y fiebre alta y mareo. Sin fiebre."
	count := func(text string) int { return len(s.tokenizer.Encode(text)) }
	s.passage, s.context = count("Tiene tos. Sin cambios."), count("Refiere dolor")
	tokens := s.tokenizer.Encode(text)
	var got []string
	for _, p := range s.passagesOf(text) {
		w := p.windows[0]
		from, to := tokens[1-w.shift].Start, tokens[len(w.ids)-2-w.shift].End
		start, end := p.units[0].Start, p.units[len(p.units)-1].End
		got = append(got, strings.TrimSpace(text[from:start]+"<"+text[start:end]+">"+text[end:to]))
	}
	if want := []string{
		"<Tiene tos. Sin cambios.> Refiere dolor",
		"cambios. <Refiere dolor torácico desde ayer y fiebre alta y mareo.> Sin fiebre",
		". <Sin fiebre.>",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryWordIsInOnePassage(t *testing.T) {
	words := rapid.SampledFrom([]string{"Tos. ", "y ", "náusea ", "(Fiebre). ", "\n\n", "😷", "咳。", "\u200b", strings.Repeat("hepato", 9)})
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		m := bridge.Unwrap(loadEncoder(t, fixture.Dir(name))).Model
		for _, r := range []Recipe{{Passage: 20}, {Context: 5}, {Passage: 20, Context: 5}, {Passage: math.MaxInt, Context: math.MaxInt}} {
			s, err := newSplitter(m, r.settings(nil), 40, 0)
			fixture.Check(t, err)
			for seed := range 30 {
				text := strings.Join(rapid.SliceOfN(words, 0, 60).Example(seed), "")
				read := reading.Read(text, "", nil)
				view := read.View(read.Whole(), reading.Options{})
				whole := s.encode(view, view.Locate(read.Whole()))
				tokens, want := whole.tokens, whole.units
				var owned []unit
				for _, p := range s.passagesOf(text) {
					for _, w := range p.windows {
						for _, u := range w.units {
							if row := u.token + w.shift; len(w.ids) > 40 || row < 1 || row > len(w.ids)-2 || w.ids[row] != tokens[u.token].ID {
								t.Fatalf("%s: %q: row %d of %d is not the first token of %v", name, text, row, len(w.ids), u)
							}
						}
						owned = append(owned, w.units...)
					}
				}
				if !slices.Equal(owned, want) {
					t.Fatalf("%s: the passages of %q do not hold each word once", name, text)
				}
			}
		}
	}
}

func TestMentionsEndInsideASharedToken(t *testing.T) {
	// Bars separate the units.
	for units, want := range map[string]string{
		"tos| (|leve|).":  "tos (leve)",
		"tos| de 38|%).":  "tos de 38%",
		"(1|,|5 mg":       "1,5 mg",
		"(1|)| mg":        "(1) mg",
		"tipo| 2.":        "tipo 2",
		"«|tos|»,":        "«tos»",
		`dolor| "|x|".`:   `dolor "x"`,
		"creatinina| 1,5": "creatinina 1,5",
		"E|.| coli| sp|.": "E. coli sp.", // a stop with its own tag stays
		").":              ")",
	} {
		text, end := strings.ReplaceAll(units, "|", ""), 0
		var list []unit
		for part := range strings.SplitSeq(units, "|") {
			end += len(part)
			list = append(list, unit{Span: medspan.Span{Start: end - len(strings.TrimSpace(part)), End: end}})
		}
		if span := mentionSpan(text, list); text[span.Start:span.End] != want {
			t.Errorf("%s gives %q, want %q", units, text[span.Start:span.End], want)
		}
	}
}

// roundTrip turns a document's mentions into training targets, and decodes those.
func roundTrip(t *testing.T, s splitter, doc *medspan.Document) (*medspan.Document, medspan.Misfits) {
	return roundTripWith(t, PlainHead, s, doc)
}

func roundTripWith(t *testing.T, head Head, s splitter, doc *medspan.Document) (*medspan.Document, medspan.Misfits) {
	labels := medspan.Corpus{doc}.Labels()
	if len(labels) == 0 {
		labels = []string{"S"} // training refuses a corpus with none
	}
	set, err := newTagset(iob2(labels, head), (&Recipe{Head: head}).settings(nil))
	fixture.Check(t, err)
	examples, _, misfits := examplesOf(medspan.Corpus{doc}, s, set)
	passages := s.allPassages(doc)
	logits := make([][]float32, len(passages))
	for i, p := range passages {
		for _, w := range p.windows {
			for _, u := range w.units {
				for targets := range slices.Chunk(examples[0].Inputs[0].Targets, len(w.ids)) {
					row := make([]float32, len(set.of(0)))
					row[targets[u.token+w.shift]] = 10
					logits[i] = append(logits[i], row...)
				}
			}
			examples = examples[1:]
		}
	}
	found, transitions := &medspan.Document{ID: doc.ID, Text: doc.Text}, make([]float32, set.chains*len(set.barriers))
	entities, err := (&Tagger{decoder: newDecoder(set, transitions)}).entities(s.read(doc), passages, logits)
	fixture.Check(t, err)
	found.Add(entities...)
	return found, misfits
}

func TestGoldTagsGiveTheMentionsBack(t *testing.T) {
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		s := splitterOf(t, fixture.Dir(name), 16, 4)
		for _, text := range []string{
			"Refiere [tos](S).",
			"[Fiebre alta](S)",
			"[náusea](S) y [tos](S) [😷](S)",
			"Tiene [hepatoesplenomegalia (leve)](E). Sin ([fiebre](S)).",
			"<s>[tos](S) <mask>",
			strings.Repeat("sin cambios [dolor torácico desde ayer](S) ", 150),
		} {
			if found, misfits := roundTrip(t, s, marked.Parse("", text)); marked.Format(found) != text || misfits.Total() != 0 {
				t.Errorf("%s: %.80q comes back as %.80q; %v", name, text, marked.Format(found), misfits)
			}
		}
	}
}

func TestLossesAreCounted(t *testing.T) {
	s := splitterOf(t, fixture.Dir("xlm-roberta"), 0, 0)
	for text, want := range map[string]medspan.Misfits{
		"[dolor [torácico](E)](S)":   {Mentions: 2, Nested: 1},
		"[[tos](S)](S)":              {Mentions: 2, Duplicate: 1},
		"hepato[esplenomegalia](S)":  {Mentions: 1, Misaligned: 1},
		"Tiene [tos (leve).](S)":     {Mentions: 1, Misaligned: 1},
		"tos[ ](S)y":                 {Mentions: 1, Blank: 1},
		"Tiene [tos. Sin fiebre](S)": {Mentions: 1, Split: 1},
	} {
		if _, got := roundTrip(t, s, marked.Parse("", text)); got != want {
			t.Errorf("%s: %+v, want %+v", text, got, want)
		}
	}
}
