package format

import (
	"os"

	"golang.org/x/sys/unix"
)

// stampOf runs once a batch. os.File.Stat allocates, and would let a long run's heap double.
func stampOf(file *os.File) (stamp, error) {
	var info unix.Stat_t
	if unix.Fstat(int(file.Fd()), &info) != nil {
		return portableStampOf(file) // which retries after a signal, and names the file in its error
	}
	return stamp{info.Size, info.Mtim.Nano()}, nil
}
