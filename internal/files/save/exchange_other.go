//go:build !linux && !darwin

package save

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }
