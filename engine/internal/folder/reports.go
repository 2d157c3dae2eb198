package folder

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"geokde/engine/corpus"
	"geokde/engine/internal/ordered"
)

// sharedReports merges the warnings and the progress of files that are read at once.
type sharedReports struct {
	to corpus.Options

	mu       sync.Mutex
	total    corpus.Progress
	warnings int
}

func newSharedReports(to corpus.Options, totalBytes int64) *sharedReports {
	return &sharedReports{to: to, total: corpus.Progress{TotalBytes: totalBytes}}
}

func (s *sharedReports) warn(message string) {
	const most = 10 // thousands of files may have one and the same fault
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.warnings++; {
	case s.to.Warn == nil:
	case s.warnings <= most:
		s.to.Warn(message)
	case s.warnings == most+1:
		s.to.Warn("further warnings are not listed")
	}
}

// newProgress returns the progress function of one file.
func (s *sharedReports) newProgress() func(corpus.Progress) {
	if s.to.Progress == nil {
		return nil
	}
	var last corpus.Progress
	return func(p corpus.Progress) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.total.Bytes += p.Bytes - last.Bytes
		s.total.Documents += p.Documents - last.Documents
		last = p
		s.to.Progress(s.total)
	}
}

// heldRejects lets tasks that run at once write to one writer as if in turn.
// It holds a few rejects, and makes a task that has more wait.
type heldRejects struct {
	ctx   context.Context
	w     io.Writer
	place *ordered.Place
	held  bytes.Buffer
}

func (h *heldRejects) Write(p []byte) (int, error) {
	const most = 1 << 20
	if h.held.Write(p); h.held.Len() < most {
		return len(p), nil
	}
	return len(p), h.flush()
}

func (h *heldRejects) flush() error {
	if h.held.Len() == 0 {
		return nil
	}
	if err := h.place.Wait(h.ctx); err != nil {
		return err
	}
	_, err := h.held.WriteTo(h.w)
	return err
}

func (h *heldRejects) close() error {
	if err := h.flush(); err != nil {
		return fmt.Errorf("cannot write the rejected records: %w", err)
	}
	return h.place.Finish(nil)
}
