package language

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func inCapitals(text string) string { return strings.ToUpper(plain(text)) }

func TestRecognition(t *testing.T) {
	for want, texts := range map[string][]string{
		"es": {
			"Sin fiebre pero con tos.", "AF: madre con Alzheimer.", "Niega fiebre.", "Refiere disnea.", "Hermana con cáncer de colon.",
			"No se descarta neumonía.", "Volver si presenta fiebre.", "Antecedentes de asma. Acude por tos.", "AP: HTA, DM2, EPOC",
			"La radiografía descarta una neumonía.", "sin adenopatías", "Paciente con diabetes mellitus y fibrilación auricular.",
		},
		"en": {
			"Denies fever.", "PMH: HTN, DM2", "fever: none", "Negative for cholecystitis.", "No fever.",
			"Pulmonary embolism was ruled out.", "AF: rate controlled.", "No increase in pain.",
		},
		"fr": {"Pas de toux.", "Absence de fièvre.", "ATCD : HTA, diabète", "Mère asthmatique.", "L'examen ne retrouve pas d'œdème."},
		"it": {"Nega febbre.", "Non dispnea né tosse.", "Addome trattabile.", "Madre affetta da diabete.", "Paziente di 54 anni."},
		"pt": {"Nega febre.", "Sem tosse.", "Mãe com diabetes.", "Doente de 54 anos, sem queixas.", "Paciente refere dor torácica há dois dias."},
		"": {
			"", "120/80 37,5", "Paracetamol", "Amoxicilina 500 mg", "Hydrochlorothiazide", "Na 140 K 4,1", "asma",
			"Der Patient hat kein Fieber und keinen Husten.",
			"De patiënt heeft geen koorts en hoest niet.",
			"Pacient de 54 anys amb febre i tos des de fa tres dies.",
			"Doente de 54 anos que acode a urxencias con febre e dor no peito.",
			"Non presenta febre nin tose.",
			"Pacientul nu prezintă febră sau tuse.",
			"Pacjent neguje gorączkę i kaszel.",
			"Hastada ateş ve öksürük yok.",
			"Жалобы на кашель и одышку, принимает aspirin daily.",
			"患者无发热，无咳嗽，CT normal。",
			"Potilaalla ei ole kuumetta eikä yskää.",
		},
	} {
		for _, text := range texts {
			for _, form := range []string{text, inCapitals(text), norm.NFD.String(text), strings.Repeat(text+"\n", 1+len(want)*100)} {
				if got := Builtin().Of(form, "").Code; got != want {
					t.Errorf("%.80q: %q, want %q", form, got, want)
				}
			}
		}
	}
}

const note = `Varón de 67 años, exfumador, con hipertensión arterial y diabetes tipo 2, que acude a urgencias por disnea de tres días.
Exploración: TA 150/85 mmHg, FC 104 lpm, SatO2 91 %. Crepitantes bibasales y edemas maleolares. Abdomen blando.
Analítica: Hb 12,1 g/dl, leucocitos 9.800, creatinina 1,4 mg/dl, NT-proBNP 4.200 pg/ml. ECG: fibrilación auricular.
Se inicia furosemida intravenosa, con buena respuesta. Al alta: bisoprolol 2,5 mg, apixabán 5 mg cada 12 horas.
`

func TestAHeaderDoesNotDecide(t *testing.T) {
	notice := strings.Repeat("This message is confidential, and is meant only for the person to whom it was sent.\n", 6)
	figures := strings.Repeat("12/03 08:00 120/80 72 36,5\n", 300)
	for _, text := range []string{notice + strings.Repeat(note, 4), strings.Repeat(note, 4) + notice, figures + note, notice + strings.Repeat(note, 5000)} {
		if got := Builtin().Of(text, "").Code; got != "es" {
			t.Errorf("a text of %d bytes is in %q", len(text), got)
		}
	}
}

func TestSamplesHaveEachWordOfAShortTextOnce(t *testing.T) {
	words := rapid.StringMatching(`[a-cñé患]{1,12}`)
	for count := range 100 {
		want := rapid.SliceOfN(words, count, count).Example(count)
		text := strings.Join(want, []string{" ", ", ", "—"}[count%3])
		var got []string
		for start, end := range samples(len(text)) {
			got = slices.AppendSeq(got, wordsIn(text, start, end))
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%q has the words %q", text, got)
		}
	}
}

func BenchmarkRecognition(b *testing.B) {
	for name, text := range map[string]string{
		"sentence": "Sin fiebre pero con tos.",
		"3KB":      strings.Repeat(note, 6),
		"10MB":     strings.Repeat(note, 21000),
		"no clue":  strings.Repeat("Potilaalla ei ole kuumetta eikä yskää. ", 80),
	} {
		b.Run(name, func(b *testing.B) {
			set := Builtin()
			for b.Loop() {
				set.Of(text, "")
			}
		})
	}
}
