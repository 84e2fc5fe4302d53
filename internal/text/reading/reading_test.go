package reading

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSeparates(t *testing.T) {
	const text = "Padece la enfermedad de\nParkinson.\n\nAP: asma. Tos\n- fiebre\n- sed"
	read := Read(text, "es", nil)
	for pair, want := range map[[2]string]bool{
		{"de\n", "Parkinson"}: false, {"Parkinson", "AP"}: true, {"AP", "asma"}: true, {"asma", "Tos"}: false, {"Tos", "fiebre"}: true, {"fiebre", "sed"}: true,
	} {
		if got := read.Separates(strings.Index(text, pair[0]), strings.Index(text, pair[1])); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestPartsAreBoundedAndCutWhereItDoesLeastHarm(t *testing.T) {
	for unit, startsPart := range map[string]string{"Tiene náusea y tos. ": "Tiene", "náusea ": " náusea", "á": "á"} {
		text, end := strings.Repeat(unit, 5*PartSize/len(unit)), 0
		for part := range Read(text, "", nil).Parts() {
			piece := text[part.Start:part.End]
			if part.Start != end || len(piece) > 2*PartSize || !utf8.ValidString(piece) || end > 0 && !strings.HasPrefix(piece, startsPart) {
				t.Fatalf("%q: after %d comes %v, which starts %.10q", unit, end, part, piece)
			}
			end = part.End
		}
		if end != len(text) {
			t.Errorf("%q: the parts end at %d of %d", unit, end, len(text))
		}
	}
}
