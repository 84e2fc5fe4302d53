package layout

import (
	"strings"
	"testing"
)

// In these texts, ¶ is a line break that ends a block and ⏎ one that only wraps.
var lineBreaks = strings.NewReplacer("¶", "\n", "⏎", "\n")

func checkBlocks(t *testing.T, marked string) {
	t.Helper()
	text := lineBreaks.Replace(marked)
	var want []string
	for block := range strings.SplitSeq(marked, "¶") {
		if words := strings.Fields(strings.ReplaceAll(block, "⏎", " ")); len(words) > 0 {
			want = append(want, strings.Join(words, " "))
		}
	}
	if got := wordsOf(text, read(text).Blocks); got != strings.Join(want, "|") {
		t.Errorf("%.500s\n\tgot %.500s", marked, got)
	}
}

func TestBlocksInAnyCase(t *testing.T) {
	for _, marked := range []string{
		// Paragraphs.
		"Paciente con diabetes⏎mellitus y fibrilación⏎auricular.",
		"Refiere dolor⏎torácico.",
		"enfermedad de⏎Parkinson",
		"diabetes mellitus tipo⏎2",
		"hepatitis⏎C crónica",
		"Paciente con enfermedad de⏎Parkinson y diabetes mellitus tipo⏎2, con hepatitis⏎C crónica desde hace años.",
		"Varón de 70 años con antecedentes de diabetes mellitus tipo⏎2. Se inicia insulina por mal control de la glucemia y se⏎retira la metformina.",
		"Paciente de 60 años que acude a urgencias por presentar dolor⏎torácico opresivo",
		"The patient was admitted with acute kidney⏎injury and congestive heart⏎failure.",
		"Ingresa por neumo-⏎nía",
		"Ingresa por neumo\u00ad⏎nía",
		"neumonía por S.⏎Aureus",
		"Se aísla S.⏎Aureus en sangre.",
		"no refiere dolor⏎torácico ni disnea",
		"Varón de 70 años con insuficiencia⏎cardiaca y fibrilación auricular que acude por disnea⏎progresiva de dos⏎semanas de evolución.",
		"alergia a⏎penicilina",
		"fiebre,⏎tos",
		"aurícula dilatada (diámetro⏎anteroposterior 40 mm)",
		"Acude por disnea. En la exploración destaca una marcada ingurgitación⏎yugular, con edemas en ambas piernas y crepitantes en las bases. Se ingresa en planta para tratamiento con diuréticos.",
		// Lists.
		"hipertensión¶diabetes¶asma¶obesidad",
		"hipertensión¶diabetes¶asma¶obesidad.",
		"hipertensión arterial¶diabetes mellitus tipo 2¶asma",
		"Hipertensión arterial¶Diabetes mellitus tipo 2¶Asma.",
		"fiebre¶¶tos seca",
		"fiebre¶ \t\u00a0¶tos seca",
		"cáncer de mama¶dolor en rodilla¶asma",
		"diabetes mellitus¶enfermedad de⏎Parkinson¶asma",
		"déficit de vitamina A¶hepatitis E¶asma",
		"hepatitis B y E¶asma",
		"history of hemophilia a¶asthma¶gout",
		"gripe¶2 abortos¶asma",
		"hepatitis¶A los 20 años, apendicectomía",
		"Diagnósticos:¶insuficiencia cardiaca congestiva¶fibrilación auricular paroxística¶enfermedad renal crónica.",
		"Sin alergias conocidas¶Sin hábitos tóxicos¶Sin cirugías previas.",
		"dolor de cabeza¶pérdida de peso¶falta de aire.",
		"fractura de cadera derecha¶anemia leve¶asma",
		"H.T.A.¶D.M.¶asma",
		"Insuficiencia cardiaca con fracción de eyección reducida¶Fibrilación auricular permanente anticoagulada¶Enfermedad renal crónica estadio 3",
		"Enalapril 10 mg cada 12 horas por vía oral¶Omeprazol 20 mg cada 24 horas en ayunas¶Atorvastatina 40 mg por la noche con la cena.",
		"metformin 500 mg twice daily with meals¶lisinopril 10 mg once daily in the morning¶insulin glargine at bedtime as directed",
		"Peso: 70 kg en la última visita¶Talla: 170 cm sin calzado.",
		"Hemoglobina\t12,1\tg/dl¶Leucocitos\t7.200\t/mm3¶Plaquetas\t250.000\t/mm3.",
		"hipertensión arterial¶asma¶diabetes mellitus¶Se inicia insulina.",
		"Afebril.¶sin tos",
		// Markers.
		"- dolor de¶- tos",
		"-fiebre alta¶-tos seca.",
		"\uf0b7 fiebre alta¶\uf0b7 tos seca.",
		"o\tfiebre alta¶o\ttos seca.",
		"1. Diabetes mellitus tipo 2¶2. Asma.",
		"1. fiebre alta¶3. tos seca.",
		"1. Diabetes mellitus tipo⏎2. Se inicia insulina.¶2. Asma.",
		"a) fiebre alta¶b) tos seca.",
		"- dolor⏎  torácico¶- tos",
		"1. insuficiencia renal⏎   crónica¶2. asma",
		"- fiebre¶- tos seca¶Se inicia amoxicilina.",
		"Sin fiebre ni¶-----¶tos seca.",
		// Headings.
		"Antecedentes personales¶Hipertensión arterial.",
		"Enfermedad actual¶paciente que acude por fiebre de tres días.",
		"El paciente acude a la consulta para revisar su⏎tratamiento",
	} {
		checkBlocks(t, marked)
		checkBlocks(t, strings.ToUpper(marked))
		checkBlocks(t, strings.ToLower(marked))
	}
}

