package language

import (
	"strings"
	"testing"
)

const none = "no heading"

// checkHeadings takes the kind of each text, with a colon if it needs one.
func checkHeadings(t *testing.T, l *Language, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		h, ok := l.Heading(text)
		got := h.Kind
		switch {
		case !ok:
			got = none
		case h.NeedsColon:
			got += ":"
		}
		if got != want {
			t.Errorf("%q in %q: %q, want %q", text, l.Code, got, want)
		}
	}
}

func TestFormsOfAHeading(t *testing.T) {
	checkHeadings(t, of("es"), map[string]string{
		"Exploración física": Examination, "EXPLORACION  FISICA": Examination, "Exploracio\u0301n fi\u00adsica.": Examination,
		"AP": "history:", "A.P.": "history:", "A. P.": "history:", "a.p": "history:", "Ant. familiares": FamilyHistory, "A. Familiares": FamilyHistory,
		"Antecedente familiar": FamilyHistory, "Antecedentes heredo familiares": FamilyHistory,
		"Motivo consulta": PresentIllness, "Motivos de la consulta": PresentIllness, "Tratamientos": "plan:",
		"Otros antecedentes de interés": History, "Como antecedentes familiares destacan": "family-history:",
		"Tratamiento": Plan, "Tratamiento al alta": Medication, "Tratamiento habitual al ingreso": Medication,
		"Pruebas complementarias (12/03/2021)": Results, "Exploración física del 3/5/21": Examination, "Evolución 12-03-21 10:30": ":",
		"Factores de riesgo cardiovascular (FRCV)": History, "Antecedentes (familiares)": FamilyHistory,
		"Ecografía": "results:", "TC de tórax con contraste": "results:",

		"": none, ",": none, "Abdomen": none, "Antecedentes de": none, "Antecedentes y": none, "Antecedentes de asma": none,
		"Sin antecedentes familiares": none, "Antecedentes familiares negativos": none, "Plan 2": none,
		"Médico": none, "Familiar": none, "PA": none, "P/A": none, "de interés": none,
		"Ecografía que se pide para el próximo mes de marzo": none,
	})
	checkHeadings(t, of("en"), map[string]string{
		"PMHx": "history:", "FHx": "family-history:", "HPI": "present-illness:", "History of the Present Illness": PresentIllness,
		"A/P": "assessment:", "A&P": "assessment:", "Medication on admission": Medication, "Patient’s family history": FamilyHistory,
		"Social history": "", "Review of Systems": "", "Labs on 3/5": "results:",
		"AF": none, "AP": none, "S/P": none, "History of": none, "History of stroke": none, "No known allergies": none,
	})
	checkHeadings(t, of("fr"), map[string]string{
		"ATCD": History, "Antécédent familial": FamilyHistory, "HDM": "present-illness:", "Motif d’hospitalisation": PresentIllness,
		"Examen": "examination:", "Examens": "results:", "Traitement à l'entrée": Medication, "CAT": "plan:",
	})
	checkHeadings(t, of("it"), map[string]string{
		"A.P.R.": "history:", "APP": "present-illness:", "Anamnesi familiare": FamilyHistory, "Esame obiettivo all'ingresso": Examination,
		"Ipotesi diagnostiche": Assessment, "Esame": "examination:", "Esami": "results:",
	})
	checkHeadings(t, of("pt"), map[string]string{
		"APP": "history:", "HDA": "present-illness:", "HMA": "present-illness:", "Antecedente pessoal": History,
		"Medicações habituais": Medication, "HIPOTESES DIAGNOSTICAS": Assessment, "Evolução": "",
	})
}

func TestJoinedHeadings(t *testing.T) {
	checkHeadings(t, of("es"), map[string]string{
		"Antecedentes, enfermedad actual y exploración física": PresentIllness,
		"Antecedentes médicos y quirúrgicos":                   History,
		"Antecedentes personales y familiares":                 "",
		"Antecedentes familiares y/o personales":               "",
		"Antecedentes oncológicos personales y familiares":     "",
		"Antecedentes familiares y hábitos tóxicos":            "",
		"Alergias y medicación habitual":                       Medication,
		"Diagnóstico y tratamiento":                            Assessment,
		"Hemograma, bioquímica y coagulación":                  "results:",
		"Antecedentes familiares y asma":                       none,
	})
	checkHeadings(t, of("en"), map[string]string{
		"Assessment and Plan": Assessment, "Assessment & Plan": Assessment, "IMPRESSION/PLAN": Assessment,
		"Past medical and surgical history": History, "Personal and family history": "", "Family/Social History": "",
		"Past medical, family, and social history": "",
	})
}

