package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"geokde/engine/corpus"
	"geokde/engine/internal/resume"
	"geokde/engine/output"
)

// FolderSummary tells of a run with one output per input. Its counts take in the outputs that were finished earlier.
type FolderSummary struct {
	Summary
	Written  int `json:"written"`  // outputs made by this run
	Finished int `json:"finished"` // outputs that an earlier run had made
}

// LocateToFolder writes one output per input file into a folder, each atomically. It skips those that
// are finished, unless the input, the model, the options or the program changed. Shards may share the folder.
// With in.Rejects, inputs that had unreadable records are done again, so that the rejects are complete.
func (m *Model) LocateToFolder(ctx context.Context, in Input, path string, o WriteOptions) (FolderSummary, error) {
	switch {
	case in.ByUser:
		return FolderSummary{}, wrongOption("--by-user needs all of an author's posts in one run, and an output folder splits them: give -o a file name")
	case in.ReadsStdin():
		return FolderSummary{}, wrongOption("an output folder gets one file per input file, and standard input is none: name the inputs, or give -o a file name")
	}
	layout, files, err := m.prepare(&in, "", o)
	if err != nil {
		return FolderSummary{}, err
	}
	jobs, err := m.planFolder(&in, path, files, layout, o)
	if err != nil {
		return FolderSummary{}, err
	}
	jobs = shareOfJobs(jobs, o.Shard, in.Warn)

	var total FolderSummary
	summaries := make([]Summary, len(jobs))
	var pending []*folderTask
	for i, job := range jobs {
		if err := ctx.Err(); err != nil {
			return total, err
		}
		if job.Finished(&summaries[i]) && (in.Rejects == nil || summaries[i].Unreadable == 0) {
			total.Finished++
			continue
		}
		summaries[i] = Summary{}
		task := &folderTask{Job: job, summary: &summaries[i], bytes: 1}
		if info, err := os.Stat(job.Input); err == nil {
			task.bytes = max(1, info.Size())
		}
		pending = append(pending, task)
	}
	err = m.doTasks(ctx, in, layout, pending)
	for _, summary := range summaries {
		total.Add(summary)
	}
	for _, task := range pending {
		if task.written {
			total.Written++
		}
	}
	if err == nil && total.Files == 0 && len(total.Problems) > 0 && o.Shard.whole() {
		err = fmt.Errorf("no input could be used, such as %s", total.Problems[0])
	}
	return total, err
}

// planFolder returns the jobs of all shards, and settles whether the run has several files.
func (m *Model) planFolder(in *Input, path string, files []string, layout *output.Layout, o WriteOptions) ([]resume.Job, error) {
	program, err := programFingerprint()
	if err != nil {
		return nil, fmt.Errorf("cannot tell which program made the outputs in %s: %w", path, err)
	}
	makePlan := func(several bool) (resume.Plan, error) {
		in.Several = several
		folder, err := resume.Open(path, layout.Extension(), fmt.Sprint(program, m.fingerprint(in, o)))
		if err != nil {
			return resume.Plan{}, err
		}
		return folder.Plan(in.Paths, files)
	}
	// Generated ids depend on whether there are several inputs, and only a plan tells inputs from earlier outputs.
	told := in.Several
	plan, err := makePlan(true)
	if err == nil && len(plan.Jobs) == 1 && !told {
		plan, err = makePlan(false)
	}
	if err == nil && in.Warn != nil {
		warnOfPlan(in.Warn, plan)
	}
	return plan.Jobs, err
}

func shareOfJobs(jobs []resume.Job, shard Shard, warn func(string)) (share []resume.Job) {
	inputs, byInput := make([]string, len(jobs)), make(map[string]resume.Job, len(jobs))
	for i, job := range jobs {
		inputs[i], byInput[job.Input] = job.Input, job
	}
	for _, input := range shard.of(inputs, warn) {
		share = append(share, byInput[input])
	}
	return share
}

func warnOfPlan(warn func(string), plan resume.Plan) {
	if n := len(plan.Ignored); n > 0 {
		warn(fmt.Sprintf("files in the output folder are not read (%d, such as %s); move them out of it if they are inputs", n, plan.Ignored[0]))
	}
	if n := len(plan.Strays); n > 0 {
		warn(fmt.Sprintf("the output folder also holds outputs of other inputs or formats (%d, such as %s); "+
			"they stay, and whatever reads the folder will count them", n, plan.Strays[0]))
	}
}

// fingerprint stands for the model and for every option that decides an output's bytes or summary.
// It clears what does not count, so that a new option counts unless it is added here.
func (m *Model) fingerprint(in *Input, o WriteOptions) string {
	options, reading, region := m.options, in.Options, ""
	if options.Within != nil {
		region = options.Within.Fingerprint()
	}
	options.Kernels, options.CacheMB, options.Within, o.Shard = "", 0, nil, Shard{}
	reading.Workers, reading.Stdin, reading.Rejects, reading.Warn, reading.Progress = 0, nil, nil, nil, nil
	return fmt.Sprintf(" %x %s %#v %#v %#v", m.file.Fingerprint(), region, options, reading, o)
}

// programFingerprint hashes the running program, since builds of one version may differ.
func programFingerprint() (uint64, error) {
	path, err := os.Executable()
	if err != nil {
		return 0, err
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, file)
	return hash.Sum64(), err
}

// folderTask is a job that is still to be done.
type folderTask struct {
	resume.Job
	bytes   int64 // of the input, at least 1
	summary *Summary
	written bool
}

// doTasks works on as many files at once as there are workers, since one compressed stream can keep only
// one of them busy. A file that is a large share of what is left gets that share of the workers.
func (m *Model) doTasks(ctx context.Context, in Input, layout *output.Layout, tasks []*folderTask) error {
	var left int64
	for _, task := range tasks {
		left += task.bytes
	}
	group, running := errgroup.WithContext(ctx)
	workers, shared := workersOr(in.Workers), newSharedReports(in.Options, left)
	group.SetLimit(workers)
	rejects := newRejectsInOrder(running, in.Rejects, len(tasks))
	for i, task := range tasks {
		if running.Err() != nil {
			break
		}
		one := in
		one.Paths, one.Workers = []string{task.Input}, int((int64(workers)*task.bytes+left-1)/left)
		one.Warn, one.Progress = shared.warn, shared.newProgress()
		left -= task.bytes
		group.Go(func() error {
			return rejects.during(i, func(w io.Writer) error {
				one.Rejects = w
				return m.doTask(running, one, layout, task)
			})
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (m *Model) doTask(ctx context.Context, in Input, layout *output.Layout, task *folderTask) error {
	out, err := task.Create()
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); !ok || failed.Path != task.Input || !in.Several {
			return err
		}
		// As in a run with one output, a file that cannot be opened is counted and stops nothing.
		*task.summary = Summary{Records: 1, Unreadable: 1, Problems: []corpus.Problem{{File: task.Input, Reason: err.Error()}}}
		return nil
	}
	defer out.Discard()
	if *task.summary, err = m.write(ctx, in, layout, out); err != nil {
		return err
	}
	err = out.Commit(task.summary)
	task.written = err == nil
	return err
}
