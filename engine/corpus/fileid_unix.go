//go:build unix

package corpus

import (
	"io/fs"
	"syscall"
)

// fileID is the same for all names of a file. Some network file systems reuse inode numbers, so it holds more.
type fileID struct {
	device, inode  uint64
	size, modified int64
}

func identify(_ string, info fs.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), stat.Ino, info.Size(), info.ModTime().UnixNano()} //nolint:unconvert // its type varies by system
}
