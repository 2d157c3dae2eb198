package format

import "golang.org/x/sys/unix"

// adviseHugePages asks for fewer TLB misses. It is only advice, so a refusal is no error.
func adviseHugePages(mapped []byte) { _ = unix.Madvise(mapped, unix.MADV_HUGEPAGE) }
