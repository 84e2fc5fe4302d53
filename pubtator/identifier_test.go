package pubtator

import (
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestIdentifiersAreReadAsCodesAndWrittenAsTheyWere(t *testing.T) {
	for written, code := range map[string]string{
		"-1": "", "-": "", "p|SUB|P|631|H": "p|SUB|P|631|H", "c|DEL|-1|": "c|DEL|-1|", "D001,D002": "D001|D002", "-1|D003": "D003", "D001|D002": "D001|D002",
	} {
		file := "1|t|Tos\n1|a|\n1\t0\t3\tTos\tDisease\t" + written + "\n\n"
		corpus, err := Read(strings.NewReader(file), nil)
		fixture.Check(t, err)
		entity := &corpus[0].Entities[0]
		write := func() string {
			var out strings.Builder
			_, err := Write(&out, corpus)
			fixture.Check(t, err)
			return out.String()
		}
		corpustest.Equal(t, entity.Code(), code)
		corpustest.Equal(t, write(), file)

		entity.Links = []medspan.Link{{Code: written}} // as other formats have it
		corpustest.Equal(t, corpus.Terms()[0].Code, code)
		entity.Links[0].Code = "D009"
		corpustest.Equal(t, write(), strings.Replace(file, "\t"+written+"\n", "\tD009\n", 1))
	}
}
