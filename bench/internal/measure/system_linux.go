package measure

import (
	"errors"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// OwnPeak is the most memory that this process has had resident, in bytes.
func OwnPeak() (int64, error) {
	memory, err := MemoryOf(os.Getpid()) // getrusage would carry over the parent's peak
	return memory.Peak, err
}

// Evict drops a file from the page cache, but for pages that some process has mapped.
// It returns errors.ErrUnsupported where that cannot be done.
func Evict(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var disk unix.Statfs_t
	if err := unix.Fstatfs(int(file.Fd()), &disk); err != nil {
		return err
	}
	if disk.Type == unix.TMPFS_MAGIC {
		return errors.ErrUnsupported
	}
	_ = file.Sync() // dirty pages cannot be dropped; a disk that cannot sync has none
	return unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}

// StartOn starts a command that may run on only so many cores.
func StartOn(cmd *exec.Cmd, cores int) error {
	runtime.LockOSThread() // a child inherits the affinity of the thread that starts it
	defer runtime.UnlockOSThread()
	var allowed, chosen unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	for cpu := 0; chosen.Count() < min(cores, allowed.Count()); cpu++ {
		if allowed.IsSet(cpu) {
			chosen.Set(cpu)
		}
	}
	if err := unix.SchedSetaffinity(0, &chosen); err != nil {
		return err
	}
	return errors.Join(cmd.Start(), unix.SchedSetaffinity(0, &allowed))
}
