package segment

import "testing"

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		" Dolor\u00a0\n TORA\u0301CICO ": "dolor torácico",
		"I\u0307":                        "i", // as the composed letter is
		" \t":                            "",
	} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}
