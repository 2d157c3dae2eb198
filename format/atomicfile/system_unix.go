//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

func createLocked(path string, mode fs.FileMode) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	// Other failures mean a file system without locks, where no sweep gets one either.
	taken := errors.Is(lock(f), syscall.EWOULDBLOCK)
	if _, err := os.Lstat(path); taken || errors.Is(err, fs.ErrNotExist) {
		removeTemp(f)
		return nil, errSwept
	}
	return f, nil
}

func removeUnlocked(path string) {
	f, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	if lock(f) == nil {
		_ = os.Remove(path)
	}
	_ = f.Close()
}

func lock(f *os.File) error {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// inherit gives f the owner, group and mode of the file it replaces, as far as this user may.
func inherit(f *os.File, earlier fs.FileInfo) {
	mode := earlier.Mode().Perm()
	if was, ok := earlier.Sys().(*syscall.Stat_t); ok &&
		f.Chown(int(was.Uid), int(was.Gid)) != nil && f.Chown(-1, int(was.Gid)) != nil {
		mode = mode&^0o070 | mode&0o007<<3 // a different group gets only what everyone had
	}
	_ = f.Chmod(mode) // some file systems have no modes
}

// descriptor recognizes /dev/fd/N and its Linux twin, to which /dev/stdout links.
func descriptor(path string) (fd int, ok bool) {
	dir, name := filepath.Split(path)
	fd, err := strconv.Atoi(name)
	if err != nil {
		return 0, false
	}
	dir, err = filepath.EvalSymlinks(dir)
	return fd, err == nil && (dir == "/dev/fd" || dir == "/proc/"+strconv.Itoa(os.Getpid())+"/fd")
}

// duplicate shares the descriptor's offset and append mode, which opening it by name would lose.
func duplicate(fd int, name string) (*os.File, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	twin, err := syscall.Dup(fd)
	if err != nil {
		return nil, err
	}
	syscall.CloseOnExec(twin)
	return os.NewFile(uintptr(twin), name), nil
}
