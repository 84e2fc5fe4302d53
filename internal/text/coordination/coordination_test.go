package coordination

import (
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
)

// readings returns each split with | between its parts.
func readings(mention, lang string) (all []string) {
	for _, split := range Splits(mention, language.Builtin().Of("", lang)) {
		var texts []string
		for _, part := range split {
			texts = append(texts, part.Text)
		}
		all = append(all, strings.Join(texts, "|"))
	}
	return all
}

func TestTheLikeliestSplit(t *testing.T) {
	for _, c := range [][3]string{
		{"es", "cáncer de mama y colon", "cáncer de mama|cáncer de colon"},
		{"es", "CÁNCER DE MAMA Y\nDE COLON", "CÁNCER DE MAMA|CÁNCER DE COLON"},
		{"es", "cáncer de mama, colon y de recto", "cáncer de mama|cáncer de colon|cáncer de recto"},
		{"es", "cáncer de mama y cáncer de colon", "cáncer de mama|cáncer de colon"},
		{"es", "afectación macular y del nervio óptico", "afectación macular|afectación del nervio óptico"},
		{"es", "hemograma y la ecografía", "hemograma|ecografía"},
		{"es", "náuseas y/o vómitos", "náuseas|vómitos"},
		{"es", "hepatitis B y C", "hepatitis B|hepatitis C"},
		{"es", "hepatitis A y E", "hepatitis A|hepatitis E"},
		{"es", "DÉFICIT DE VITAMINA E Y A", "DÉFICIT DE VITAMINA E|DÉFICIT DE VITAMINA A"},
		{"es", "sin masas ni megalias", "sin masas|sin megalias"},
		{"es", "quistes hepáticos y renales", "quistes hepáticos|quistes renales"},
		{"es", "vía biliar intra y extrahepática", "vía biliar intrahepática|vía biliar extrahepática"},
		{"en", "breast and ovarian cancer", "breast cancer|ovarian cancer"},
		{"en", "breast/ovarian cancer", "breast cancer|ovarian cancer"},
		{"en", "aplastic and/or hypoplastic nails", "aplastic nails|hypoplastic nails"},
		{"en", "colorectal, endometrial, and ovarian cancers", "colorectal cancers|endometrial cancers|ovarian cancers"},
		{"en", "type I and II diabetes", "type I diabetes|type II diabetes"},
		{"en", "type 1 or type 2 diabetes", "type 1 diabetes|type 2 diabetes"},
		{"en", "vitamin A and D deficiency", "vitamin A deficiency|vitamin D deficiency"},
		{"en", "hypo- and hyperthyroidism", "hypothyroidism|hyperthyroidism"},
		{"en", "BRCA1- and BRCA2-linked cancers", "BRCA1-linked cancers|BRCA2-linked cancers"},
		{"en", "Crohn's or Behçet's disease", "Crohn's disease|Behçet's disease"},
		{"en", "polyps of the colon and rectum", "polyps of the colon|polyps of the rectum"},
		{"fr", "cancer du sein et de l'ovaire", "cancer du sein|cancer de l'ovaire"},
		{"fr", "hypo ou hyperglycémie", "hypoglycémie|hyperglycémie"},
		{"it", "insufficienza renale ed epatica", "insufficienza renale|insufficienza epatica"},
		{"it", "epatite B e C", "epatite B|epatite C"},
		{"pt", "dor no joelho e no ombro", "dor no joelho|dor no ombro"},
		{"pt", "febre nem tosse", "febre|tosse"},
	} {
		for _, lang := range []string{c[0], ""} {
			if got := readings(c[1], lang); len(got) == 0 || got[0] != c[2] {
				t.Errorf("%q in %q gives %q, want first %q", c[1], lang, got, c[2])
			}
		}
	}
}

func TestDoubtfulSplitsAreAmongTheReadings(t *testing.T) {
	for mention, want := range map[string]string{
		"fever and abdominal pain":           "fever|abdominal pain",
		"familial breast and ovarian cancer": "familial breast cancer|familial ovarian cancer",
		"biopsia hepática y de médula ósea":  "biopsia hepática|biopsia de médula ósea",
		"dolor y distensión abdominal":       "dolor abdominal|distensión abdominal",
		"bone and soft tissue tumors":        "bone tumors|soft tissue tumors",
	} {
		if got := readings(mention, ""); !slices.Contains(got, want) {
			t.Errorf("%q gives %q, without %q", mention, got, want)
		}
	}
}

func TestWhatJoinsNothingIsNotSplit(t *testing.T) {
	for _, mention := range []string{
		"", "y", "tos y", "nails, hypoplastic", "hepatitis E aguda", "E. coli", "paresia 4/5", "fiebre de 38,5", "migraña con o sin aura",
		"anemia (ferropénica y grave)", "HEPATITIS E AGUDA", strings.Repeat("tos y ", 99) + "tos",
	} {
		if got := readings(mention, ""); got != nil {
			t.Errorf("%q gives %q", mention, got)
		}
	}
}

func TestFragments(t *testing.T) {
	for mention, want := range map[string][]string{
		"cáncer de mama y colon":    {"cáncer de mama", "cáncer de", "colon"},
		"hypo- and hyperthyroidism": {"hypo", "thyroidism", "hyperthyroidism"},
	} {
		var got []string
		for _, part := range Splits(mention, language.Builtin().Of("", ""))[0] {
			for _, f := range part.Fragments {
				got = append(got, mention[f.Start:f.End])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzSplits(f *testing.F) {
	for _, seed := range []string{"a b c d y e f g h", "pre-, peri- y l'post-natal (x/y", "-- y \xff-abcd", "pre- y -- y postnatal"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, mention string) {
		splits := Splits(mention, language.Builtin().Of("", ""))
		if len(splits) > MostSplits {
			t.Errorf("%d splits", len(splits))
		}
		for _, part := range slices.Concat(splits...) {
			end := 0
			for _, f := range part.Fragments {
				if f.Start < end || f.End <= f.Start || f.End > len(mention) {
					t.Errorf("the fragments %v are out of order", part.Fragments)
				}
				end = f.End
			}
		}
	})
}
