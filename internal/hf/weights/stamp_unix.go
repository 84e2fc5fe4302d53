//go:build unix

package weights

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampOf also takes the time of the last change of status, which cp -p cannot set back.
func stampOf(file *os.File) (stamp, error) {
	var status unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &status)
	return stamp{status.Size, status.Mtim.Nano(), status.Ctim.Nano()}, os.NewSyscallError("fstat", err)
}
