//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if info.Mode() != want {
		t.Fatalf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "out")
	must(t, put(path, "new"))
	wantMode(t, path, 0o640)
	for _, mode := range []fs.FileMode{0o600, 0o664} {
		must(t, os.Chmod(path, mode))
		must(t, put(path, "again"))
		wantMode(t, path, mode)
	}
	must(t, os.Chmod(path, 0o444))
	if err := put(path, "refused"); os.Geteuid() != 0 && !errors.Is(err, fs.ErrPermission) {
		t.Fatalf("write-protected file: got %v", err)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/er", 0o700))
	must(t, os.Symlink("deep/er", "short"))
	must(t, os.Symlink("../real", "deep/er/link"))
	for _, text := range []string{"dangling", "existing"} {
		must(t, put("short/link", text))
		wantFile(t, "deep/real", text)
	}
	if err := CheckDistinct("short/link", "deep/real"); !errors.Is(err, ErrOverwritesInput) {
		t.Errorf("got %v", err)
	}
	must(t, os.Symlink("loop", "loop"))
	if put("loop", "x") == nil {
		t.Error("wrote through a loop")
	}
}

func TestFIFOIsWrittenInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fifo")
	must(t, syscall.Mkfifo(path, 0o600))
	written := make(chan error)
	go func() { written <- put(path, "through") }()
	wantFile(t, path, "through")
	must(t, <-written)
	wantMode(t, path, fs.ModeNamedPipe|0o600)
}

func TestDescriptorIsAppendedTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, put(path, "first "))
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	must(t, os.Symlink(fmt.Sprint("/dev/fd/", log.Fd()), path+".stdout"))
	must(t, put(path+".stdout", "second"))
	must(t, log.Close())
	wantFile(t, path, "first second")
}

func TestRefusedBytesKeepEarlierFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, put(path, "earlier"))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := put(path, strings.Repeat("x", 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), path) {
		t.Fatalf("got %v", err)
	}
	wantFile(t, path, "earlier")
	wantEntries(t, dir, 1)
}
