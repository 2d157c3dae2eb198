package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// put writes text and then seeks back, as the model writer does.
func put(path, text string) error {
	return Write(path, func(f *os.File) error {
		if _, err := f.WriteString("?" + text[1:]); err != nil {
			return err
		}
		_, err := f.WriteAt([]byte(text[:1]), 0)
		return err
	})
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if got, err := os.ReadDir(dir); err != nil || len(got) != want {
		t.Fatalf("folder holds %v, %v; want %d entries", got, err, want)
	}
}

func TestFailedWriteKeepsEarlierFile(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, put("out", "earlier"))
	broken := errors.New("broken")
	err := Write("out", func(f *os.File) error {
		_, err := f.WriteString("half")
		return errors.Join(err, broken)
	})
	if !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	wantFile(t, "out", "earlier")
	wantEntries(t, dir, 1)
}

func TestBadTargetsAreExplained(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{
		dir:                               "it is a folder",
		filepath.Join(dir, "none", "out"): "create its folder",
		"":                                "name is empty",
	} {
		if err := put(path, "x"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), tempPrefix) {
			t.Errorf("%q: got %v, want %q", path, err, want)
		}
	}
}

func TestCommitAfterDiscardFails(t *testing.T) {
	dir := t.TempDir()
	f, err := Create(filepath.Join(dir, "out"))
	must(t, err)
	f.Discard()
	if f.Commit() == nil {
		t.Fatal("committed a discarded file")
	}
	wantEntries(t, dir, 0)
}

func TestKilledWriter(t *testing.T) {
	if path := os.Getenv("ATOMICFILE_CHILD"); path != "" {
		must(t, Write(path, func(f *os.File) error {
			_, _ = f.WriteString("half")
			fmt.Println("writing")
			_, _ = io.ReadAll(os.Stdin)
			return errors.New("not killed")
		}))
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWriter$")
	child.Env = append(os.Environ(), "ATOMICFILE_CHILD="+path)
	_, err := child.StdinPipe()
	must(t, err)
	stdout, err := child.StdoutPipe()
	must(t, err)
	if err := child.Start(); err != nil {
		t.Skipf("cannot start the test binary again, as under an emulator: %v", err)
	}
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)

	must(t, put(path, "earlier"))
	wantEntries(t, dir, 2) // the live writer's file was spared
	must(t, child.Process.Kill())
	_ = child.Wait()
	wantFile(t, path, "earlier")
	must(t, put(path, "later"))
	wantEntries(t, dir, 1)
}

func TestSweepWaitsForOtherMachines(t *testing.T) {
	dir := t.TempDir()
	old := time.Now().Add(-2 * foreignAge)
	for name, modified := range map[string]time.Time{
		".geokde-other-fresh.tmp": time.Now(), ".geokde-other-old.tmp": old, "notes.tmp": old,
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("x"), 0o600))
		must(t, os.Chtimes(filepath.Join(dir, name), modified, modified))
	}
	Sweep(dir)
	wantEntries(t, dir, 2)
	wantFile(t, filepath.Join(dir, ".geokde-other-fresh.tmp"), "x")
	wantFile(t, filepath.Join(dir, "notes.tmp"), "x")
}

func TestConcurrentWritersSpareEachOther(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			for range 10 {
				if err := put(filepath.Join(dir, fmt.Sprint(i)), "whole"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	wantEntries(t, dir, 8)
}

func TestCheckDistinct(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("in", "x"))
	must(t, put("other", "x"))
	must(t, os.Link("in", "linked"))
	for output, clash := range map[string]bool{"in": true, "./in": true, "linked": true, "other": false, "new": false, os.DevNull: false} {
		if err := CheckDistinct(output, "missing", os.DevNull, "in"); errors.Is(err, ErrOverwritesInput) != clash {
			t.Errorf("%s: got %v", output, err)
		}
	}
	redirected, err := os.Open("in")
	must(t, err)
	defer func(stdin *os.File) { os.Stdin = stdin; _ = redirected.Close() }(os.Stdin)
	os.Stdin = redirected
	if err := CheckDistinct("in", "-"); !errors.Is(err, ErrOverwritesInput) {
		t.Errorf("redirected input: got %v", err)
	}
}
