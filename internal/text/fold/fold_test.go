package fold

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		text   string
		ignore Ignore
		want   string
	}{
		{" Dolor \t de\r\n\u00a0cabeza\n", 0, "Dolor de cabeza"},
		{"Na\u0301usea", 0, "Náusea"},
		{"NÁUSEA", Case, "náusea"},
		{"NÁUSEA", Accents, "NAUSEA"},
		{"ﬁebre, reﬂujo, œdème, hæmorrhage", 0, "fiebre, reflujo, oedème, haemorrhage"},
		{"Œdème ŒDÈME", 0, "Oedème OEDÈME"},
		{"Œdème ŒDÈME", Case | Accents, "oedeme oedeme"},
		{"\ufeffneumo\u00adní\u200ba \u200e \u202aviral\u202c", 0, "neumonía viral"},
		{"ni\u200dn\u200c\u0303o", Accents, "niño"},
		{"Crohn’s Crohn´s “Epstein–Barr” anti\u2011HBs", 0, `Crohn's Crohn's "Epstein-Barr" anti-HBs`},
		{"5 \u00b5g", 0, "5 \u03bcg"},
		{"5 \u00b5G 5 \u039cG", Case, "5 \u03bcg 5 \u03bcg"},
		{"Gefäß GEFÄSS", Case, "gefäss gefäss"},
		{"νόσος ΝΟΣΟΣ Σ", Case | Accents, "νοσος νοσος σ"},
		{"İshal", Case, "ishal"},
		{"AÑO an\u0303o ano pulmão", Case | Accents, "año año ano pulmao"},
		{"Йод жёлтый", Case | Accents, "йод желтый"},
		{"बुखार ไข้ がん 기침", Case | Accents, "बुखार ไข้ がん 기침"},
		{"بی\u200cخوابی ශ්\u200dරී", Case | Accents, "بی\u200cخوابی ශ්\u200dරී"},
		{"10² mg", Case | Accents, "10² mg"},
		{"t\xe9", Case, "t\ufffd"},
		{" \u200b ", 0, ""},
	} {
		if got := Text(c.text, c.ignore); got != c.want {
			t.Errorf("Text(%+q, %d) = %+q, want %+q", c.text, c.ignore, got, c.want)
		}
		if got := string(Append([]byte("A "), c.text, c.ignore)); got != "A "+c.want {
			t.Errorf("Append(%+q, %d) = %+q, want %+q after A", c.text, c.ignore, got, c.want)
		}
	}
}

func TestProperties(t *testing.T) {
	tricky := []rune("aAnNiIeи  \nñÑéŒÆǼœßẞİıﬁµ´’Σσςᾳक्ب\u0301\u0303\u0306\u0307\u0323\u0345\u00ad\u200b\u200c\u200d\u1100\u1161")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		runes := make([]rune, random.IntN(7))
		for i := range runes {
			runes[i] = []rune{tricky[random.IntN(len(tricky))], random.Int32N(tabled), random.Int32N(0x3100)}[max(0, random.IntN(6)-3)]
		}
		text, ignore := string(runes), Ignore(random.IntN(4))
		got := Text(text, ignore)
		for property, other := range map[string]string{
			"composed":             norm.NFC.String(got),
			"folded again":         Text(got, ignore),
			"by the general path":  foldAny(text, ignore),
			"from the composed":    Text(norm.NFC.String(text), ignore),
			"from the decomposed":  Text(norm.NFD.String(text), ignore),
			"with its spaces even": strings.Join(strings.Fields(got), " "),
		} {
			if other != got {
				t.Fatalf("Text(%+q, %d) = %+q, but %s it is %+q", text, ignore, got, property, other)
			}
		}
	}
}

func TestLatinTextDoesNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 64)
	allocations := testing.AllocsPerRun(10, func() {
		buffer = Append(buffer[:0], "Œdème del RIÑÓN", Case|Accents)
		Text("riñón", Case)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

func BenchmarkAppend(b *testing.B) {
	for name, text := range map[string]string{
		"Spanish": "Paciente de 45 años con neumonía adquirida en la comunidad y dolor torácico",
		"Russian": "Пациент с внебольничной пневмонией и болью в грудной клетке",
	} {
		b.Run(name, func(b *testing.B) {
			words, buffer := strings.Fields(text), make([]byte, 0, 64)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for _, word := range words {
					buffer = Append(buffer[:0], word, Case|Accents)
				}
			}
		})
	}
}
