package brat

import (
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestNamesWithSpacesAreReadAsTheyAreAndWrittenForBrat(t *testing.T) {
	doc, err := read("tos", "Tos\tSigno clínico 2 0 3\ttos\nA1\tgrado de certeza Tos muy alto\nR1\tcausa de A:Tos B:Tos\n", nil)
	fixture.Check(t, err)
	corpustest.Equal(t, doc.Entities[0].Label, "Signo clínico 2")
	corpustest.Equal(t, doc.Entities[0].Attrs, map[string]string{"grado de certeza": "muy alto"})
	corpustest.Equal(t, write(t, doc, nil), "T1\tSigno_clínico_2 0 3\ttos\nA1\tgrado_de_certeza T1 muy alto\nR1\tcausa_de A:T1 B:T1\n")
}

func TestTwoNamesNeverBecomeOne(t *testing.T) {
	labels, attributes := marked.Parse("a", "[tos](a b) y [sed](a_b)"), marked.Parse("b", "[tos](X)")
	attributes.Entities[0].Attrs = map[string]string{"a b": "1", "a_b": "2"}
	for _, err := range []error{Write(io.Discard, labels, nil), Write(io.Discard, attributes, nil)} {
		if err == nil || !strings.Contains(err.Error(), `"a b" and "a_b"`) {
			t.Errorf("got %v", err)
		}
	}
}
