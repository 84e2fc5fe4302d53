package offheap

import "golang.org/x/sys/unix"

func advise(memory []byte, use Use) {
	advice := unix.MADV_HUGEPAGE
	if use == Sparse {
		advice = unix.MADV_NOHUGEPAGE
	}
	_ = unix.Madvise(memory, advice) // only advice
}
