package versions

import (
	"errors"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		found, latest int
		want          string
	}{
		{1, 1, ""}, {1, 2, ""}, {2, 2, ""},
		{2, 1, "has version 2, and this release of medspan reads version 1"},
		{0, 2, "has version 0, and this release of medspan reads versions 1 to 2"},
	} {
		err := Check(c.found, c.latest)
		if (err == nil) != (c.want == "") || err != nil && (!errors.Is(err, errors.ErrUnsupported) || !strings.HasSuffix(err.Error(), c.want)) {
			t.Errorf("Check(%d, %d) = %v, want %q", c.found, c.latest, err, c.want)
		}
	}
}
