package bioc

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pubtator"
)

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile(fixture.Data(t, "formats", "bioc", name))
	fixture.Check(t, err)
	return string(data)
}

func TestBC5CDRGivesTheMentionsOfItsPubTatorTwin(t *testing.T) {
	corpus, warnings := read(t, ScanXML, sample(t, "CDR_sample.gold.BioC.xml"))
	twin, err := pubtator.Read(strings.NewReader(sample(t, "CDR_sample.gold.PubTator")), nil)
	fixture.Check(t, err)
	corpustest.Equal(t, []int{len(corpus), len(corpus.Mentions()), len(twin), len(twin.Mentions())}, []int{50, 945, 50, 934})
	corpustest.Equal(t, warnings, causes(errMoved, errMoved, errMoved, errOffByOne, errMoved, errMoved))

	describe := func(doc *medspan.Document) (all []string) {
		for _, e := range doc.Entities {
			if e.Attrs["CompositeRole"] != "IndividualMention" {
				all = append(all, fmt.Sprint(e.Span, e.Label, e.Code()))
			}
		}
		for _, r := range doc.Extra {
			if r.Format == format {
				r.Values = []string{r.Values[1], r.Values[3]} // of the infons Chemical and Disease
			}
			all = append(all, fmt.Sprint(r.Type, r.Values))
		}
		return all
	}
	var parts []string
	for i, doc := range corpus {
		corpustest.Equal(t, []string{doc.ID, doc.Text}, []string{twin[i].ID, twin[i].Text})
		corpustest.Equal(t, describe(doc), describe(twin[i]))
		for _, e := range doc.Entities {
			if e.Attrs["CompositeRole"] == "IndividualMention" {
				parts = append(parts, doc.TextOf(e)+" "+e.Code())
			}
		}
	}
	// PubTator names these in the seventh column of five composite mentions.
	corpustest.Equal(t, parts, []string{
		"renal dysfunction D007674", "hepatic dysfunction D008107",
		"renal failure D058186", "hepatic failure D017093",
		"acute renal failure D058186", "acute hepatic failure D017114",
		"opistothonus dysfunction D020258", "sensory dysfunction D020258", "motor dysfunction D020258",
		"degeneration of myelin D003711", "degeneration of axons D009410",
	})
}

func TestProducersSamplesSurvive(t *testing.T) {
	for name, mentions := range map[string]int{
		"CDR_sample.gold.BioC.xml": 945, "everything.xml": 5, "everything.json": 5,
		"inception-hpo-export.xml": 6, "inception-sentences.xml": 2, "negbio-1.xml": 5,
	} {
		t.Run(name, func(t *testing.T) {
			file := sample(t, name)
			corpus, _ := read(t, scannerFor(file), file)
			corpustest.Equal(t, len(corpus.Mentions()), mentions)
			for _, s := range syntaxes {
				back, lost := s.roundTrip(t, throughJSONL(t, corpus...)...)
				corpustest.Equal(t, back, corpus)
				corpustest.Equal(t, lost, map[string]int{})
			}
		})
	}
}