func TestKindAfter(t *testing.T) {
	for _, c := range []struct{ code, text, section, want string }{
		{"es", "AP", "", History},
		{"es", "AP", PresentIllness, History},
		{"es", "A.P.", Examination, Examination},
		{"es", "AP", Results, Results},
		{"es", "Antecedentes personales", Examination, History},
		{"es", "Tratamiento", History, Medication},
		{"es", "Tratamiento", Assessment, Plan},
		{"es", "Hábitos tóxicos", History, History},
		{"es", "Hábitos tóxicos", FamilyHistory, ""},
		{"en", "PE", History, Examination},
		{"en", "PE", Assessment, Assessment},
		{"en", "FH", Examination, Examination},
		{"en", "CC", Plan, ""},
		{"pt", "HDA", Assessment, Assessment},
		{"und", "AP", Examination, Examination},
	} {
		h, ok := of(c.code).Heading(c.text)
		if got := h.KindAfter(c.section); !ok || got != c.want {
			t.Errorf("%q after %q in %s: %q, want %q", c.text, c.section, c.code, got, c.want)
		}
	}
}

func TestHeadingsOfAnUnknownLanguage(t *testing.T) {
	checkHeadings(t, of("und"), map[string]string{
		"Anamnesi familiare": FamilyHistory, "PMH": "history:", "AP": "history:",
		"APP": ":",  // the past in Spanish, and the present in Italian
		"AF":  none, // or atrial fibrillation
	})
	romance := Builtin().Of("AF: asma", "")
	if romance.Code != "" {
		t.Fatalf("the text was taken for %q", romance.Code)
	}
	checkHeadings(t, romance, map[string]string{"AF": "family-history:", "PMH": "history:"})
	checkHeadings(t, Builtin().Of("AF: warfarin", ""), map[string]string{"AF": none})
}

// A heading that is listed twice has only its later kind, which is seldom meant.
func TestBuiltinHeadingsHaveTheirKinds(t *testing.T) {
	for _, code := range Builtin().Codes() {
		for _, e := range builtinLists()[code][headingsFile.name] {
			kind := kindIndex(e.group)
			h, ok := of(code).Heading(strings.TrimSuffix(strings.TrimSuffix(e.text, ":"), "*"))
			if kind >= 0 && (!ok || h.Kind != kinds[kind]) {
				t.Errorf("%s: %q is under [%s], but gives %q, %v", code, e.text, e.group, h.Kind, ok)
			}
		}
	}
}

func TestLOINC(t *testing.T) {
	if LOINC(FamilyHistory) != "10157-6" || LOINC("") != "" {
		t.Errorf("got %q and %q", LOINC(FamilyHistory), LOINC(""))
	}
	// The digit after the hyphen checks the others, by Luhn's rule.
	for _, kind := range kinds[1:] {
		digits, sum := strings.Replace(LOINC(kind), "-", "", 1), 0
		for i, digit := range digits {
			weighted := int(digit-'0') * (1 + (len(digits)-1-i)%2)
			sum += weighted/10 + weighted%10
		}
		if digits == "" || sum%10 != 0 {
			t.Errorf("%s has the code %q", kind, LOINC(kind))
		}
	}
}

func BenchmarkHeading(b *testing.B) {
	for name, text := range map[string]string{
		"listed": "Exploración física", "joined": "Antecedentes, enfermedad actual y exploración física",
		"other": "Varón de 54 años que acude por disnea", "alike": "Antecedentes de asma en la infancia",
	} {
		b.Run(name, func(b *testing.B) {
			es := of("es")
			b.ReportAllocs()
			for b.Loop() {
				es.Heading(text)
			}
		})
	}
}
