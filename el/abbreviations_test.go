package el

import (
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func glossaryIn(text string) glossary { return readGlossary(&medspan.Document{Text: text}) }

func TestAbbreviationsAreSpelledOut(t *testing.T) {
	for _, c := range []struct{ text, mention, want string }{
		{"Tiene insuficiencia cardiaca (IC).", "IC aguda", "insuficiencia cardiaca aguda"},
		{"Tiene insuficiencia\ncardiaca (IC; grado 2).", "insuficiencia cardiaca (IC)", "insuficiencia cardiaca "},
		{"Tiene IC (insuficiencia cardiaca).", "IC (insuficiencia cardiaca)", "insuficiencia cardiaca "},
		{"Con úlcera péptica [UP].", "UPs", "úlcera péptica"},
		{"In myotonic dystrophy (DM).", "DM-affected", "myotonic dystrophy-affected"},
		{"Diffuse sclerosis (DS) and isolated DS (IDS).", "IDS", "isolated Diffuse sclerosis"},
		{"Virus de inmunodeficiencia humana (VIH).", "infección (VIH)", "infección (Virus de inmunodeficiencia humana)"},
		{"Tos (todas las noches).", "Tos", "Tos"},
		{"Sin tumor. Alergia (TA)", "TA", "TA"},
		{"Dolor en rodilla (der).", "der", "der"},
		{"Tensión arterial (TA 120/80).", "TA", "TA"},
		{"Insuficiencia cardiaca (IC).", "ICC, ic", "ICC, ic"},
		{"Tiene insu\u00adﬁciencia car\u200bdiaca (I\u200bC).", "IC", "insuficiencia cardiaca"},
		{"El paciente ingresa en la planta por un nuevo episodio de insufi-\r\nciencia cardiaca (IC).", "IC", "insuficiencia cardiaca"},
		{"El paciente ingresa en la planta por un nuevo episodio de insuficiencia cardiaca\n(IC) descompensada.", "IC", "insuficiencia cardiaca"},
		{"El paciente ingresa en la planta por un nuevo episodio de IC (insuficiencia\ncardiaca) descompensada.", "IC", "insuficiencia cardiaca"},
		{"- Taquicardia\n- Asma (TA)", "TA", "TA"},
		{"ANTECEDENTES\nPancreatitis (AP)", "AP", "AP"},
		{"Tiene tos aguda\n\n(TA) normal", "TA", "TA"},
		{"Tiene tos aguda (\n\nTA) normal", "TA", "TA"},
	} {
		if got := glossaryIn(c.text).spellOut(c.mention, 0); got != c.want {
			t.Errorf("after %q, %q becomes %q, want %q", c.text, c.mention, got, c.want)
		}
	}
}

func TestNestedDefinitionsStayShort(t *testing.T) {
	if long := findAbbreviations("alfa beta (AB). "+strings.Repeat("AB AB (AA). AA AA bc (AB). ", 16)).expand("AB", 1000); len(long) > 200 {
		t.Errorf("a long form of %d bytes", len(long))
	}
}

func TestAShortFormLinksAsItsLatestDefinition(t *testing.T) {
	const text = "[insuficiencia cardiaca](S=I50) ([IC](S=I50)). Empeora la [IC](S=I50). Se calcula el índice cardiaco ([IC](S=X1)), y el [IC](S=X1) baja."
	terms := termsOf(t, "I50||Insuficiencia cardiaca\nX1||Índice cardiaco\nX2||IC\n", nil)
	linker, doc := linkerOf(t, nil, terms, nil), marked.Parse("note", text)
	mentions := medspan.Corpus{doc}.Mentions()
	fixture.Check(t, linker.Annotate(t.Context(), doc))
	if got := marked.Format(doc); got != text {
		t.Errorf("got %s", got)
	}
	fixture.Check(t, linker.LinkMentions(t.Context(), mentions, medspan.Corpus{doc}))
	if mentions[2].Code() != "I50" || mentions[4].Code() != "X1" || mentions[4].Text != "IC" {
		t.Errorf("got %v", mentions)
	}
	fixture.Check(t, linkerOf(t, nil, terms, &Config{KeepAbbreviations: true}).Annotate(t.Context(), doc))
	if got := doc.Entities[2].Code(); got != "X2" {
		t.Errorf("kept as it is, IC links to %s", got)
	}
}

func FuzzAbbreviations(f *testing.F) {
	f.Add("Úlcera péptica (UP) y UP (úlcera péptica)")
	f.Add("\u0301\u0301\u0301 (AB)")
	f.Add("t\xe9 \x80\x80-\n\xff (AB)\xc3")
	f.Fuzz(func(t *testing.T, text string) {
		if glossaryIn(text).spellOut("tos", len(text)) != "tos" {
			t.Error("a word in lower case is taken for an abbreviation")
		}
	})
}
