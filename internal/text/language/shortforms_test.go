package language

import (
	"strings"
	"testing"
	"testing/fstest"
)

func withShortForms(list string) (*Set, error) {
	return Load(fstest.MapFS{"es/shortforms.txt": {Data: []byte(list)}})
}

func TestAUsersShortForms(t *testing.T) {
	for _, c := range [][3]string{
		{"IRA = fallo renal", "IRA", "fallo renal"},
		{"IRA = fallo renal", "HTA", "hipertensión arterial"},
		{"X.Y., XZ = uno | dos, tres # a comment", "XY", "uno|dos, tres"},
		{"IRA\tuno\r\nIRA\t\"dos\"\r\n", "IRA", "uno|dos"},
		{"!HTA EPOC", "EPOC", ""},
		{"!COPD", "COPD", ""},
		{"!*\nXY = uno", "HTA", ""},
		{"!*\nXY = uno", "COPD", ""},
		{"!*\nHTA = uno", "HTA", "uno"},
	} {
		set, err := withShortForms(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(set.Of("", "es").Senses(c[1]), "|"); got != c[2] {
			t.Errorf("after %q, %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestFaultyShortFormsAreRefused(t *testing.T) {
	for _, line := range []string{"HTA", "HTA =", "= tos", "tos seca = TS", "T = tos", "!IRA = fallo renal", "!", "[formas]"} {
		if _, err := withShortForms("\n" + line); err == nil || !strings.HasPrefix(err.Error(), "es/shortforms.txt:2: ") {
			t.Errorf("%q gives the error %v", line, err)
		}
	}
}
