package reading

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/segment"
)

// toyCost is that of a reader who knows a few spellings, and else prefers lower case.
func toyCost(word string) float64 {
	if slices.Contains([]string{"Parkinson", "TAC", "HTA", "fiebre", "gram-negativo"}, word) {
		return 10
	}
	if word == strings.ToLower(word) {
		return 30
	}
	return 40
}

func viewOf(text string, recase bool) View {
	read := Read(text, "es", nil)
	options := Options{Cost: toyCost}
	if recase {
		options.Recase = &Spellings{}
	}
	return read.View(read.Whole(), options)
}

func TestCleaning(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "",
		" \r\n\ufeff":                         "",
		"Tiene tos.":                          "Tiene tos.",
		"\ufeff neumo\u00adnía  y\u00a0tos\n": "neumonía y tos",
		"neu\u200bmo\u2060nía \u200e grave":   "neumonía grave",
		"Tiene neumo-\r\n  nía.":              "Tiene neumonía.",
		"Tiene neumo\u00ad\nnía.":             "Tiene neumonía.",
		"Tiene neumo\u2010\nnía.":             "Tiene neumonía.",
		"Tiene COVID-\n19.":                   "Tiene COVID-19.",
		"Toma un anti\u2010\nTNF.":            "Toma un anti-TNF.",
		"Es un bacilo gram-\nnegativo.":       "Es un bacilo gram-negativo.",
		"Padece la enfermedad de\nParkinson.": "Padece la enfermedad de Parkinson.",
		"ﬁebre, inﬂamación y œdème":           "fiebre, inflamación y œdème",
		"na\u0301usea, an\u0303o":             "náusea, año",
		"tos\r\nasma\r\n \r\n\r\nfiebre":      "tos\nasma\n\nfiebre",
		"tos-\n\nasma":                        "tos-\n\nasma",
		"می\u200cخواهم, ไข้\u200bสูง, tos\x07y": "می\u200cخواهم, ไข้\u200bสูง, tos y",
	} {
		if got := viewOf(text, false).Text; got != want {
			t.Errorf("%+q reads %+q, want %+q", text, got, want)
		}
	}
}

func TestAMentionHasNoBlocks(t *testing.T) {
	if got := Clean(" neumo-\nnía\nbilateral\u00ad "); got != "neumonía bilateral" {
		t.Errorf("got %q", got)
	}
}

func TestRecasing(t *testing.T) {
	for text, want := range map[string]string{
		"PACIENTE CON DIABETES\nMELLITUS Y FIBRILACION\nAURICULAR.":        "Paciente con diabetes mellitus y fibrilación auricular.",
		"TIENE HTA Y PARKINSON. TOMA 5MG/DL y 1 G. EL TAC ES T2, HBA1C 7.": "Tiene HTA y Parkinson. Toma 5mg/dl y 1 g. El TAC es T2, HBA1C 7.",
		"Refiere DOLOR TORÁCICO desde ayer.":                               "Refiere dolor torácico desde ayer.",
		"Refiere FIEBRE desde ayer, y toma PACLITAXEL.":                    "Refiere fiebre desde ayer, y toma paclitaxel.",
		"SIN TOS NI SED.": "Sin tos ni sed.",
		"İSHAL VE KUSMA ŞİKAYETİ İLE BAŞVURDU": "Ishal ve kusma şikayeti ile başvurdu",
	} {
		if got := viewOf(text, true).Text; got != want {
			t.Errorf("%q reads\n%q, want\n%q", text, got, want)
		}
	}
}

func TestAcronymsInOrdinaryTextKeepTheirCase(t *testing.T) {
	for _, text := range []string{
		"Tiene HTA, DM, EPOC, IRC y SAOS.",
		"Ingresa por SCASEST y se hace un ELISA de VIH.",
		"Tiene LES, ELA, DE y TEP.",
		"HTA. DM. EPOC.",
		"HTA, DM, EPOC, SAOS, IRC, DLP, ACVA, TVP",
		"Presenta un SCACEST, NSTEMI o CADASIL.",
	} {
		if got := viewOf(text, true).Text; got != text {
			t.Errorf("%q reads %q", text, got)
		}
	}
}

var untidy = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"tos", "FIBRILACION", "TORÁCICO", "DE", "İ", "Ⱥ", "19", "ñ", "e\u0301", "\u0301", "ﬁ", "ﬃ", "发", "😷", "AP:", "•", ".", ", ", "-", "\u2010",
	" ", " ", "  ", "\t", "\u00a0", "\n", "\n", "\r\n", "\n\n", "\f", "-\n", "\u00ad", "\u00ad\n", "\u200b", "\ufeff", "\x00", "\ufe0f", "\u034f", "م\u200c",
}), 0, 40), func(pieces []string) string { return strings.Join(pieces, "") })

// letters returns what of a text no cleaning changes.
func letters(text string) string {
	return fold.Text(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) || unicode.IsSpace(r) || unicode.IsMark(r) || strings.ContainsRune(hyphens, r) {
			return -1
		}
		return r
	}, text), fold.Case|fold.Accents)
}

func TestEveryWordMapsBackExactly(t *testing.T) {
	for seed := range 4000 {
		text := untidy.Example(seed)
		view, all, end := viewOf(text, seed%2 == 0), "", 0
		for _, word := range segment.Words(view.Text) {
			span := view.Source(word)
			source, cleaned := text[span.Start:span.End], view.Text[word.Start:word.End]
			first, _ := utf8.DecodeRuneInString(source)
			last, _ := utf8.DecodeLastRuneInString(source)
			tight := len(segment.Words(string(first)+" "+string(last))) == 2
			if span.Start < end || !utf8.ValidString(source) || !tight || letters(source) != letters(cleaned) || view.Locate(span) != word {
				t.Fatalf("%+q: the word %+q maps back to %+q at %v", text, cleaned, source, span)
			}
			all, end = all+letters(source), span.End
		}
		if all != letters(text) {
			t.Fatalf("%+q: the words have the letters %q", text, all)
		}
	}
}

func TestEveryOffsetMapsBackToACharacter(t *testing.T) {
	for seed := range 2000 {
		text := untidy.Example(seed)
		view, previous := viewOf(text, true), offsets.Span{}
		for at, r := range view.Text {
			span := view.Source(offsets.Span{Start: at, End: at + utf8.RuneLen(r)})
			source := text[span.Start:span.End]
			if span.Start < previous.Start || source == "" || !utf8.ValidString(source) || !strings.Contains(letters(source), letters(string(r))) {
				t.Fatalf("%+q: %+q at %d maps back to %+q", text, r, at, source)
			}
			previous = span
		}
	}
}
