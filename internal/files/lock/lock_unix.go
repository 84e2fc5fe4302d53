//go:build unix && !aix

package lock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func try(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrHeld
	}
	return err
}
