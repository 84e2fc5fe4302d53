//go:build aix || !(unix || windows)

package lock

import (
	"errors"
	"os"
)

func try(*os.File) error { return errors.ErrUnsupported }
