package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestFaultsMoveTheMentions(t *testing.T) {
	const start = "Paciente de 70 años que acude a nuestro servicio por un "
	doc := marked.Parse("", start+"[dolor torácico opresivo](S).")
	for names, want := range map[string]string{
		"capitals unaccented wrapped": strings.ToUpper(start) + "[DOLOR TORACICO\nOPRESIVO](S).",
		"soft-hyphens":                "Paci\u00adente de 70 años que acude a nuestro serv\u00adicio por un [dolor torá\u00adcico opre\u00adsivo](S).",
	} {
		got := spoil(doc, func(name string) bool { return slices.Contains(strings.Fields(names), name) })
		if marked.Format(got) != want {
			t.Errorf("%s: got %q", names, marked.Format(got))
		}
	}
	long := marked.Parse("", start+"gran [dolor torácico](S).")
	if got := marked.Format(spoil(long, func(name string) bool { return name == "hyphenated" })); got != start+"gran [dolor torá-\ncico](S)." {
		t.Errorf("hyphenated: got %q", got)
	}
}
