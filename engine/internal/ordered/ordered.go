// Package ordered does numbered jobs in parallel, and hands over their results in order.
package ordered

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// Turns is one worker's share of the jobs.
type Turns struct {
	first, step, jobs int
	mine, next        chan struct{}
	stopped           context.Context
}

// Run deals the jobs to the workers in rotation. Each worker sets itself up, and then calls Each once.
func Run(ctx context.Context, jobs, workers int, worker func(*Turns) error) error {
	workers = max(1, min(workers, jobs))
	batons := make([]chan struct{}, workers)
	for i := range batons {
		batons[i] = make(chan struct{}, 1)
	}
	batons[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for i := range workers {
		group.Go(func() error { return worker(&Turns{i, workers, jobs, batons[i], batons[(i+1)%workers], ctx}) })
	}
	return group.Wait()
}

// Each does every job of this worker, and calls emit after each when all earlier jobs have been emitted.
func (t *Turns) Each(work func(job int) error, emit func() error) error {
	for job := t.first; job < t.jobs && t.stopped.Err() == nil; job += t.step {
		if err := work(job); err != nil {
			return err
		}
		select {
		case <-t.mine:
		case <-t.stopped.Done():
			return t.stopped.Err()
		}
		if err := emit(); err != nil {
			return err
		}
		t.next <- struct{}{}
	}
	return t.stopped.Err()
}
