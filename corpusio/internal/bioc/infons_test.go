package bioc

import (
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
)

func TestPubTatorsIdentifiersAreKeptAsWritten(t *testing.T) {
	for written, code := range map[string]string{"-1": "", "-": "", "D001,D002": "D001|D002", "p|SUB|P|631|H": "p|SUB|P|631|H"} {
		for _, key := range []string{"identifier", "MESH"} {
			all := infons{typeKey: "Disease", key: written}
			e := entityOf(all)
			corpustest.Equal(t, e.Code(), code)
			corpustest.Equal(t, infonsOf(e, func(what string) { t.Errorf("lost %s", what) }), all)
		}
	}
}
