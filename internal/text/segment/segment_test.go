package segment

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/medspan/medspan/internal/text/offsets"
)

func join(text string, spans []offsets.Span) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = text[s.Start:s.End]
	}
	return strings.Join(parts, "|")
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "",
		" \t\r\n\u00a0":      "",
		"náusea y tos.":      "náusea|y|tos|.",
		"(38,5ºC).":          "(|38|,|5ºC|)|.",
		"e\u0301xito HbA1c":  "e\u0301xito|HbA1c",
		"\ufeff\x07dolor":    "dolor",
		"❤\ufe0f tos😷fiebre": "❤\ufe0f|tos|😷|fiebre",
		"有CT发热":              "有|CT|发|热",
	} {
		if got := join(text, Words(text)); got != want {
			t.Errorf("Words(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"\n \n":                        "",
		"Sin cambios. Tiene fiebre.\n": "Sin cambios.|Tiene fiebre.",
		"Crece E. coli a 38.5 grados.": "Crece E. coli a 38.5 grados.",
		"Antecedentes\r\nHipertensión": "Antecedentes|Hipertensión",
		"Refiere dolor\r\ntorácico.":   "Refiere dolor\r\ntorácico.",
		"Refiere dolor\n\ntorácico.":   "Refiere dolor|torácico.",
		"Refiere dolor\rtorácico.":     "Refiere dolor\rtorácico.",
		"Afebril.\nsin tos":            "Afebril.|sin tos",
		"Fiebre?Tos":                   "Fiebre?Tos",
		"有发热。无咳嗽。":                     "有发热。|无咳嗽。",
	} {
		if got := join(text, Sentences(text)); got != want {
			t.Errorf("Sentences(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryWordLiesInOneSentence(t *testing.T) {
	texts := rapid.StringOf(rapid.SampledFrom([]rune("aB1é.?) \n\r\u0301\u200b\u2028。发😷")))
	for seed := range 5000 {
		text := texts.Example(seed)
		var got []offsets.Span
		for _, s := range Sentences(text) {
			for _, w := range Words(text[s.Start:s.End]) {
				got = append(got, offsets.Span{Start: s.Start + w.Start, End: s.Start + w.End})
			}
		}
		if got, want := join(text, got), join(text, Words(text)); got != want {
			t.Fatalf("%q: words by sentence %q, want %q", text, got, want)
		}
	}
}

// These would take hours if the time grew with the square of the run.
func TestLongRunsAfterAFullStop(t *testing.T) {
	for _, filler := range []string{" ", ")", "\u00a0", " \uff9e"} {
		text := "Sin tos." + strings.Repeat(filler, 1<<20) + "\nTiene fiebre."
		if got := Sentences(text); got[0].Start != 0 || join(text, got[len(got)-1:]) != "Tiene fiebre." {
			t.Errorf("%q: got %v", filler, got)
		}
	}
}

func TestBlockEnd(t *testing.T) {
	const text = "Sin náusea. Tiene dolor\ntorácico. Y tos. "
	for size, want := range map[int]string{0: "Sin náusea.", 6: "Sin náusea.", 13: "Sin náusea. Tiene dolor\ntorácico.", 37: text, 1000: text} {
		if got := text[:BlockEnd(text, size)]; got != want {
			t.Errorf("beyond %d bytes: got %q, want %q", size, got, want)
		}
	}
}
