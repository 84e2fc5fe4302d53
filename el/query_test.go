package el

import (
	"reflect"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestAPrintedMentionLinksAsACleanOne(t *testing.T) {
	const names = "J18||Neumonía\nJ93||Neumotórax\nD56||Beta-talasemia\nG20||Enfermedad de Parkinson\nQ1||pre- y posnatal\nU07||COVID-19\n"
	for _, linker := range []*Linker{newLinker(t, names, nil), linkerOf(t, nil, termsOf(t, names, nil), nil)} {
		for clean, printed := range map[string][]string{
			"neumonía":                {"neumo\u00adnía", "neumo-\nnía", "NEUMO-\r\n  NÍA", "neumo\u00ad\nnía", "neumo\u200bnía", "neumo- nía"},
			"neumonía bilateral":      {"neumo-\nnía\nbilateral", "neumoni\u0301a bila\u2010\nteral"},
			"enfermedad de Parkinson": {"enfermedad de\nParkinson"},
			"beta-talasemia":          {"beta-\ntalasemia"},
			"pre- y posnatal":         {"pre-\ny posnatal"},
			"COVID-19 grave":          {"COVID-\n19 grave"},
		} {
			want := mentionsOf(t, linker, clean)[0].Links
			for _, text := range printed {
				doc := &medspan.Document{ID: "note", Text: "Ingresó por " + text + "."}
				doc.Add(medspan.Entity{Span: medspan.Span{Start: len("Ingresó por "), End: len(doc.Text) - 1}, Label: "S"})
				mentions, rows := medspan.Corpus{doc}.Mentions(), medspan.Corpus{doc}.Mentions()
				rows[0].Text = strings.NewReplacer("\r", " ", "\n", " ").Replace(text) // as a TSV has it
				fixture.Check(t, linker.Annotate(t.Context(), doc))
				fixture.Check(t, linker.LinkMentions(t.Context(), mentions, nil))
				fixture.Check(t, linker.LinkMentions(t.Context(), rows, medspan.Corpus{doc}))
				links, err := linker.Link(t.Context(), text)
				fixture.Check(t, err)
				for way, got := range map[string][]medspan.Link{
					"Link": links[0], "Annotate": doc.Entities[0].Links, "LinkMentions": mentions[0].Links, "a table's row": rows[0].Links,
				} {
					if len(got) == 0 || !reflect.DeepEqual(got, want) {
						t.Errorf("%s gives %q the links %v, want %v", way, text, got, want)
					}
				}
			}
		}
	}
}

func TestADefinitionKeepsItsPlaceInACleanedText(t *testing.T) {
	text := strings.Repeat("\u200b", 100) + "La insuficiencia cardiaca (IC) mejora. La [IC](S=I50) es leve. El índice cardiaco (IC) baja. El [IC](S=X1) es 2."
	doc := marked.Parse("note", text)
	fixture.Check(t, linkerOf(t, nil, termsOf(t, "I50||Insuficiencia cardiaca\nX1||Índice cardiaco\n", nil), nil).Annotate(t.Context(), doc))
	if got := marked.Format(doc); got != text {
		t.Errorf("got %s", got)
	}
}
