package cpu

import "golang.org/x/sys/unix"

// adviseHugePages spares the products most of their address translations.
func adviseHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) } // only advice
