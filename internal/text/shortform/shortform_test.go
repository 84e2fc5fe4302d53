package shortform

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
)

func noteOf(text string) *Note { return Read(text, "", language.Builtin()) }

func TestAbbreviationsAreSpelledOut(t *testing.T) {
	for _, c := range []struct{ text, mention, want string }{
		{"Tiene insuficiencia cardiaca (IC).", "IC aguda", "insuficiencia cardiaca aguda"},
		{"Tiene insuficiencia\ncardiaca (IC; grado 2).", "insuficiencia cardiaca (IC)", "insuficiencia cardiaca"},
		{"Tiene IC (insuficiencia cardiaca).", "IC (insuficiencia cardiaca)", "insuficiencia cardiaca"},
		{"Con úlcera péptica [UP].", "UPs", "úlcera péptica"},
		{"In myotonic dystrophy (DM).", "DM-affected", "myotonic dystrophy-affected"},
		{"Diffuse sclerosis (DS) and isolated DS (IDS).", "IDS", "isolated Diffuse sclerosis"},
		{"Virus de inmunodeficiencia humana (VIH).", "infección (VIH)", "infección (Virus de inmunodeficiencia humana)"},
		{"Has aplastic anemia (AA).", "AA", "aplastic anemia"},
		{"Tiene un aneurisma de aorta abdominal (AAA).", "AAA roto", "aneurisma de aorta abdominal roto"},
		{"TIENE UN ANEURISMA DE AORTA ABDOMINAL (AAA).", "AAA", "ANEURISMA DE AORTA ABDOMINAL"},
		{"Has type II diabetes mellitus (T2DM).", "T2DM", "type II diabetes mellitus"},
		{"Has type 2 diabetes mellitus (DM2).", "DM-2", "type 2 diabetes mellitus"},
		{"Two urinary tract infections (UTIs).", "UTI", "urinary tract infections"},
		{"Has chronic obstructive pulmonary disease (C.O.P.D.).", "COPD", "chronic obstructive pulmonary disease"},
		{"Con hipertensión arterial (HTA).", "H.T.A. leve", "hipertensión arterial leve"},
		{"Con insuficiencia cardiaca congestiva (ICC; NYHA III).", "insuficiencia cardiaca congestiva (ICC; NYHA III)", "insuficiencia cardiaca congestiva"},
		{"Con artritis aguda (en adelante, AA).", "AA", "artritis aguda"},
		{"Sube el antígeno carcinoembrionario (CEA).", "CEA", "antígeno carcinoembrionario"},
		{"Lacks galactose-1-phosphate uridyltransferase (GALT).", "GALT", "galactose-1-phosphate uridyltransferase"},
		{"The disorder X-linked adrenoleukodystrophy (X-ALD).", "X-ALD", "X-linked adrenoleukodystrophy"},
		{"Suivi pour l'insuffisance rénale chronique (IRC).", "IRC", "insuffisance rénale chronique"},
		{"Suivi pour l'IRC (insuffisance rénale chronique).", "IRC", "insuffisance rénale chronique"},
		{"Noto per aneurisma dell'aorta addominale (AAA).", "AAA", "aneurisma dell'aorta addominale"},
		{"Tem doença do refluxo gastroesofágico (DRGE).", "DRGE", "doença do refluxo gastroesofágico"},
		{"DISFUNCIÓN ERÉCTIL (DE).", "DOLOR DE CABEZA", "DOLOR DE CABEZA"},
		{"DISFUNCIÓN ERÉCTIL (DE).", "DE", "DISFUNCIÓN ERÉCTIL"},
		{"Con disfunción eréctil (DE).", "DE grave", "disfunción eréctil grave"},
		{"Del ventrículo izquierdo (VI).", "colágeno tipo VI", "colágeno tipo VI"},
		{"Con infarto inferior (II, III y aVF).", "II", "II"},
		{"TOS (TODAS LAS NOCHES).", "TOS", "TOS"},
		{"DOLOR EN RODILLA (DER).", "DER", "DER"},
		{"A breast cancer marker on 17q (BRCA1).", "BRCA1", "BRCA1"},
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
		if got := noteOf(c.text).Mention(c.mention, 0).Text; got != c.want {
			t.Errorf("after %q, %q becomes %q, want %q", c.text, c.mention, got, c.want)
		}
	}
}

func TestNestedDefinitionsStayShort(t *testing.T) {
	if long := noteOf("alfa beta (AB). "+strings.Repeat("AB AB (AA). AA AA bc (AB). ", 16)).Mention("AB", 1000).Text; len(long) > 200 {
		t.Errorf("a long form of %d bytes", len(long))
	}
}

func FuzzAbbreviations(f *testing.F) {
	f.Add("Úlcera péptica (UP) y UP (úlcera péptica)")
	f.Add("\u0301\u0301\u0301 (AB)")
	f.Add("t\xe9 \x80\x80-\n\xff (AB)\xc3")
	f.Fuzz(func(t *testing.T, text string) {
		if noteOf(text).Mention("tos", len(text)).Text != "tos" {
			t.Error("a word in lower case is taken for an abbreviation")
		}
	})
}
