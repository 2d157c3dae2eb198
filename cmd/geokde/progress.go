package main

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"geokde/engine"
	"geokde/engine/corpus"
)

const (
	terminalInterval = 250 * time.Millisecond
	logInterval      = 10 * time.Second
)

// track shows how far the reading of in has come, until stop is called. Once
// all is read, it shows what follows, such as "training", with the time so far.
func (a *app) track(in *engine.Input, then string) (stop func()) {
	if a.log.quiet || a.log.terminal && isTerminal(a.stdin) && corpus.ReadsStdin(in.Paths) {
		return func() {}
	}
	var (
		mu      sync.Mutex
		latest  corpus.Progress
		started = time.Now()
	)
	in.Progress = func(p corpus.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p.Documents < latest.Documents || p.TotalBytes != latest.TotalBytes && latest.Documents > 0 {
			started = time.Now() // a further set of files
		}
		latest = p
	}
	return a.log.showStatus(func() string {
		mu.Lock()
		defer mu.Unlock()
		return progressLine(latest, time.Since(started), then, a.log.terminal)
	})
}

// showStatus keeps the status line up to date until stop is called.
func (c *console) showStatus(line func() string) (stop func()) {
	if c.quiet {
		return func() {}
	}
	ticker := time.NewTicker(logInterval)
	if c.terminal {
		ticker.Reset(terminalInterval)
	}
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-ticker.C:
				c.status(line())
			case <-done:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		ticking.Wait()
		ticker.Stop()
		c.show("", 0)
	})
}

func progressLine(p corpus.Progress, elapsed time.Duration, then string, withBar bool) string {
	if p.TotalBytes > 0 && p.Bytes >= p.TotalBytes {
		return fmt.Sprintf("read %s; %s, %v so far", count(p.Documents, "document"), then, elapsed.Round(time.Second))
	}
	line := fmt.Sprintf("%s, %s/s", count(p.Documents, "document"), humanize.Comma(int64(float64(p.Documents)/elapsed.Seconds())))
	if p.TotalBytes == 0 || p.Bytes == 0 {
		return fmt.Sprintf("%s, %v so far", line, elapsed.Round(time.Second))
	}
	share := float64(p.Bytes) / float64(p.TotalBytes)
	left := time.Duration(float64(elapsed) * (1 - share) / share)
	line = fmt.Sprintf("%2d%% %s, %v left", int(100*share), line, left.Round(time.Second))
	if withBar {
		const width = 20
		line = fmt.Sprintf("[%-*s] %s", width, strings.Repeat("=", int(width*share)), line)
	}
	return line
}
