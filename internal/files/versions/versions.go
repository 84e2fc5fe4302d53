// Package versions checks the version of a stored format. Versions count from 1,
// and a release reads every version up to its latest.
package versions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// Check returns an error that wraps [errors.ErrUnsupported] unless found is
// between 1 and latest. The caller adds the name of the file.
func Check(found, latest int) error {
	if 1 <= found && found <= latest {
		return nil
	}
	known := "version 1"
	if latest > 1 {
		known = fmt.Sprintf("versions 1 to %d", latest)
	}
	return fmt.Errorf("%w: the format has version %d, and this release of medspan reads %s", errors.ErrUnsupported, found, known)
}

// Unmarshal decodes JSON into value, and checks version, which is one of its fields. The
// version's error comes first, since a later one may have values that do not parse.
func Unmarshal(text []byte, value any, version *int, latest int) error {
	err := json.Unmarshal(text, value)
	if err != nil && *version <= 0 {
		return err
	}
	return cmp.Or(Check(*version, latest), err)
}
