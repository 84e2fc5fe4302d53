package language

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func of(code string) *Language { return Builtin().Of("", code) }

func folder(files map[string]string) fs.FS {
	data := fstest.MapFS{}
	for name, text := range files {
		data[name] = &fstest.MapFile{Data: []byte(text)}
		if strings.HasSuffix(name, "/") {
			delete(data, name)
			data[strings.TrimSuffix(name, "/")] = &fstest.MapFile{Mode: fs.ModeDir}
		}
	}
	return data
}

func load(t *testing.T, files map[string]string) *Set {
	t.Helper()
	set, err := Load(folder(files))
	fixture.Check(t, err)
	return set
}

func TestGivenLanguage(t *testing.T) {
	for given, want := range map[string]string{
		"es": "es", "ES": "es", "es-MX": "es", "es-419": "es", "spa": "es", "pt_BR.UTF-8": "pt", "por": "pt",
		"fra": "fr", "fre": "fr", "ita": "it", "eng": "en",
		"de": "", "ca": "",
		"": "en", "und": "en", "English": "en", "-": "en",
	} {
		if got := Builtin().Of("The patient denies fever.", given).Code; got != want {
			t.Errorf("given %q: %q, want %q", given, got, want)
		}
	}
}

func TestBuiltin(t *testing.T) {
	set, err := Load(nil)
	if err != nil || set != Builtin() {
		t.Errorf("Load(nil) is not the built-in set: %v", err)
	}
	if got := Builtin().Codes(); !slices.Equal(got, []string{"en", "es", "fr", "it", "pt"}) {
		t.Errorf("languages: %v", got)
	}
}

func TestExtendOverrideAndWithdraw(t *testing.T) {
	es := load(t, map[string]string{
		"es/headings.txt":      "[family-history]\nCarga familiar | CF:\n[results]\nAP:\n!a.f.\n!Diagnóstico\n!No such heading\n",
		"es/abbreviations.txt": "[never-ends]\netc. Tte.\n!Dr.\n",
		"es/words.txt":         "[common]\nde\n[connectives]\nvía\n",
		"es/accents.txt":       "!años\ncúbrelo\n",
	}).Of("", "es")
	checkHeadings(t, es, map[string]string{
		"Carga familiar": FamilyHistory, "CF": FamilyHistory + ":", "AP": Results + ":", "AF": none, "Antecedentes": History,
		"Diagnóstico": none, "Diagnósticos": Assessment,
	})
	ap, _ := es.Heading("AP")
	if got := ap.KindAfter(Examination); got != Results {
		t.Errorf("the overridden AP is still %q within an examination", got)
	}
	for word, want := range map[string]Abbreviation{"etc.": NeverEnds, "TTE.": NeverEnds, "Dr.": NotAbbreviation, "Dra.": NeverEnds} {
		if got := es.Abbreviation(word); got != want {
			t.Errorf("%s: %v, want %v", word, got, want)
		}
	}
	if es.IsConnective("de") || !es.IsConnective("via") {
		t.Error("the later class of a word does not hold")
	}
	checkAccented(t, es, "anos cúbrelo días")

	checkHeadings(t, of("es"), map[string]string{"Carga familiar": none, "AF": FamilyHistory + ":"})
}

func TestReplaceAFile(t *testing.T) {
	set := load(t, map[string]string{"es/headings.txt": "!*\n[plan]\nPauta\n"})
	checkHeadings(t, set.Of("", "es"), map[string]string{"Pauta": Plan, "Antecedentes": none})
	checkHeadings(t, set.Of("", "pt"), map[string]string{"Antecedentes": History})
	if !set.Of("", "es").IsConnective("de") {
		t.Error("another file of the language was replaced too")
	}
}

