package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
)

// checkSentences takes a text with a bar at the end of each sentence but the last.
func checkSentences(t *testing.T, lang, marked string) {
	t.Helper()
	text := strings.ReplaceAll(marked, "|", "")
	want := strings.ReplaceAll(strings.Join(strings.Fields(marked), " "), "| ", "|")
	l := Of(text, language.Builtin().Of(text, lang))
	if got := wordsOf(text, slices.Collect(l.Sentences(Span{End: len(text)}))); got != want {
		t.Errorf("%q\n\tgot %q", marked, got)
	}
}

func TestSentencesInAnyCase(t *testing.T) {
	for lang, texts := range map[string][]string{
		"es": {
			"Sin cambios.| Tiene fiebre.\n",
			"Crece E. coli a 38.5 grados.",
			"neumonía por S. Aureus",
			"Antecedentes|\r\nHipertensión",
			"Refiere dolor\r\ntorácico.",
			"Refiere dolor|\n\ntorácico.",
			"Afebril.|\nsin tos",
			"Fiebre?Tos",
			"¿Fiebre?| No.",
			"Con H.T.A. en tratamiento.",
			"Tiene H.T.A.| Se inicia enalapril.",
			"Tiene hepatitis C.| Se inicia interferón.",
			"Fiebre de 38 ºC.| La exploración es normal.",
			"Lo ve el Dr. García.| Se va.",
			"Lo ve J. A. Pérez.",
			"Toma 10 mg. de enalapril.| No fuma.",
			"Toma 10 mg.| La tensión baja.",
			"Se ve en la fig. 2 un nódulo.",
			"1. Asma bronquial.|\n2. Gota.",
			"AP: asma.| AF: madre con gota.",
			"Dijo \"me duele.\"| Se va.",
			"Sospecha (¿neumonía?) en estudio.",
		},
		"en": {"It grew E. coli.| She was treated.", "Seen by Dr. Smith.| No fever."},
	} {
		for _, marked := range texts {
			checkSentences(t, lang, marked)
			checkSentences(t, lang, strings.ToUpper(marked))
		}
	}
}

func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"有发热。|无咳嗽。",
		"बुखार है।| खांसी नहीं है।",
		"Есть жар.| Кашля нет.",
		"Tiene insufic. renal.",
		"Tiene hepatitis C.| Paracetamol cada 8 h.| Reposo.",
		"Cultivo positivo: K. Pneumoniae y P. Mirabilis.",
		"afebril.| sin tos.| no refiere insuf. renal.",
		"Lo ve el D\u00adr\u200b. García\u200b.| Se va.",
	} {
		checkSentences(t, "", marked)
	}
	if got := sentencesOf("\n \n"); got != nil {
		t.Errorf("blank space has the sentences %v", got)
	}
}

// These would take hours if the time grew with the square of the run.
func TestLongRuns(t *testing.T) {
	for _, filler := range []string{" ", ")", "\u00a0", " \uff9e", "a.", ":", ": ", " :", ". ", "\n", "\u200b", "\u200b:", "*", "*:", "AP:", "a. ", "-", "(a"} {
		text := "Sin tos." + strings.Repeat(filler, 1<<17) + "\n\nTiene fiebre."
		if got := sentencesOf(text); got[0].Start != 0 || wordsOf(text, got[len(got)-1:]) != "Tiene fiebre." {
			t.Errorf("%q: the last of %d sentences is %v", filler, len(got), got[len(got)-1])
		}
	}
}
