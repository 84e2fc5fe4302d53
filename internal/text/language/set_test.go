package language

import "testing"

func TestGivenLanguage(t *testing.T) {
	for given, want := range map[string]string{
		"es": "es", "ES": "es", " es ": "es", "es-MX": "es", "es-419": "es", "spa": "es", "pt_BR.UTF-8": "pt", "por": "pt",
		"fra": "fr", "fre": "fr", "ita": "it", "eng": "en",
		"de": "", "klingon": "", "-": "",
		"": "en", "und": "en",
	} {
		if got := Builtin().Of("The patient denies fever.", given).Code; got != want {
			t.Errorf("given %q: %q, want %q", given, got, want)
		}
	}
}
