package ner

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// untidyNotes have their mentions where a reader would put them.
var untidyNotes = []string{
	"Varón de 70 años, seguido en nuestras consultas por [enfermedad de\nParkinson](S) desde 2010, que además padece una [diabetes mellitus tipo\n" +
		"2](S) con buen control metabólico, y fue tratado de una [hepatitis\nC crónica](S).",
	"PACIENTE CON [DIABETES\nMELLITUS](S) Y [FIBRILACION\nAURICULAR](S).",
	"Ingresa por [neumonía por S. Aureus](S).",
	"[hipertensión](S)\n[diabetes](S)\n[asma](S)\n[obesidad](S)",
	"[fiebre](S)\n\n[tos seca](S)",
	"Refiere:\n- [diabetes](S)\n- [asma](S)",
	"Tiene [diabetes](S)\nAP: [asma](S)",
	"Tiene [neumo\u00adnía](S), [neumo-\nnía](S) y [neu\u200bmonía](S).",
	"Tiene [ﬁebre](S).",
}

func TestATaggerFindsMentionsWholeInUntidyNotes(t *testing.T) {
	// This checks that tags can express the mentions, whatever a model has learnt.
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		s := splitterOf(t, fixture.Dir(name), 0, 0)
		for _, note := range untidyNotes {
			if found, _ := roundTrip(t, s, marked.Parse("", note)); marked.Format(found) != note {
				t.Errorf("%s: got %q, want %q", name, marked.Format(found), note)
			}
		}
	}
}

func TestAGazetteerFindsMentionsWholeInUntidyNotes(t *testing.T) {
	var terms []medspan.Term
	for name := range strings.SplitSeq("enfermedad de Parkinson|diabetes mellitus tipo 2|diabetes mellitus|diabetes|hepatitis|hepatitis C crónica|"+
		"fibrilación auricular|neumonía|neumonía por S. aureus|hipertensión|asma|obesidad|fiebre|tos seca|œdème|gram-negativo|"+
		"hipertensión diabetes|asma obesidad|fiebre tos seca|diabetes - asma|diabetes AP|AP: asma", "|") {
		terms = append(terms, medspan.Term{Name: name})
	}
	g, err := NewGazetteer("S", terms, &GazetteerConfig{IgnoreCase: true, IgnoreAccents: true})
	fixture.Check(t, err)
	for _, note := range append(slices.Clone(untidyNotes), "Un [oedème](S).", "Crece un bacilo [gram-\nnegativo](S).") {
		expectTagged(t, g, note)
		expectTagged(t, medspan.Pipeline{g, g.Cutter()}, note)
	}
}

func TestATaggerReadsUntidyTextAsItsTidyTwin(t *testing.T) {
	for _, tagger := range trained(t) {
		for _, note := range []string{
			"SIN CAMBIOS. TIENE SIN CAMBIOS [DOLOR TORÁCICO](SINTOMA).",
			"SIN CAMBIOS. TIENE SIN\nCAMBIOS Y [DOLOR\nTORACICO](SINTOMA).",
			"Re\u00adfiere [do\u200blor  torá-\r\ncico](SINTOMA).",
			"Refiere [ﬁebre](SINTOMA).",
		} {
			expectTagged(t, tagger, note)
		}
	}
}

func TestKeepCase(t *testing.T) {
	const text = "PACIENTE CON DOLOR TORÁCICO"
	for keep, want := range map[bool]string{true: text, false: "Paciente con dolor torácico"} {
		tagger := loadTagger(t, fixture.Dir("bert"), &Config{KeepCase: keep})
		if got := tagger.splitter.passagesOf(text)[0].windows[0].text; !strings.EqualFold(got, text) || (got == text) != keep {
			t.Errorf("the encoder reads %q, want %q", got, want)
		}
	}
}

func TestNoMentionCrossesABreakThatTheModelIgnores(t *testing.T) {
	const note = "[hipertensión](S)\n[diabetes](S)\n[asma](S)\n\n[tos seca](S)\n\n- [aftas](S)\n- [E. coli](S)"
	doc := parse(note).Unannotated()[0]
	for _, head := range []Head{PlainHead, CRF} {
		s := splitterOf(t, fixture.Dir("xlm-roberta"), 0, 0)
		s.passage = 100
		set, err := newTagset(iob2([]string{"S"}, head), (&Recipe{Head: head}).settings(nil))
		fixture.Check(t, err)
		passages := s.allPassages(doc)
		oneMention := append([]float32{0, 9, 0}, slices.Repeat([]float32{1, 0, 9}, len(passages[0].units)-1)...)
		tagger := &Tagger{decoder: newDecoder(set, make([]float32, len(set.barriers)))}
		entities, err := tagger.entities(s.read(doc), passages, [][]float32{oneMention})
		fixture.Check(t, err)
		if got := marked.Format(&medspan.Document{Text: doc.Text, Entities: entities}); got != note {
			t.Errorf("%v: got %q", head, got)
		}
	}
}

func TestEntitiesGetTheirSection(t *testing.T) {
	own := fstest.MapFS{"es/headings.txt": {Data: []byte("[family-history]\nparientes\n")}}
	g, err := NewGazetteer("S", []medspan.Term{{Name: "tos"}, {Name: "diabetes"}}, &GazetteerConfig{LanguageData: own})
	fixture.Check(t, err)
	dir := t.TempDir()
	fixture.Check(t, trained(t)["bert"].Save(dir))
	for _, annotator := range []medspan.Annotator{g, loadTagger(t, dir, &Config{LanguageData: own}), Vote{Voters: []medspan.Annotator{g}}} {
		doc := &medspan.Document{Language: "es", Text: "Refiere tos.\n\nANTECEDENTES\nTiene diabetes y sin cambios.\n\nPARIENTES\nRefiere tos."}
		fixture.Check(t, annotator.Annotate(t.Context(), doc))
		var got []medspan.SectionKind
		for _, e := range doc.Entities {
			if text := doc.TextOf(e); text == "tos" || text == "diabetes" {
				got = append(got, e.Section)
			}
		}
		corpustest.Equal(t, got, []medspan.SectionKind{"", "history", "family-history"})
	}
}

func TestAnnotatingTwiceAddsNothing(t *testing.T) {
	tagger := trained(t)["bert"]
	g, err := NewGazetteer("SINTOMA", []medspan.Term{{Name: "tos", Code: "R05"}, {Name: "cambios"}}, nil)
	fixture.Check(t, err)
	both := []medspan.Annotator{tagger, g}
	for i, annotator := range []medspan.Annotator{tagger, g, g.Adder(), medspan.Pipeline(both), Fusion{Ranked: both}, Vote{Voters: both}} {
		doc := &medspan.Document{Text: "Sin cambios. Tiene tos."}
		fixture.Check(t, annotator.Annotate(t.Context(), doc))
		once := doc.Clone()
		fixture.Check(t, annotator.Annotate(t.Context(), doc))
		expectSameEntities(t, medspan.Corpus{once}, medspan.Corpus{doc})
		if n := len(doc.Entities); n > 2 {
			t.Errorf("annotator %d gives %d entities", i, n)
		}
	}
}
