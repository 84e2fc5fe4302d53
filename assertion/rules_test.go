package assertion_test

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/internal/testkit/marked"
)

var ruleLanguages = []string{"es", "en", "fr", "it", "pt"}

func rulesWith(t testing.TB, cfg *assertion.Config) *assertion.Rules {
	t.Helper()
	rules, err := assertion.NewRules(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// notesIn returns the marked notes of a language.
func notesIn(t testing.TB, language string) []string {
	t.Helper()
	content, err := os.ReadFile("testdata/rules/" + language + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	notes := strings.Split(strings.TrimSpace(string(content)), "\n")[1:]
	for i := range notes {
		notes[i] = strings.ReplaceAll(strings.TrimSpace(notes[i]), "⏎", "\n")
	}
	return notes
}

func flagsLabel(a *medspan.Assertion) string {
	if a == nil {
		return "unassessed"
	}
	return cmp.Or(strings.Join(a.Flags(), "-"), "present")
}

// checkNote annotates a note whose labels are the flags that its mentions must get.
func checkNote(t *testing.T, rules *assertion.Rules, language, note string) *medspan.Document {
	t.Helper()
	doc := marked.Parse("note", note)
	doc.Language = language
	if err := rules.Annotate(t.Context(), doc); err != nil {
		t.Fatal(err)
	}
	for _, e := range doc.Entities {
		if got := flagsLabel(e.Assertion); !strings.EqualFold(got, e.Label) {
			t.Errorf("%q is %s in %q", doc.TextOf(e), got, note)
		}
	}
	return doc
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

func TestRulesOnNotesHoweverTyped(t *testing.T) {
	rules := rulesWith(t, nil)
	for name, retype := range map[string]func(string) string{
		"tidy":       func(note string) string { return note },
		"decomposed": norm.NFD.String,
		"windows":    strings.NewReplacer("\n", "\r\n", " ", "\u00a0").Replace,
		"capitals": func(note string) string {
			if strings.Contains(note, "tos.Niega") {
				return note // only case shows where its sentences end
			}
			return strings.ToUpper(withoutAccents(note))
		},
	} {
		for _, language := range ruleLanguages {
			t.Run(name+"/"+language, func(t *testing.T) {
				for _, note := range notesIn(t, language) {
					checkNote(t, rules, language, retype(note))
				}
			})
		}
	}
}

func TestRulesNeedNoLanguageWhereACueShowsIt(t *testing.T) {
	rules := rulesWith(t, nil)
	for _, language := range ruleLanguages {
		for _, note := range notesIn(t, language) {
			if strings.Count(note, "](") > strings.Count(note, "](present)") {
				checkNote(t, rules, "", note)
			}
		}
	}
	for _, note := range []string{"No [edema](negated)", "No [HTA](negated)", "Sin [IAM](negated)", "[HIV](negated) (-)", "Pas d'[AVC](negated)", "Nega [DM](negated)"} {
		checkNote(t, rules, "unknown", note)
	}
}

func TestRulesReadBoxesInBrackets(t *testing.T) {
	doc := &medspan.Document{Language: "en", Text: "[ ] fever  [x] cough\nRash: [ ] yes [x] no\nPain: yes [x] no [ ]\nNausea? Y [ ] N [x]\nItch? Y [x] N [ ]"}
	for _, word := range []string{"fever", "cough", "Rash", "Pain", "Nausea", "Itch"} {
		start := strings.Index(doc.Text, word)
		doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: start, End: start + len(word)}})
	}
	if err := rulesWith(t, nil).Annotate(t.Context(), doc); err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, false, true, false, true, false} {
		if e := doc.Entities[i]; e.Assertion.Negated != want || e.Assertion.Uncertain {
			t.Errorf("%s: got %v", doc.TextOf(e), e.Assertion.Flags())
		}
	}
}

