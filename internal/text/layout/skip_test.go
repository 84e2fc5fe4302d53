package layout

import (
	"strings"
	"testing"
	"unicode"
)

func TestEightBytesAtATimeAgreeWithOne(t *testing.T) {
	for name, run := range map[string]func(string) int{"printable": printableRun, "without terminator": runWithoutTerminator} {
		for c := range 256 {
			one := string([]byte{byte(c)})
			for at := range 16 {
				text := strings.Repeat("a", at) + one + strings.Repeat(" ", 16)
				want := at
				if run(one) == 1 {
					want = len(text)
				}
				if got := run(text); got != want {
					t.Fatalf("%s: %d bytes of %q, want %d", name, got, text, want)
				}
			}
		}
	}
}

func TestNoTerminatorIsSkipped(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		if unicode.Is(unicode.Sentence_Terminal, r) && runWithoutTerminator(string(r)) != 0 {
			t.Errorf("%U is skipped", r)
		}
	}
}
