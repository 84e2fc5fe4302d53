package ner

import (
	"strings"
	"testing"
)

func TestTheRubricsOfICD10(t *testing.T) {
	const cie10 = `R11 Náusea y vómito; R50.9 Fiebre, no especificada; R50.8 Otras fiebres; I10 Hipertensión esencial (primaria);
		I27.0 Hipertensión pulmonar primaria; I27.2 Otras hipertensiones pulmonares secundarias; T45.4 Hierro y sus compuestos;
		X51 Viajes y desplazamientos; E11.9 Diabetes mellitus no insulinodependiente, sin mención de complicación; E14 Diabetes mellitus`
	m := matcherFor(t, cie10, nil)
	expectMatches(t, m, "es", `
		Fiebre y vómitos. -> Fiebre=R50.9; vómitos=R11
		HTA y DM tipo 2. -> HTA=I10; DM tipo 2=E11.9
		Toma hierro en sus viajes. ->`)
	if got := matchesIn(t, m, "es", "Tiene hipertensión pulmonar."); strings.Contains(got, "I10") {
		t.Error(got)
	}
}

func TestARubricSaysNoMoreAndNoLessThanTheNote(t *testing.T) {
	const cie10 = `C85.9 Linfoma no Hodgkin, no especificado; E04.9 Bocio no tóxico, no especificado; R16.1 Esplenomegalia, no clasificada en otra parte;
		R52.9 Dolor, no especificado; T14.2 Fractura de región no especificada del cuerpo; Z51.3 Transfusión de sangre; R01 Soplos y otros ruidos cardíacos`
	expectMatches(t, matcherFor(t, cie10, nil), "es", `
		Linfoma de Hodgkin y bocio tóxico. Ruidos cardíacos. Transfusión de sangre. ->
		Linfoma no Hodgkin, bocio y esplenomegalia. -> Linfoma no Hodgkin=C85.9; bocio=E04.9; esplenomegalia=R16.1
		Dolor en la rodilla izquierda por una fractura costal. Dolor intenso. -> Dolor=R52.9`)
	const cm = `I35.0 Nonrheumatic aortic (valve) stenosis; Q25.1 Coarctation of aorta | Stenosis of aorta; S92.0 Fracture of calcaneus | Heel bone;
		W44.G1 Audio device entering a natural orifice | Hearing aids; K21 Gastro-esophageal reflux disease; R06.2 Wheezing`
	expectMatches(t, matcherFor(t, cm, nil), "en", `
		He has aortic stenosis, GERD and wheezes. -> aortic stenosis=I35.0; GERD=K21; wheezes=R06.2
		Wears hearing aids. The heel bone is intact. ->`)
}

func TestTheNumberOfAnItemIsNoTypeOrStage(t *testing.T) {
	const cm = `E10.9 Type 1 diabetes mellitus; E11.9 Type 2 diabetes mellitus | Diabetes NOS | Diabetes mellitus NOS; N18.9 Chronic kidney disease;
		N18.5 Chronic kidney disease, stage 5; I10 Hypertension; I27.22 Group 2 pulmonary hypertension; B15 Hepatitis A; K75.9 Hepatitis NOS;
		D64.9 Anemia; D64.4 Type 2 dyserythropoietic anemia`
	expectMatches(t, matcherFor(t, cm, nil), "en", `
		1. Diabetes -> Diabetes=E11.9
		#1 Diabetes mellitus -> Diabetes mellitus=E11.9
		1-Diabetes -> Diabetes=E11.9
		II. Hypertension -> Hypertension=I10
		2 Hypertension -> Hypertension=I10
		5. Chronic kidney disease -> Chronic kidney disease=N18.9
		A. Hepatitis -> Hepatitis=K75.9
		He has grade 2 anemia. -> anemia=D64.9
		Type I diabetes mellitus and stage 5 chronic kidney disease. -> Type I diabetes mellitus=E10.9; stage 5 chronic kidney disease=N18.5`)
}

func TestARubricYieldsToALetterAndToAnAllergen(t *testing.T) {
	const cm = `K75.9 Hepatitis; K73.9 Chronic hepatitis, unspecified; B18.2 Chronic viral hepatitis C; B17.2 Acute hepatitis E;
		T78.40 Allergy, unspecified; Z88.0 Allergy status to penicillin | Penicillin allergy`
	expectMatches(t, matcherFor(t, cm, nil), "en", `
		He had the hepatitis A vaccine, and hepatitis E. ->
		Chronic hepatitis C, and hepatitis a year ago. -> Chronic hepatitis C=B18.2; hepatitis=K75.9
		Allergy to penicillin, and an allergy to quinoa. -> Allergy to penicillin=Z88.0; allergy=T78.40`)
}

func TestAFindingInTheNameOfSomethingElseIsNoMatch(t *testing.T) {
	for lang, c := range map[string][2]string{
		"en": {"s Stroke; d Depression; c Coma", "The stroke team saw ST depression. Glasgow Coma Scale 15. A stroke. -> stroke=s"},
		"es": {"s Ictus; d Depresión", "En la unidad de ictus, depresión leve del ST. Llega a la unidad con depresión. -> depresión=d"},
		"fr": {"g Grippe; r Anomalie du rein | Rein", "Vaccin contre la grippe, fonction rénale. Une grippe. -> grippe=g"},
		"it": {"c Coma", "Scala del coma di Glasgow. In coma. -> coma=c"},
		"pt": {"t Tosse", "Xarope da tosse. Tem tosse. -> tosse=t"},
	} {
		expectMatches(t, matcherFor(t, c[0], nil), lang, c[1])
	}
}

func TestNamesThatHaveLostTheirAccentedLetters(t *testing.T) {
	list := strings.ReplaceAll("s S?ncope; p Palpita??es; i Insufici?ncia card?aca; n N?usea", "?", "\ufffd")
	expectMatches(t, matcherFor(t, list, nil), "pt", `
		Síncope, palpitações, nauseas e insuficiência cardíaca. -> Síncope=s; palpitações=p; nauseas=n; insuficiência cardíaca=i`)
}

func TestAPreferredNameOutranksASynonymOfALowerPriority(t *testing.T) {
	terms := termsOf("c Maladie rénale chronique; e Insuffisance rénale terminale | Insuffisance rénale chronique; m Déclin mental | Démence; d<m Démence")
	terms.Terms[2].Priority, terms.Terms[4].Priority = -1, -1
	expectMatches(t, matcherWith(t, terms, nil), "fr", "Insuffisance rénale chronique et démence. -> Insuffisance rénale chronique=c; démence=d")
}
