// Package ordered hands over the results of parallel work in order.
package ordered

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Turns deals out numbered jobs.
type Turns struct {
	stopped context.Context
	line    Line

	mu         sync.Mutex
	next, jobs int
}

// Run shares the jobs among the workers. Each worker sets itself up, and then calls Each once.
func Run(ctx context.Context, jobs, workers int, worker func(*Turns) error) error {
	group, ctx := errgroup.WithContext(ctx)
	turns := &Turns{stopped: ctx, jobs: jobs}
	for range max(1, min(workers, jobs)) {
		group.Go(func() error { return worker(turns) })
	}
	return group.Wait()
}

// take returns no place if no job is left.
func (t *Turns) take() (job int, place *Place) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next == t.jobs || t.stopped.Err() != nil {
		return 0, nil
	}
	t.next++
	return t.next - 1, t.line.Join()
}

// Each does jobs while any are left, and calls emit after each when all earlier jobs have been emitted.
func (t *Turns) Each(work func(job int) error, emit func() error) error {
	for job, place := t.take(); place != nil; job, place = t.take() {
		if err := work(job); err != nil {
			return err
		}
		if err := place.Wait(t.stopped); err != nil {
			return err
		}
		if err := emit(); err != nil {
			return err
		}
		if err := place.Finish(nil); err != nil {
			return err
		}
	}
	return t.stopped.Err()
}
