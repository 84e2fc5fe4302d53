package terminology

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

func TestASubstanceGetsItsCategorysTitle(t *testing.T) {
	var icd Terminology
	for _, row := range [][2]string{
		{"T36", "Poisoning by antibiotics"}, {"T36.0", "Penicillins"}, {"T36.1", "Poisoning by macrolides"}, {"R06", "Abnormal breathing"}, {"R06.0", "Dyspnoea"},
	} {
		icd.Concepts = append(icd.Concepts, Concept{Code: row[0], Name: row[1]})
		icd.Terms = append(icd.Terms, medspan.Term{Code: row[0], Name: row[1]})
	}
	icd.completePoisonings()
	for i, want := range map[int]string{1: "Poisoning by antibiotics: Penicillins", 2: "Poisoning by macrolides", 4: "Dyspnoea"} {
		corpustest.Equal(t, [2]string{icd.Terms[i].Name, icd.Concepts[i].Name}, [2]string{want, want})
	}
}
