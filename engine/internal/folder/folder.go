// Package folder runs a job that writes one output per input file, and skips what an earlier run finished.
package folder

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/internal/resume"
	"geokde/format/atomicfile"
)

// Job says what to read, where the outputs go, and how one is made.
type Job struct {
	Path      string // the output folder
	Extension string // of each output
	// Fingerprint stands for all that decides an output's bytes, but for the input, Reading and the program.
	Fingerprint string

	Named   []string // the inputs as the user gave them
	Files   []string // what they expand to, for all shards
	Reading corpus.Options
	// Share picks this shard's files. Nil is all of them.
	Share func(files []string) []string

	// Write makes the output of one file. It is called for several files at once.
	Write func(ctx context.Context, file string, reading corpus.Options, w io.Writer) (corpus.Summary, error)
}

// Summary tells of a run with one output per input. Its counts take in the outputs that were finished earlier.
type Summary struct {
	corpus.Summary
	Written  int `json:"written"`  // outputs made by this run
	Finished int `json:"finished"` // outputs that an earlier run had made
}

// Run writes the outputs that are missing or out of date, each atomically.
// With Reading.Rejects, inputs that had unreadable records are done again, so that the rejects are complete.
func (j Job) Run(ctx context.Context) (Summary, error) {
	var total Summary
	jobs, err := j.plan()
	if err != nil {
		return total, err
	}
	j.Reading.Series = new(corpus.Series)
	summaries := make([]corpus.Summary, len(jobs))
	var pending []*task
	for i, job := range jobs {
		if err := ctx.Err(); err != nil {
			return total, err
		}
		if job.Finished(&summaries[i]) && (j.Reading.Rejects == nil || summaries[i].Unreadable == 0) {
			total.Finished++
			continue
		}
		summaries[i] = corpus.Summary{}
		pending = append(pending, newTask(job, &summaries[i]))
	}
	err = j.doTasks(ctx, pending)
	atomicfile.SyncFolder(j.Path)
	for _, summary := range summaries {
		total.Add(summary)
	}
	for _, task := range pending {
		if task.written {
			total.Written++
		}
	}
	if err == nil && j.Share == nil {
		err = j.check(total.Summary)
	}
	total.FieldsSeen = nil
	return total, err
}

// check finds the faults that only all files together can show.
func (j *Job) check(total corpus.Summary) error {
	if total.Files == 0 && len(total.Problems) > 0 {
		return fmt.Errorf("no input could be used, such as %s", total.Problems[0])
	}
	return j.Reading.CheckFields(total)
}

// plan returns this shard's jobs, and settles whether the run has several files.
func (j *Job) plan() ([]resume.Job, error) {
	program, err := programFingerprint()
	if err != nil {
		return nil, fmt.Errorf("cannot tell which program made the outputs in %s: %w", j.Path, err)
	}
	makePlan := func(several bool) (resume.Plan, error) {
		j.Reading.Several = several
		folder, err := resume.Open(j.Path, j.Extension, fmt.Sprintln(program, j.Fingerprint, readingFingerprint(j.Reading)))
		if err != nil {
			return resume.Plan{}, err
		}
		return folder.Plan(j.Named, j.Files)
	}
	// Generated ids depend on whether there are several inputs, and only a plan tells inputs from earlier outputs.
	told := j.Reading.Several
	plan, err := makePlan(true)
	if err == nil && len(plan.Jobs) == 1 && !told {
		plan, err = makePlan(false)
	}
	if err != nil {
		return nil, err
	}
	if j.Reading.Warn != nil {
		warnOfPlan(j.Reading.Warn, plan)
	}
	return j.share(plan.Jobs), nil
}

func (j *Job) share(jobs []resume.Job) (share []resume.Job) {
	if j.Share == nil {
		return jobs
	}
	inputs, byInput := make([]string, len(jobs)), make(map[string]resume.Job, len(jobs))
	for i, job := range jobs {
		inputs[i], byInput[job.Input] = job.Input, job
	}
	for _, input := range j.Share(inputs) {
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

// readingFingerprint clears what does not decide an output, so that a new option counts unless it is added here.
func readingFingerprint(reading corpus.Options) string {
	reading.Workers, reading.Stdin, reading.Rejects, reading.Warn, reading.Progress = 0, nil, nil, nil, nil
	return fmt.Sprintf("%#v", reading)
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

// Keep returns the bytes that an earlier run stored in the output folder under name and key. If there are none,
// it stores what compute returns. Put them in Job.Fingerprint, so that outputs made with others are done again.
func Keep(path, name, key string, compute func() ([]byte, error)) ([]byte, error) {
	return resume.Keep(path, name, key, compute)
}