func TestAFamilyHistoryEndsAtAParagraphWithAnyLineBreaks(t *testing.T) {
	for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll("Family history\nHer mother had asthma.\n\nShe has insomnia.\n\nPlan\nReview", "\n", lineBreak)
		start := strings.Index(text, "insomnia")
		doc := &medspan.Document{Text: text, Entities: []medspan.Entity{{Span: medspan.Span{Start: start, End: start + len("insomnia")}}}}
		if err := rulesWith(t, nil).Annotate(t.Context(), doc); err != nil || doc.Entities[0].Assertion.Family {
			t.Errorf("with %q, got %+v and %v", lineBreak, doc.Entities[0].Assertion, err)
		}
	}
}

func TestRulesGiveTheirCues(t *testing.T) {
	doc := checkNote(t, rulesWith(t, nil), "es", "ANTECEDENTES FAMILIARES:\nNie\u00adga:\n- [cáncer](negated-family)")
	var cues []string
	for _, cue := range doc.Entities[0].Assertion.Cues {
		cues = append(cues, doc.Text[cue.Start:cue.End])
	}
	if want := []string{"ANTECEDENTES FAMILIARES:", "Nie\u00adga"}; !reflect.DeepEqual(cues, want) {
		t.Errorf("the cues are %q, want %q", cues, want)
	}
}

func TestRulesInAnUnknownLanguage(t *testing.T) {
	reported := 0
	rules := rulesWith(t, &assertion.Config{Unassessed: func(*medspan.Document) { reported++ }})
	checkNote(t, rules, "", "Der Patient hat kein [Fieber](unassessed) und keinen Husten, aber die Schmerzen sind nicht besser.")
	checkNote(t, rules, "de", "No [fever](unassessed)")
	checkNote(t, rules, "", "Ei [kuumetta](unassessed)")
	checkNote(t, rules, "de", "Keine Befunde")
	if reported != 3 {
		t.Errorf("%d documents were reported, want the 3 with entities", reported)
	}

	for language, want := range map[string]string{"de": "family", "": "family", "en": "negated"} {
		doc := marked.Parse("note", "No [HTA](X)")
		doc.Language, doc.Entities[0].Assertion = language, &medspan.Assertion{Family: true}
		err := rules.Annotate(t.Context(), doc)
		if got := flagsLabel(doc.Entities[0].Assertion); err != nil || got != want || reported != 3 {
			t.Errorf("in %q, an assessed entity became %s, with %d reports and error %v", language, got, reported, err)
		}
	}
}

func cuesFolder(files map[string]string) *assertion.Config {
	data := fstest.MapFS{}
	for language, content := range files {
		data[language+"/cues.txt"] = &fstest.MapFile{Data: []byte(content)}
	}
	return &assertion.Config{LanguageData: data}
}

func TestRulesRecogniseALanguageThatIsGivenByName(t *testing.T) {
	rules, err := assertion.NewRules(nil)
	doc := &medspan.Document{Text: "No fever.", Language: "English", Entities: []medspan.Entity{{Span: medspan.Span{Start: 3, End: 8}}}}
	if err != nil || rules.Annotate(t.Context(), doc) != nil || doc.Entities[0].Present() {
		t.Errorf("the assertion is %+v (%v)", doc.Entities[0].Assertion, err)
	}
}

func TestRulesTakeTheUsersCues(t *testing.T) {
	rules := rulesWith(t, cuesFolder(map[string]string{
		"de": "[negated before phrase]\nkein{,e,en} | ohne\n[ends]\naber\n[relatives]\nMutter",
		"es": "!niega\n!nieg{an,a}\n[uncertain after phrase]\nen estudio $\n[false]\nsospecha",
		"fr": "!*\n[negated before phrase]\nzéro",
	}))
	checkNote(t, rules, "de", "Kein [Fieber](negated), aber [Husten](present). Mutter mit [Asthma](family).")
	checkNote(t, rules, "es", "Niega [tos](present). Sin [fiebre](negated). [Anemia](uncertain) en estudio. Sospecha [gripe](present).")
	checkNote(t, rules, "fr", "Sans [toux](present). Zéro [fièvre](negated).")
}