func TestCaseBreaksTies(t *testing.T) {
	checkBlocks(t, "Refiere dolor⏎torácico desde hace tres días, con irradiación al brazo.")
	checkBlocks(t, "Hipertensión arterial¶Asma bronquial.")
	checkBlocks(t, "Amiloidosis AL¶Asma")
}

func TestAListInAWrappedNote(t *testing.T) {
	const marked = `Varón de 70 años que acude a urgencias por un cuadro de⏎disnea progresiva de dos semanas, con ortopnea y edemas⏎en ambas piernas. Niega fiebre, tos y dolor torácico.⏎` +
		`Refiere que abandonó hace un mes el tratamiento con⏎furosemida, y que desde entonces ha ganado seis kilos de⏎peso. Entre sus enfermedades destacan:¶` +
		`cardiopatía isquémica con stent¶fibrilación auricular y flúter¶enfermedad renal crónica.¶¶Se ingresa.`
	checkBlocks(t, marked)
	checkBlocks(t, strings.ToUpper(marked))
	// Across pages, the lines are judged as they are within one.
	checkBlocks(t, strings.Repeat(marked+"¶¶", pageSize/3))
}

func TestANarrowColumn(t *testing.T) {
	checkBlocks(t, "EL INFORME⏎DEFINITIVO FUE⏎DE CARCINOMA DE⏎CELULAS RENALES⏎CLARAS, CON⏎INVASION DEL⏎HILIO RENAL Y DE⏎LA GRASA⏎PERIRRENAL, SIN⏎"+
		"AFECTACION⏎GANGLIONAR NI⏎METASTASIS⏎HEPATICAS EN LA⏎TOMOGRAFIA⏎ABDOMINAL⏎POSTERIOR.")
}

func TestKindsOfLineBreak(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r", "\r\r\n", "\f", "\n\f", "\v", "\u0085", "\u2028", " \u200b\n\ufeff"} {
		for text, want := range map[string]int{"Refiere dolor\ntorácico.": 1, "Refiere dolor\n\ntorácico.": 2, "fiebre\ntos\nasma": 3} {
			text = strings.ReplaceAll(text, "\n", lineBreak)
			if got := len(read(text).Blocks); got != want {
				t.Errorf("%q: %d blocks, want %d", text, got, want)
			}
		}
	}
	if got := len(read("Refiere dolor\u2029torácico.").Blocks); got != 2 {
		t.Errorf("%d blocks around a paragraph separator", got)
	}
}
