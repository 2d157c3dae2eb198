//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

type process struct {
	*exec.Cmd
	stderr bytes.Buffer
}

func newProcess(t *testing.T, line string) *process {
	t.Helper()
	program, err := os.Executable()
	noError(t, err)
	p := &process{Cmd: exec.CommandContext(t.Context(), program, strings.Fields(line)...)}
	p.Env, p.Stderr = append(os.Environ(), asProgram+"=1"), &p.stderr
	return p
}

// startUnending starts a command whose standard input has posts, and never ends.
func startUnending(t *testing.T, line string) *process {
	t.Helper()
	p := newProcess(t, line)
	stdin, err := p.StdinPipe()
	noError(t, err)
	noError(t, p.Start())
	_, err = io.WriteString(stdin, townPosts(3, 500))
	noError(t, err)
	return p
}

// signalOnce sends a signal as soon as a file matches the pattern, and returns the exit code.
func (p *process) signalOnce(t *testing.T, pattern string, signal syscall.Signal) int {
	t.Helper()
	for patience := time.Now().Add(time.Minute); len(matching(t, pattern)) == 0; time.Sleep(time.Millisecond) {
		if time.Now().After(patience) {
			t.Fatalf("no %s appeared", pattern)
		}
	}
	noError(t, p.Process.Signal(signal))
	return p.exitCode()
}

func (p *process) exitCode() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func matching(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	noError(t, err)
	return paths
}

const temporaryFiles = ".geokde-*.tmp"

func TestAKillLeavesTheEarlierFileWhole(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "many.tsv", townPosts(4, 6000))
	expectExit(t, exitOK, "train many.tsv --method paper --grid 0.25 --sigma 10 --kernels on-demand -o slow.geokde")
	for _, line := range []string{
		"train --method paper -o earlier", "locate -m m.geokde -o earlier", "adapt -o earlier",
		"convert slow.geokde --kernels precomputed --workers 1 -o earlier",
	} {
		putFile(t, "earlier", "whole")
		startUnending(t, line).signalOnce(t, temporaryFiles, syscall.SIGKILL)
		if textOf(t, "earlier") != "whole" {
			t.Errorf("%s: the earlier file is gone", line)
		}
		expectExit(t, exitOK, "locate posts.tsv -m m.geokde -o next.csv")
		if left := matching(t, temporaryFiles); len(left) > 0 {
			t.Fatalf("%s: the next run left %q", line, left)
		}
	}
}

func TestAnInterruptedRunCleansUp(t *testing.T) {
	enterWorkspace(t)
	before := filesUnder(t, ".")
	for line, signal := range map[string]syscall.Signal{
		"train --method paper -o m.geokde": syscall.SIGINT, "locate -m m.geokde -o out.csv --rejects bad.txt": syscall.SIGTERM,
		"adapt -o m.geokde": syscall.SIGINT, "locate --fit -o out.csv": syscall.SIGINT,
	} {
		p := startUnending(t, line)
		if code := p.signalOnce(t, temporaryFiles, signal); code != exitSignal+int(signal) || !maps.Equal(before, filesUnder(t, ".")) {
			t.Errorf("%s: exit code %d, or the folder changed", line, code)
		}
		expectText(t, p.stderr.String(), "interrupted")
	}
}

func TestWithoutAFitALiveFeedIsAnsweredAtOnce(t *testing.T) {
	enterWorkspace(t)
	for _, line := range []string{"locate --no-fit", "locate -m m.geokde"} {
		p := newProcess(t, line+" --output-format jsonl")
		feed, err := p.StdinPipe()
		noError(t, err)
		rows, err := p.StdoutPipe()
		noError(t, errors.Join(err, p.Start()))
		stop := time.AfterFunc(time.Minute, func() { _ = p.Process.Kill() })
		_, err = io.WriteString(feed, `{"id":"first","text":"fjord"}`+"\n")
		noError(t, err)
		row, _ := bufio.NewReader(rows).ReadString('\n')
		expectText(t, row, `"first"`)
		noError(t, errors.Join(feed.Close(), p.Wait()))
		stop.Stop()
	}
}

