package language

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestWords(t *testing.T) {
	for _, c := range []struct {
		code, words string
		want        wordClass
	}{
		{"es", "de DEL según SEGUN y", connective},
		{"es", "no años ANOS Paciente", common},
		{"es", "disnea the", 0},
		{"fr", "à l' L’ d sans", connective},
		{"it", "dell' nella", connective},
		{"pt", "no às", connective},
		{"en", "all was", common},
		{"und", "with avec della", connective},
		{"und", "no", common},
	} {
		for word := range strings.FieldsSeq(c.words) {
			l := of(c.code)
			if l.IsConnective(word) != (c.want == connective) || l.IsCommon(word) != (c.want != 0) {
				t.Errorf("%q in %s: connective %v, common %v", word, c.code, l.IsConnective(word), l.IsCommon(word))
			}
		}
	}
}

func TestAbbreviations(t *testing.T) {
	for _, c := range []struct {
		code, words string
		want        Abbreviation
	}{
		{"es", "Dr. DRA. aprox. p.ej.", NeverEnds},
		{"es", "No. fig. pág. PAG.", BeforeNumber},
		{"es", "etc. mg. i.v. tto.", MayEnd},
		{"es", "Dr fiebre. .", NotAbbreviation},
		{"en", "Ms. Mr. e.g. vs.", NeverEnds},
		{"en", "MS. MR. ms.", NotAbbreviation},
		{"it", "Dott.ssa. Sig.", NeverEnds},
		{"und", "Mme. Dott. Dr.", NeverEnds},
		{"und", "MS.", NotAbbreviation},
	} {
		for word := range strings.FieldsSeq(c.words) {
			if got := of(c.code).Abbreviation(word); got != c.want {
				t.Errorf("%q in %s: %v, want %v", word, c.code, got, c.want)
			}
		}
	}
}

// checkAccented checks that each word comes back when it is typed without accents.
func checkAccented(t *testing.T, l *Language, words string) {
	t.Helper()
	for want := range strings.FieldsSeq(words) {
		got, changed := l.Accented(plain(want))
		if got != want || changed != (want != plain(want)) {
			t.Errorf("%q in %q: %q, %v", want, l.Code, got, changed)
		}
	}
}

func TestAccented(t *testing.T) {
	checkAccented(t, of("es"), "fibrilación lesión cardiología hepático metabólicas neumotórax años días después análisis pequeñas acudió realizándose")
	checkAccented(t, of("es"), "lesiones indica verifica arteria esta ingreso inicio motivo nacido espasticidad cortical precio")
	checkAccented(t, of("pt"), "não infecção alterações insuficiência branca")
	checkAccented(t, of("it"), "più mobilità attività eseguita riferita ferita")
	checkAccented(t, of("fr"), "fièvre hémorragie anémie périphérique antécédents céphalées des du reflux sternum")
	checkAccented(t, of("en"), "lesion")
	checkAccented(t, of("und"), "lesion")

	for typed, want := range map[string]string{"riñon": "riñón", "años": "años", "diagnosticó": "diagnosticó", "b12": "b12", "": ""} {
		got, changed := of("es").Accented(typed)
		if got != want || changed != (typed != want) {
			t.Errorf("%q: %q, %v", typed, got, changed)
		}
	}
}

func TestLookupsDoNotAllocate(t *testing.T) {
	set, es := Builtin(), of("es")
	allocations := testing.AllocsPerRun(10, func() {
		es.IsCommon("AÑOS")
		es.IsConnective("según")
		es.Abbreviation("Pág.")
		es.Accented("fiebre")
		es.Heading("Antecedentes, enfermedad actual y exploración física")
		es.Heading("Varón de 54 años (sano)")
		set.Of("Niño con fiebre y exantema.", "")
		set.Of("", "es")
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestAnyText(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"antecedentes", "Plan", "AP", "ECG", "de", "al alta", "otros", "y", "cion", "atico", "ñ", "ç", "\xff", "ß", "ﬃ", "\u0301",
		" ", " ", ",", ".", "(", ")", "1/2", "*", strings.Repeat("a", longestWord-4),
	}))
	for seed := range 1000 {
		text := strings.Join(rapid.SliceOfN(piece, 0, 12).Example(seed), "")
		for _, l := range []*Language{of("es"), of("fr"), Builtin().Of(strings.Repeat(text, 20), "")} {
			h, ok := l.Heading(text)
			if !ok && h != (Heading{}) || ok && h.Kind != "" && LOINC(h.Kind) == "" {
				t.Fatalf("%q is the heading %v, %v", text, h, ok)
			}
			if l.IsConnective(text) && !l.IsCommon(text) || l.Abbreviation(text) != NotAbbreviation && !strings.HasSuffix(text, ".") {
				t.Fatalf("the classes of %q disagree", text)
			}
			accented, changed := l.Accented(text)
			if changed != (accented != text) || plain(accented) != plain(text) || utf8.RuneCountInString(accented) != utf8.RuneCountInString(text) {
				t.Fatalf("%q is accented as %q, %v", text, accented, changed)
			}
		}
	}
}