func TestAddLanguages(t *testing.T) {
	set := load(t, map[string]string{
		"ca/headings.txt": "[family-history]\nAntecedents familiars\n",
		"RU/words.txt":    "[connectives]\nна без\n[common]\nнет жалобы кашель\n",
	})
	for text, want := range map[string]string{
		"Pacient amb febre i tos des de fa tres dies.": "ca",
		"Жалобы на кашель, без температуры.":           "ru",
		"Paciente con fiebre y tos.":                   "es",
	} {
		if got := set.Of(text, "").Code; got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
	for _, given := range []string{"cat", "und"} {
		checkHeadings(t, set.Of("", given), map[string]string{"ANTECEDENTS FAMILIARS": FamilyHistory})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "[family-history]\nCarga genética | CG:\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	fixture.Check(t, err)
	for name, files := range map[string]map[string]string{
		"mark and CRLF":    {"es/headings.txt": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":               {"es/headings.txt": strings.ReplaceAll(clean, "\n", "\r")},
		"UTF-16":           {"es/headings.txt": utf16},
		"typed loosely":    {"es/headings.txt": "\n  [ Family History ] # ours\n\tCarga\u00a0 gene\u0301tica\u200b ;\nC.G. :\t\n\x1a"},
		"from a worksheet": {"es/headings.txt": "[family-history]\t\n\"Carga genética\"\tCG:\n"},
		"in capitals":      {"ES/Headings.TXT": clean},
		"three letters":    {"spa/headings.txt": clean},
		"among clutter":    {"es/headings.txt": clean, "README.md": "x", ".git/HEAD": "x", "es/.DS_Store": "x", "es/Thumbs.db": "x", "es/headings.txt~": "x"},
	} {
		t.Run(name, func(t *testing.T) {
			checkHeadings(t, load(t, files).Of("", "es"), map[string]string{"Carga genética": FamilyHistory, "CG": FamilyHistory + ":"})
		})
	}
}

func TestBadData(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"es/headings.txt", "# ours\n[famly]\n", "es/headings.txt:2: unknown group [famly]: use [history], [family-history]"},
		{"es/headings.txt", "Carga familiar\n", "es/headings.txt:1: an entry comes before any group"},
		{"es/headings.txt", "[plan] Pauta\n", "es/headings.txt:1: a group's name stands alone"},
		{"es/headings.txt", "[plan]\nPT: PF:\n", `es/headings.txt:2: "PT: PF:" has a colon inside: separate headings with |`},
		{"es/headings.txt", "[plan]\n---\n", `es/headings.txt:2: "---" has no word`},
		{"es/headings.txt", "[plan]\n1. Pauta\n", `es/headings.txt:2: "1. Pauta" does not start with a letter`},
		{"es/headings.txt", "[plan]\n*\n", `es/headings.txt:2: "*" does not start with a letter`},
		{"es/headings.txt", "[plan]\nPauta*diaria\n", `es/headings.txt:2: "Pauta*diaria" has a * that is not`},
		{"es/headings.txt", "[plan]\n" + strings.Repeat("Pauta, ", 30), "is longer than 120 bytes"},
		{"es/headings.txt", "[plan]\nRevisi\xf3n\n", "es/headings.txt:2: text is not valid UTF-8"},
		{"es/headings.txt", "[\x00p\x00", "es/headings.txt:1: the line holds a NUL byte"},
		{"es/headings.txt", "\ufeff\r\n", "es/headings.txt: the file is empty"},
		{"es/abbreviations.txt", "[may-end]\nTte\n", `es/abbreviations.txt:2: "Tte" does not end in a full stop`},
		{"es/words.txt", "[rare]\n", "es/words.txt:1: unknown group [rare]: use [connectives], [common]"},
		{"es/words.txt", "[common]\n! de\n", "es/words.txt:2: nothing follows !"},
		{"es/words.txt", "[common]\nB12\n", `es/words.txt:2: "B12" is not a word`},
		{"es/accents.txt", "[endings]\n", "es/accents.txt:1: unknown group [endings]: this file has no groups"},
		{"fr/accents.txt", "œdème\n", "write œ as oe"},
		{"es/clues.txt", "-ción\n", `es/clues.txt:1: "-ción" is no word or part of one`},
		{"es/headings.txt.txt", "", "es/headings.txt.txt: unknown file: move it away, or name it one of headings.txt, "},
		{"es/old/headings.txt", "", "es/old: unknown file"},
		{"headings.txt", "", "headings.txt: the file is in no language's folder"},
		{"spanish/headings.txt", "", "spanish: the folder's name is no language's code"},
		{"data/es/headings.txt", "", "data: the folder's name is no language's code"},
		{"es-MX/headings.txt", "", "es-MX: one folder serves all the regions of a language: name it es"},
		{"es/", "", "es: the folder holds no data"},
		{"README.md", "", "the folder holds no language data"},
	} {
		_, err := Load(folder(map[string]string{c.file: c.text}))
		_, located := errors.AsType[*FileError](err)
		if !located || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q: %v, want %s", c.file, c.text, err, c.want)
		}
	}
}

func TestMissingFolder(t *testing.T) {
	_, err := Load(os.DirFS(filepath.Join(t.TempDir(), "absent")))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLoad(b *testing.B) {
	data, err := fs.Sub(embedded, "data")
	fixture.Check(b, err)
	for b.Loop() {
		lists := folders{}
		fixture.Check(b, lists.read(data))
		newSet(lists)
	}
}