func TestRulesRefuseFaultyCues(t *testing.T) {
	for content, cause := range map[string]string{
		"[negated]\nno":                          "[negated before list]",
		"[ends]\n\nno {sign of":                  "braces",
		"[ends]\nbut, yet":                       "separate entries with |",
		"[ends]\n*itis":                          "out of place",
		"[ends]\n2/2":                            "every number",
		"[ends]\n^ * $":                          "no word",
		"[ends]\n" + strings.Repeat("{a,b}", 40): "2,000",
	} {
		_, err := assertion.NewRules(cuesFolder(map[string]string{"en": content}))
		fault, ok := errors.AsType[*medspan.ParseError](err)
		if !ok || fault.File != "en/cues.txt" || fault.Line == 0 || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, want an error about %s", content, err, cause)
		}
	}
}

func TestRulesLeaveFailedDocumentsAlone(t *testing.T) {
	rules := rulesWith(t, nil)
	good, bad := marked.Parse("good", "No [fever](X)"), marked.Parse("bad", "No [fever](X)")
	bad.Entities[0].End = 99
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := rules.Annotate(cancelled, good); !errors.Is(err, context.Canceled) || good.Entities[0].Assertion != nil {
		t.Errorf("a cancelled call gives %v", err)
	}
	failures, only := medspan.DocumentErrors(rules.Annotate(t.Context(), bad, nil, good))
	if len(failures) != 2 || !only || good.Entities[0].Present() || bad.Entities[0].Assertion != nil {
		t.Errorf("the failures are %v", failures)
	}
}

// Words of the notes are shuffled among signs, and mentions start and end anywhere.
func TestRulesGiveTheSameValidResultTwice(t *testing.T) {
	rules, random := rulesWith(t, nil), rand.New(rand.NewPCG(1, 2))
	for _, language := range ruleLanguages {
		words := strings.Fields(marked.Parse("", strings.Join(notesIn(t, language), " ")).Text)
		signs := []string{" ", " ", " ", " ", "\n", "\n\n", ":\n- ", ", ", "(", ")", "?", "-", "\u00ad", "\u0301", "\x00", "'", "\n1. "}
		for range 400 {
			doc := &medspan.Document{Language: []string{language, ""}[random.IntN(2)]}
			var cuts []int
			for range 1 + random.IntN(25) {
				for _, from := range [][]string{words, signs} {
					cuts, doc.Text = append(cuts, len(doc.Text)), doc.Text+from[random.IntN(len(from))]
				}
			}
			cuts = append(cuts, len(doc.Text))
			for range 6 {
				i := random.IntN(len(cuts) - 1)
				doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: cuts[i], End: cuts[min(i+1+random.IntN(5), len(cuts)-1)]}})
			}
			first := rules.Annotate(t.Context(), doc)
			again := doc.Clone()
			if err := errors.Join(first, rules.Annotate(t.Context(), again)); err != nil || !reflect.DeepEqual(doc, again) {
				t.Fatalf("%q changes when it is annotated again, or gives %v", doc.Text, err)
			}
			if err := medspan.WriteJSONL(&strings.Builder{}, doc); err != nil {
				t.Fatalf("%q cannot be written: %v", doc.Text, err)
			}
		}
	}
}

func TestRulesFollowAnEndlessList(t *testing.T) {
	doc := marked.Parse("note", "Denies "+strings.Repeat("abdominal [pain](X), ", 20000)+"but has a [cough](X).")
	if err := rulesWith(t, nil).Annotate(t.Context(), doc); err != nil {
		t.Fatal(err)
	}
	if first := slices.IndexFunc(doc.Entities, medspan.Entity.Present); first != 20000 {
		t.Errorf("mention %d is the first that is present, want only the last", first)
	}
}
