package shortform

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
)

// expansionsIn returns the expansions of the mention between braces, with ? after an ambiguous one.
func expansionsIn(text, lang string) string {
	before, rest, _ := strings.Cut(text, "{")
	mention, after, _ := strings.Cut(rest, "}")
	var texts []string
	for _, e := range Read(before+mention+after, lang, language.Builtin()).Mention(mention, len(before)).Expansions() {
		if e.Ambiguous {
			e.Text += "?"
		}
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, "|")
}

func TestCommonAbbreviations(t *testing.T) {
	for _, c := range [][3]string{
		{"es", "{DM tipo 2}", "diabetes mellitus tipo 2"},
		{"es", "{DM II}", "diabetes mellitus tipo 2"},
		{"es", "{hta esencial}", "hipertensión arterial esencial"},
		{"es", "{H.T.A.}", "hipertensión arterial"},
		{"es", "{FA}", "fibrilación auricular?|fosfatasa alcalina?"},
		{"es", "{COPD}", "chronic obstructive pulmonary disease"},
		{"es", "{MI}", ""},
		{"es", "{ira}", ""},
		{"es", "{DOLOR DE CABEZA}", ""},
		{"es", "PACIENTE CON {EPOC}", "enfermedad pulmonar obstructiva crónica"},
		{"es", "ACCESOS DE {IRA}", ""},
		{"es", "Con fallo agudo ({FA}).", ""},
		{"", "{DM de larga evolución}", "diabetes mellitus de larga evolución"},
		{"en", "{acute CHF}", "acute congestive heart failure"},
		{"en", "{UTIs}", "urinary tract infection"},
		{"en", "{HTN/CKD}", "hypertension/chronic kidney disease"},
		{"en", "History of {ALL}. PACLITAXEL given.", "acute lymphoblastic leukemia"},
		{"en", "HISTORY: HTN, {ALL}, COPD", "acute lymphoblastic leukemia"},
		{"en", "{ALL} LESIONS ARE STABLE", ""},
		{"en", "{all}", ""},
		{"en", "{as}", ""},
		{"en", "{MG}", "myasthenia gravis"},
		{"en", "{Mg}", ""},
		{"en", "{aspirin 81 MG}", ""},
		{"fr", "{OAP}", "œdème aigu du poumon"},
		{"it", "{BPCO riacutizzata}", "broncopneumopatia cronica ostruttiva riacutizzata"},
		{"pt", "{DPOC}", "doença pulmonar obstrutiva crônica"},
		{"", "{HTA}", "hipertensión arterial|hypertension artérielle|hipertensão arterial"},
		{"", "Le patient est suivi pour une {HTA} depuis deux ans.", "hypertension artérielle"},
	} {
		if got := expansionsIn(c[1], c[0]); got != c[2] {
			t.Errorf("%q in %q gives %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestABareMentionMayDefineItsAbbreviation(t *testing.T) {
	got := Read("", "es", language.Builtin()).Mention("fibrilación auricular (FA)", 0).Expansions()
	if len(got) != 1 || got[0].Text != "fibrilación auricular" {
		t.Errorf("got %v", got)
	}
}

func TestCombinationsAreBounded(t *testing.T) {
	if got := strings.Count(expansionsIn("{"+strings.Repeat("MS, PE, ", 40)+"}", "en"), "?"); got != MostExpansions {
		t.Errorf("%d expansions", got)
	}
}
