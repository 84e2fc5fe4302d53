package medspan_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/ner"
)

func ExampleSectionizer() {
	gazetteer, err := ner.NewGazetteer("ENFERMEDAD", []medspan.Term{{Name: "asma"}, {Name: "diabetes"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	sectionizer, err := medspan.NewSectionizer(nil)
	if err != nil {
		log.Fatal(err)
	}
	doc := &medspan.Document{Text: "AP: asma desde la infancia.\nAntecedentes familiares: madre con diabetes."}
	if err := (medspan.Pipeline{gazetteer, sectionizer}).Annotate(context.Background(), doc); err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Language)
	for _, e := range doc.Entities {
		fmt.Println(doc.TextOf(e), e.Section, e.Section.LOINC())
	}
	// Output:
	// es
	// asma history 11348-0
	// diabetes family-history 10157-6
}

func ExampleSectionizer_Sections() {
	// For a folder on disk, use os.DirFS.
	own := fstest.MapFS{"en/headings.txt": {Data: []byte("[plan]\nThe way ahead\n")}}
	sectionizer, err := medspan.NewSectionizer(own)
	if err != nil {
		log.Fatal(err)
	}
	doc := &medspan.Document{Text: "PMH: asthma since childhood.\n\nTHE WAY AHEAD\nReview in a week."}
	for _, s := range sectionizer.Sections(doc) {
		fmt.Printf("%s %q %q\n", s.Kind, doc.Text[s.Heading.Start:s.Heading.End], doc.Text[s.Heading.End:s.End])
	}
	// Output:
	// history "PMH:" " asthma since childhood.\n\n"
	// plan "THE WAY AHEAD" "\nReview in a week."
}

func TestEveryKindOfSectionHasItsOwnCode(t *testing.T) {
	codes := map[string]bool{medspan.SectionKind("HPI").LOINC(): true}
	for _, kind := range []medspan.SectionKind{
		medspan.SectionHistory, medspan.SectionFamilyHistory, medspan.SectionPresentIllness, medspan.SectionExamination, medspan.SectionResults,
		medspan.SectionMedication, medspan.SectionAllergies, medspan.SectionAssessment, medspan.SectionPlan,
	} {
		codes[kind.LOINC()] = true
	}
	corpustest.Equal(t, []any{len(codes), codes[""]}, []any{10, true})
}

func TestTheSectionizerFillsInOnlyWhatIsMissing(t *testing.T) {
	const note = `{"text":"Antecedentes personales: asma desde la infancia.","entities":[{"start":25,"end":29,"text":"asma"%s}]%s}`
	for _, c := range [][4]string{
		{``, ``, `,"section":"history"`, `,"language":"es"`},
		{`,"section":null`, `,"language":""`, `,"section":"history"`, `,"language":"es"`},
		{``, `,"language":"unknown"`, `,"section":"history"`, `,"language":"es"`},
		{`,"section":"HPI"`, `,"language":"es-MX"`, `,"section":"HPI"`, `,"language":"es-MX"`},
		{`,"section":0`, `,"language":["es"]`, `,"section":0`, `,"language":["es"]`},
		{``, `,"language":"Spanish"`, `,"section":"history"`, `,"language":"Spanish"`},
	} {
		line := fmt.Sprintf(note, c[0], c[1])
		for range 2 {
			line = rewrite(t, line, func(doc *medspan.Document) { fixture.Check(t, new(medspan.Sectionizer).Annotate(t.Context(), doc)) })
			corpustest.Equal(t, line, fmt.Sprintf(note, c[2], c[3]))
		}
	}
}

func TestTheSectionizerFailsAsAnAnnotatorDoes(t *testing.T) {
	sectionizer, err := medspan.NewSectionizer(nil)
	fixture.Check(t, err)
	good, bad := marked.Parse("good", "Жалобы на [кашель](S)."), &medspan.Document{Text: "n\xe1usea"}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := sectionizer.Annotate(ended, good); !errors.Is(err, context.Canceled) || good.Language != "" {
		t.Errorf("got %v, and the language %q", err, good.Language)
	}
	failures, only := medspan.DocumentErrors(sectionizer.Annotate(t.Context(), bad, nil, good))
	corpustest.Equal(t, []any{len(failures), only, bad.Language, good.Language}, []any{2, true, "", "unknown"})
	corpustest.Equal(t, len(sectionizer.Sections(nil))+len(sectionizer.Sections(bad)), 0)

	_, err = medspan.NewSectionizer(fstest.MapFS{"es/headings.txt": {Data: []byte("# mine\n[histroy]\n")}})
	if fault, ok := errors.AsType[*medspan.ParseError](err); !ok || fault.File != "es/headings.txt" || fault.Line != 2 {
		t.Errorf("got %v", err)
	}
}
