package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"geokde/bench/internal/measure"
)

// job is a whole process. Its output is thrown away unless it has a stdout.
type job struct {
	args   []string
	env    []string
	cores  int // that it is pinned to; 0 means one
	stdin  io.Reader
	stdout io.Writer
	before func() // runs before each start, off the clock

	loadedAt string // what a peer writes to standard error once it has loaded, to leave its loading out
}

const allCores = 1 << 10

func (j job) on(cores int) job {
	j.cores = cores
	return j
}

// timing is the runs of a job, with the most memory that any took.
type timing struct {
	Seconds measure.Series
	measure.Memory
}

func (t *timing) note(m measure.Memory) {
	t.Peak, t.Private = max(t.Peak, m.Peak), max(t.Private, m.Private)
}

// interleave runs the jobs in turn, so that a drift of the machine touches them alike.
// It stops after l.runs rounds, or after the round in which its patience ends.
func (l *lab) interleave(patience time.Duration, jobs ...job) []timing {
	timings, start := make([]timing, len(jobs)), time.Now()
	for round := 0; round < l.runs && (round == 0 || time.Since(start) < patience); round++ {
		for i, j := range jobs {
			once := l.run(j)
			timings[i].Seconds = append(timings[i].Seconds, once.Seconds...)
			timings[i].note(once.Memory)
		}
	}
	return timings
}

// run runs a job once.
func (l *lab) run(j job) (t timing) {
	if j.before != nil {
		j.before()
	}
	if !l.check(nil) {
		return t
	}
	cmd := exec.CommandContext(l.ctx, j.args[0], j.args[1:]...)
	stderr := &errorLog{marker: []byte(j.loadedAt)}
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), j.env...), j.stdin, j.stdout, stderr
	start := time.Now()
	if !l.check(measure.StartOn(cmd, max(1, j.cores))) {
		return t
	}
	stopWatching := t.watch(cmd.Process.Pid)
	err := cmd.Wait()
	seconds := time.Since(cmp.Or(stderr.markedAt, start)).Seconds()
	switch stopWatching(); {
	case err != nil:
		l.check(fmt.Errorf("%s: %w: %s", filepath.Base(j.args[0]), err, stderr.end()))
	case j.loadedAt != "" && stderr.markedAt.IsZero():
		l.check(fmt.Errorf("%s never wrote %q, so its loading cannot be left out", filepath.Base(j.args[0]), j.loadedAt))
	}
	t.Seconds = measure.Series{seconds}
	return t
}

// output runs a job once, and returns what it printed.
func (l *lab) output(j job) string {
	var out strings.Builder
	j.stdout = &out
	l.run(j)
	return out.String()
}

// watch samples a process's memory until it is stopped.
func (t *timing) watch(pid int) (stop func()) {
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for tick := time.Tick(25 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				if memory, err := measure.MemoryOf(pid); err == nil {
					t.note(memory)
				}
			}
		}
	})
	return func() {
		close(done)
		watching.Wait()
	}
}

// errorLog keeps a process's standard error, and the time at which a marker came.
type errorLog struct {
	text, marker []byte
	markedAt     time.Time
}

func (e *errorLog) Write(p []byte) (int, error) {
	e.text = append(e.text, p...)
	if len(e.marker) > 0 && e.markedAt.IsZero() && bytes.Contains(e.text, e.marker) {
		e.markedAt = time.Now()
	}
	return len(p), nil
}

func (e *errorLog) end() string {
	return strings.ToValidUTF8(string(e.text[max(0, len(e.text)-300):]), "")
}
