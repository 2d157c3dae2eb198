package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"geokde/engine"
	"geokde/engine/corpus"
)

func TestProgressLine(t *testing.T) {
	for want, p := range map[string]corpus.Progress{
		"[=====               ] 25% 5,000 documents, 500/s, 30s left": {Bytes: 25, TotalBytes: 100, Documents: 5000},
		"5,000 documents, 500/s, 10s so far":                          {Bytes: 25, Documents: 5000},
		"read 5,000 documents; training, 10s so far":                  {Bytes: 100, TotalBytes: 100, Documents: 5000},
	} {
		if got := progressLine(p, 10*time.Second, "training", true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALogGetsPlainLinesOfProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		var in engine.Input
		stop := (&app{log: newConsole(&log)}).track(&in, "training")
		in.Progress(corpus.Progress{Bytes: 50, TotalBytes: 100, Documents: 200})
		time.Sleep(logInterval * 3 / 2)
		stop()
		if want := "50% 200 documents, 20/s, 10s left\n"; log.String() != want {
			t.Errorf("got %q, want %q", &log, want)
		}
	})
}
