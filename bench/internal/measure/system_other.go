//go:build !linux

package measure

import (
	"errors"
	"os/exec"
	"strconv"
)

// Evict returns errors.ErrUnsupported: only Linux lets any user drop a file from the page cache.
func Evict(string) error { return errors.ErrUnsupported }

// StartOn starts a command. Without Linux's affinity, only a Go program keeps to so many cores.
func StartOn(cmd *exec.Cmd, cores int) error {
	cmd.Env = append(cmd.Environ(), "GOMAXPROCS="+strconv.Itoa(cores))
	return cmd.Start()
}
