package folder

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"

	"geokde/engine/corpus"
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

// rejectsInOrder lets numbered tasks, which start in order and run at once, write to one writer as if in turn.
type rejectsInOrder struct {
	ctx context.Context
	w   io.Writer

	mu    sync.Mutex
	turns []chan struct{} // each is closed once all earlier tasks have ended
	ended []bool
	next  int
}

func newRejectsInOrder(ctx context.Context, w io.Writer, tasks int) *rejectsInOrder {
	r := &rejectsInOrder{ctx: ctx, w: w, turns: make([]chan struct{}, tasks+1), ended: make([]bool, tasks+1)}
	for i := range r.turns {
		r.turns[i] = make(chan struct{})
	}
	close(r.turns[0])
	return r
}

// during runs a task with a writer of its own, which is nil if no rejects are kept.
func (r *rejectsInOrder) during(task int, work func(io.Writer) error) error {
	if r.w == nil {
		return work(nil)
	}
	held := &heldRejects{order: r, turn: r.turns[task]}
	if err := work(held); err != nil {
		return err
	}
	if err := held.flush(); err != nil {
		return fmt.Errorf("cannot write the rejected records: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.ended[task] = true; r.ended[r.next]; r.next++ {
		close(r.turns[r.next+1])
	}
	return nil
}

// heldRejects holds a few rejects, and makes a task that has more wait for its turn.
type heldRejects struct {
	order *rejectsInOrder
	turn  <-chan struct{}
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
	select {
	case <-h.turn:
		_, err := h.held.WriteTo(h.order.w)
		return err
	case <-h.order.ctx.Done():
		return h.order.ctx.Err()
	}
}
