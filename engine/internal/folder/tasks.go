package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"geokde/engine/corpus"
	"geokde/engine/internal/ordered"
	"geokde/engine/internal/resume"
)

// task is an output that is still to be made.
type task struct {
	resume.Job
	bytes   int64 // of the input, at least 1
	summary *corpus.Summary
	written bool
}

func newTask(job resume.Job, summary *corpus.Summary) *task {
	t := &task{Job: job, summary: summary, bytes: 1}
	if info, err := os.Stat(job.Input); err == nil {
		t.bytes = max(1, info.Size())
	}
	return t
}

// mostSaving is how many outputs may wait for the disk at once. A file system syncs many in the time of one.
const mostSaving = 64

// doTasks works on as many files at once as there are workers, since one compressed stream can keep only
// one of them busy. A file that is a large share of what is left gets that share of the workers.
func (j *Job) doTasks(ctx context.Context, tasks []*task) error {
	var left int64
	for _, task := range tasks {
		left += task.bytes
	}
	workers, shared := cmp.Or(j.Reading.Workers, runtime.GOMAXPROCS(0)), newSharedReports(j.Reading, left)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(workers + mostSaving)
	working := semaphore.NewWeighted(int64(workers))
	var line ordered.Line
	for _, task := range tasks {
		if working.Acquire(running, 1) != nil {
			break
		}
		one := j.Reading
		one.Workers = int((int64(workers)*task.bytes + left - 1) / left)
		one.Warn, one.Progress = shared.warn, shared.newProgress()
		left -= task.bytes
		rejects := &heldRejects{ctx: running, w: one.Rejects, place: line.Join()}
		if one.Rejects != nil {
			one.Rejects = rejects
		}
		group.Go(func() error {
			if err := j.doTask(running, one, task, func() { working.Release(1) }); err != nil {
				return err
			}
			return rejects.close()
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// doTask calls worked once only the disk is left to wait for, unless it fails before that.
func (j *Job) doTask(ctx context.Context, reading corpus.Options, task *task, worked func()) error {
	out, err := task.Create()
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); !ok || failed.Path != task.Input || !reading.Several {
			return err
		}
		// As in a run with one output, a file that cannot be opened is counted and stops nothing.
		*task.summary = corpus.Summary{Records: 1, Unreadable: 1, Problems: []corpus.Problem{{File: task.Input, Reason: err.Error()}}}
		worked()
		return nil
	}
	defer out.Discard()
	if *task.summary, err = j.Write(ctx, task.Input, reading, out); err != nil {
		return err
	}
	worked()
	err = out.Commit(task.summary)
	task.written = err == nil
	return err
}
