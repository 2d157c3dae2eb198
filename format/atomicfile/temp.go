package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	tempPrefix = ".geokde-"
	tempSuffix = ".tmp"

	// Locks may not reach across a cluster's file system, so another machine's
	// temporary file must also have lain this long unchanged.
	foreignAge = 24 * time.Hour
)

// errSwept means that a sweep took a new file before its writer could lock it.
var errSwept = errors.New("temporary files keep being removed from its folder")

// IsTemp reports whether a file name is one of this package's temporary names.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// Sweep removes the temporary files that killed runs left in dir.
// A live writer holds a lock on its own, which the system drops when the writer dies.
func Sweep(dir string) {
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	entries, _ := os.ReadDir(dir + ".") // a folder may be writable and not listable
	local := hostPrefix()
	for _, entry := range entries {
		if !IsTemp(entry.Name()) || !entry.Type().IsRegular() {
			continue
		}
		info, err := entry.Info()
		if err == nil && (strings.HasPrefix(entry.Name(), local) || time.Since(info.ModTime()) > foreignAge) {
			removeUnlocked(dir + entry.Name())
		}
	}
}

func hostPrefix() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%s%08x-", tempPrefix, crc32.ChecksumIEEE([]byte(host)))
}

// createTemp makes a locked file in dir, which is empty or ends in a separator.
func createTemp(dir string, mode fs.FileMode) (f *os.File, err error) {
	for range 100 {
		f, err = createLocked(dir+hostPrefix()+rand.Text()+tempSuffix, mode)
		if !errors.Is(err, errSwept) {
			break
		}
	}
	return f, err
}

func removeTemp(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name()) // else the next sweep takes it
}
