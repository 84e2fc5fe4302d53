package main

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestMissingDataAreAnError(t *testing.T) {
	for _, args := range []string{"fit", "-data nowhere train", "-data nowhere dev"} {
		if err := run(t.Context(), strings.Fields(args), new(strings.Builder)); err == nil {
			t.Errorf("%q is accepted", args)
		}
	}
}

func TestTheDefaultsArePreciseOnSympTEMIST(t *testing.T) {
	var out strings.Builder
	fixture.Check(t, run(t.Context(), []string{"-data", filepath.Dir(fixture.Data(t, "symptemist")), "dev", "SympTEMIST"}, &out))
	rows := strings.Split(strings.TrimSpace(strings.TrimPrefix(out.String(), header)), "\n")
	for _, row := range rows {
		precision, err := strconv.ParseFloat(strings.Split(row, " | ")[4], 64)
		if err != nil || precision < 0.88 || len(rows) != len(languages) {
			t.Errorf("the precision is too low in %s", row)
		}
	}
}
