package layout

import (
	"regexp"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
)

// sectionsOf writes each section as {kind heading|rest}, with single spaces.
func sectionsOf(text string, l Layout) string {
	var b strings.Builder
	end := 0
	for _, s := range l.Sections {
		b.WriteString(text[end:s.Start] + "{" + s.Kind + " " + text[s.Start:s.Heading.End] + "|" + text[s.Heading.End:s.End] + "}")
		end = s.End
	}
	return strings.Join(strings.Fields(b.String()+text[end:]), " ")
}

var sectionMarks = regexp.MustCompile(`\{[a-zA-Z-]* |[|}]`)

func checkSections(t *testing.T, marked string) {
	t.Helper()
	text := sectionMarks.ReplaceAllString(marked, "")
	l := Of(text, language.Builtin().Of(text, "es"))
	if strings.Contains(text, "PMH") || strings.Contains(strings.ToLower(text), "history") {
		l = Of(text, language.Builtin().Of(text, "en"))
	}
	if got := sectionsOf(text, l); !strings.EqualFold(got, strings.Join(strings.Fields(marked), " ")) {
		t.Errorf("%q\n\tgot %q", marked, got)
	}
}

func TestFormsOfHeading(t *testing.T) {
	for _, form := range []string{"%", "%:", "% :", "%.", "%.-", "1. %", "II) %:", "**%**", "**%:**", "__%__:", "## %", "[%]", "=== % ===", "--- % ---", "- %:", "\ufeff%"} {
		heading := strings.ReplaceAll(form, "%", "Antecedentes familiares")
		before, heading := heading[:len(heading)-len(trimLeft(heading))], trimLeft(heading)
		marked := "Varón de 50 años.\n\n" + before + "{family-history " + heading + "|\nMadre con asma.}"
		checkSections(t, marked)
		checkSections(t, strings.ToUpper(marked))
	}
}

func TestSectionsInAnyCase(t *testing.T) {
	for _, marked := range []string{
		// Inline.
		"{history AP:| HTA. }{family-history AF:| madre con asma. }{present-illness EA:| tos}",
		"{history PMH:| HTN }{family-history FH:| none}",
		"{history AP:|HTA; }{family-history AF:|madre con asma}",
		"{history **AP:**| HTA\n}{family-history **AF:**| madre con asma}",
		"{history AP:| H.T.A. }{family-history Antecedentes familiares:| madre con asma}",
		"{history AP:| asma\ngota\n}{family-history AF:| madre con asma.\nPadre con gota.\n}{present-illness EA:| tos}",
		"{examination Exploración física:| afebril. AC: rítmico. AP: crepitantes.}",
		"{results Pruebas complementarias:| Rx de tórax AP: normal. Urocultivo: negativo.}",
		"{history AP:| déficit de vitamina A: tratado}",
		// No headings.
		"Family history\nof asthma was denied.",
		"History of asthma.",
		"El paciente acude a la consulta para revisar su\ntratamiento",
		"Tras valorar al paciente en la consulta se decide iniciar el siguiente\ntratamiento: enalapril.",
		"Se inicia tratamiento: enalapril a las 10:30.",
		// Ends.
		"{family-history AF:|\n}{present-illness EA:| tos}",
		"{family-history Antecedentes familiares|\n\n}{present-illness Enfermedad actual|\nTos.}",
		"{family-history Antecedentes familiares|\n=======\nMadre: asma\nPadre: gota\n\n}{ Viajes al trópico|\n=======\nNinguno.}",
		"{family-history # Antecedentes familiares|\nMadre con asma.\n}{ # Viajes al trópico|\nNinguno.}",
		"{family-history Antecedentes familiares:|\nMadre con asma.\n\n}{ Viajes al trópico:|\nNinguno.}",
		"{family-history Antecedentes familiares|\nMadre con asma.\n\n}{ Viajes al trópico|\nEstuvo en Ghana durante tres semanas en mayo.}",
		"{family-history Antecedentes familiares:|\nMadre:\nasma\nPadre:\ngota}",
		"{examination Exploración física|\nBuen estado general.\nAbdomen: blando.\n\nSin edemas.}",
		"Varón de 50 años.\n{family-history Antecedentes familiares:| madre con asma.\n}Acude por fiebre.",
		"Varón de 50 años. {family-history AF:| madre con asma.\n\n}Acude por fiebre.",
		"{family-history Antecedentes familiares:|\n- madre con asma\n- padre con gota\n\n}Acude por fiebre.",
		"{family-history AF:| madre con asma\n\n}Acude por fiebre.\n\n{plan Plan:| reposo.}",
		"{present-illness EA:| tos.\n\nDesde ayer, fiebre.\n\n}{plan Plan:| reposo.}",
		"{history Antecedentes personales|\nAsma.\n}{allergies Alergias:| penicilina.\n}{history |Gota.}",
		// A section does not resume after a heading that is no part of it.
		"{family-history Antecedentes familiares:|\nPadre con gota.\n\n}{assessment Juicio clínico:| neumonía.\nAnemia.\nAsma.}",
		"{family-history Antecedentes familiares|\nPadre con gota.\n}{allergies Alergias:| no.\n}{assessment Juicio clínico:| neumonía.\nAnemia.}",
		"{history Antecedentes personales:|\nGota.\n}{examination Exploración:| normal.\n}{plan Plan:| reposo.\nDieta.}",
		"{history Antecedentes personales|\nGota.\n}{assessment Juicio clínico:|\nNeumonía.\n\nAnemia.}",
	} {
		checkSections(t, marked)
		checkSections(t, strings.ToUpper(marked))
	}
}

func TestAnUnknownHeadingInCapitals(t *testing.T) {
	checkSections(t, "{family-history ANTECEDENTES FAMILIARES|\nMadre con asma.\n}{ VIAJES AL TRÓPICO|\nEstuvo en Ghana.}")
	checkSections(t, "{history ANTECEDENTES PERSONALES|\nAsma\nEPOC\nGota}")
}

func TestSectionAt(t *testing.T) {
	const text = "Varón. AF: madre con asma.\n\nTos."
	for word, want := range map[string]string{"Varón": "", "AF": "family-history", "asma": "family-history", "Tos": ""} {
		if got := read(text).SectionAt(strings.Index(text, word)); got != want {
			t.Errorf("%s is in %q, want %q", word, got, want)
		}
	}
}
