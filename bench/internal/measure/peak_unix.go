//go:build unix && !linux

package measure

import (
	"runtime"
	"syscall"
)

// OwnPeak is the most memory that this process has had resident, in bytes.
func OwnPeak() (int64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss, err
	}
	return usage.Maxrss << 10, err
}