func TestAKilledFolderRunEndsLikeAnUnbrokenOne(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 29, 200)
	putFile(t, "dump/day15.jsonl", strings.Repeat(`{"text":"fjord"}`+"\n"+`{"text":"`+strings.Repeat("x", 10_000)+"\n", 200))
	const line = "locate dump -m m.geokde --compress gzip -o "
	expectExit(t, exitUnreadable, line+"unbroken/")
	// Nobody reads the rejects of that file, so the run stalls there until it is killed.
	noError(t, syscall.Mkfifo("rejects", 0o600))
	unread, err := os.OpenFile("rejects", os.O_RDWR, 0)
	noError(t, err)
	defer unread.Close()
	p := newProcess(t, line+"resumed/ --workers 1 --rejects rejects")
	noError(t, p.Start())
	p.signalOnce(t, "resumed/*.located-*", syscall.SIGKILL)
	got := expectExit(t, exitUnreadable, line+"resumed/").stderr
	if expectText(t, got, "6,000 documents"); strings.Contains(got, "; 0 had been finished") || strings.Contains(got, "; 30 had been finished") {
		t.Errorf("nothing was skipped, or everything: %s", got)
	}
	if resumed := filesUnder(t, "resumed"); !maps.Equal(resumed, filesUnder(t, "unbroken")) {
		t.Errorf("the folders differ: %q", slices.Sorted(maps.Keys(resumed)))
	}
}

func TestADanglingLinkDoesNotStopAFolderRun(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 2, 5)
	noError(t, os.Symlink("gone", "dump/a.tsv"))
	expectText(t, expectExit(t, exitUnreadable, "locate dump -m m.geokde -o out/").stderr, "10 documents, 1 unreadable", "dump/a.tsv")
}

func TestAFullDiskIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close()
	enterWorkspace(t)
	putFile(t, "broken.jsonl", `{"text":"fjord"}`+"\n"+`{"text":`+"\n")
	for _, line := range []string{
		"locate posts.tsv -m m.geokde", "eval posts.tsv -m m.geokde", "inspect m.geokde", "inspect m.geokde --json", "verify m.geokde", "--help", "--version",
		"locate posts.tsv -m m.geokde -o /dev/full", "train posts.tsv --method paper -o /dev/full", "convert m.geokde -o /dev/full",
		"locate broken.jsonl -m m.geokde -o out.csv --rejects /dev/full", "locate broken.jsonl -m m.geokde -o out.csv --cpuprofile /dev/full",
	} {
		var stderr strings.Builder
		if code := run(t.Context(), strings.Fields("geokde "+line), nil, full, &stderr); code != exitFailed || !strings.Contains(stderr.String(), "no space") {
			t.Errorf("%s: exit code %d: %s", line, code, &stderr)
		}
	}
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	enterWorkspace(t)
	reader, writer, err := os.Pipe()
	noError(t, err)
	defer writer.Close()
	noError(t, reader.Close())
	p := newProcess(t, "locate posts.tsv -m m.geokde --rejects bad.txt")
	p.Stdout = writer
	noError(t, p.Start())
	if code := p.exitCode(); code != exitSignal+int(syscall.SIGPIPE) || p.stderr.Len() > 0 || len(matching(t, temporaryFiles)) > 0 {
		t.Errorf("exit code %d, or a file was left: %s", code, &p.stderr)
	}
}

func TestStandardOutputIsNeverAppendedToAnInput(t *testing.T) {
	enterWorkspace(t)
	for _, path := range []string{"posts.tsv", "m.geokde"} {
		before := textOf(t, path)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		noError(t, err)
		p := newProcess(t, "locate . -m m.geokde")
		p.Stdout = file
		noError(t, p.Start())
		if code := p.exitCode(); code != exitFailed || textOf(t, path) != before {
			t.Errorf("%s: exit code %d: %s", path, code, &p.stderr)
		}
		file.Close()
	}
}

func TestAnUnknownInstructionSetIsRefused(t *testing.T) {
	p := newProcess(t, "verify")
	p.Env = append(p.Env, "GEOKDE_ISA=abacus")
	noError(t, p.Start())
	if code := p.exitCode(); code != exitUsage {
		t.Errorf("exit code %d", code)
	}
	expectText(t, p.stderr.String(), "GEOKDE_ISA", "abacus")
}
