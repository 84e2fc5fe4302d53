package bioc

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func FuzzScanXML(f *testing.F) {
	fuzz(f, syntaxes[0], articleXML,
		inDocument(passage(0, "á😷")+passage(0, "y tos", sentence(2, "tos", mention("1", "tos", 0, 3)), mention("1", ""))),
		inDocument(passage(2, "", sentence(0, "a"), sentence(9, ""), sentence(1, "b c", mention("1", "", 1, 1, 3, 1)))))
}

func FuzzScanJSON(f *testing.F) { fuzz(f, syntaxes[1], collectionJSON, pubTator3, articleJSON) }

// fuzz checks that what is read is valid, and that its mentions survive writing.
func fuzz(f *testing.F, s syntax, seeds ...string) {
	previous := medspan.SetLimits(medspan.Limits{Document: 1 << 16})
	f.Cleanup(func() { medspan.SetLimits(previous) })
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		IsJSON([]byte(file))
		for doc, err := range s.scan(strings.NewReader(file), Config{Skip: func(error) {}}) {
			if err != nil {
				if at, ok := errors.AsType[*medspan.ParseError](err); !ok || at.Line < 1 {
					t.Fatalf("an error has no line: %v", err)
				}
				return
			}
			fixture.Check(t, doc.Validate())
			back, _ := s.roundTrip(t, throughJSONL(t, doc)...)
			corpustest.Equal(t, back[0].Text, doc.Text)
			corpustest.Equal(t, spansOf(back[0]), spansOf(doc))
		}
	})
}

func spansOf(doc *medspan.Document) (spans []medspan.Span) {
	for _, e := range doc.Entities {
		spans = append(spans, e.Span)
	}
	return spans
}
