package measure

import (
	"fmt"
	"os"
	"strings"
)

// Memory is a process's resident memory, in bytes.
type Memory struct {
	Peak    int64 // the most so far, with the pages of mapped files
	Private int64 // now, without them
}

// MemoryOf asks Linux about a running process. Elsewhere it fails.
func MemoryOf(pid int) (Memory, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return parseStatus(string(status)), err
}

func parseStatus(status string) Memory {
	field := func(name string) (kB int64) {
		_, rest, _ := strings.Cut(status, name)
		_, _ = fmt.Sscan(rest, &kB) // a process that has ended has no such line, and no memory
		return kB << 10
	}
	return Memory{Peak: field("\nVmHWM:"), Private: field("\nRssAnon:")}
}
