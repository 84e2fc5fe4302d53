package segment

import (
	"strings"
	"testing"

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
