package resume

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

type summary struct{ Bytes int }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// tree reads every file under root, hidden ones too.
func tree(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		files[path] = string(data)
		return err
	}))
	return files
}

// inputs makes a working folder whose "in" has files of one base name.
func inputs(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a/day.json", "b/day.json", "b/day.json.gz"} {
		write(t, filepath.Join("in", name), "posts of "+name)
	}
}

func planOf(t *testing.T, in, out, fingerprint string) Plan {
	t.Helper()
	folder, err := Open(out, ".csv", fingerprint)
	must(t, err)
	var files []string
	for _, name := range slices.Sorted(maps.Keys(tree(t, in))) {
		files = append(files, filepath.Join(in, name))
	}
	plan, err := folder.Plan([]string{in}, files)
	must(t, err)
	return plan
}

func process(job Job) (summary, error) {
	out, err := job.Create()
	if err != nil {
		return summary{}, err
	}
	defer out.Discard()
	data, err := os.ReadFile(job.Input)
	if err == nil {
		_, err = out.Write(bytes.ToUpper(data))
	}
	if err != nil {
		return summary{}, err
	}
	return summary{len(data)}, out.Commit(summary{len(data)})
}

func run(t *testing.T, jobs []Job) (redone, total int) {
	for _, job := range jobs {
		var s summary
		if !job.Finished(&s) {
			var err error
			if s, err = process(job); err != nil {
				t.Error(err)
			}
			redone++
		}
		total += s.Bytes
	}
	return redone, total
}

func TestResumedAndShardedRunsEqualAnUnbrokenOne(t *testing.T) {
	inputs(t)
	_, wantTotal := run(t, planOf(t, "in", "whole", "v").Jobs)
	want := tree(t, "whole")
	if len(want) != 6 {
		t.Fatalf("got %v, want three outputs and three records", want)
	}

	jobs := planOf(t, "in", "broken", "v").Jobs
	run(t, jobs[:2])
	must(t, os.Remove(jobs[1].recordPath())) // stopped between the output and its record
	stopped, err := jobs[2].Create()
	must(t, err)
	stopped.Discard()
	if redone, total := run(t, planOf(t, "in", "broken", "v").Jobs); redone != 2 || total != wantTotal {
		t.Errorf("redid %d with a total of %d, want 2 and %d", redone, total, wantTotal)
	}

	var shards sync.WaitGroup
	for i := range jobs {
		shard := planOf(t, "in", "sharded", "v").Jobs[i : i+1]
		shards.Go(func() { run(t, shard) })
	}
	shards.Wait()
	for _, out := range []string{"broken", "sharded"} {
		if got := tree(t, out); !maps.Equal(got, want) {
			t.Errorf("%s holds %v, want %v", out, got, want)
		}
	}
}

func TestChangesAreRedone(t *testing.T) {
	for name, change := range map[string]func(t *testing.T, job Job){
		"input grew":    func(t *testing.T, job Job) { write(t, job.Input, "many more posts than before") },
		"input touched": func(t *testing.T, job Job) { must(t, os.Chtimes(job.Input, time.Time{}, time.Unix(1e9, 0))) },
		"input changed, with its size and time kept": func(t *testing.T, job Job) {
			info, err := os.Stat(job.Input)
			must(t, err)
			write(t, job.Input, strings.Repeat("x", int(info.Size())))
			must(t, os.Chtimes(job.Input, time.Time{}, info.ModTime()))
		},
		"output removed":  func(t *testing.T, job Job) { must(t, os.Remove(job.Output)) },
		"output replaced": func(t *testing.T, job Job) { write(t, job.Output, "POSTS OF A/DAY.JSOX") },
		"record damaged":  func(t *testing.T, job Job) { write(t, job.recordPath(), "{") },
		"other flags": func(t *testing.T, _ Job) {
			if redone, _ := run(t, planOf(t, "in", "out", "other").Jobs[:1]); redone != 1 {
				t.Error("another fingerprint was skipped")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			inputs(t)
			jobs := planOf(t, "in", "out", "v").Jobs
			run(t, jobs)
			change(t, jobs[0])
			for _, want := range []int{1, 0} {
				if redone, _ := run(t, jobs); redone != want {
					t.Errorf("redid %d, want %d", redone, want)
				}
			}
		})
	}
}

func TestOutputsAreNeverInputs(t *testing.T) {
	for out, ignored := range map[string]int{"in/results": 1, "in": 0, ".": 0} {
		inputs(t)
		run(t, planOf(t, "in", out, "v").Jobs)
		write(t, "in/results/log", "a log")
		plan := planOf(t, "in", out, "v")
		if len(plan.Jobs) != 4-ignored || len(plan.Ignored) != ignored || len(plan.Strays) != 0 {
			t.Errorf("%s: got %+v", out, plan)
		}
	}
}

func TestNamesSurviveOtherInputsAndSpellings(t *testing.T) {
	inputs(t)
	before := planOf(t, "in", "out", "v").Jobs
	run(t, before)
	must(t, os.Remove(before[0].Input))
	absolute, err := filepath.Abs("in/b")
	must(t, err)
	spellings := []string{"in/b", absolute}
	if os.Symlink(absolute, "link") == nil {
		spellings = append(spellings, "link")
	}
	for _, in := range spellings {
		plan := planOf(t, in, "out", "v")
		if plan.Jobs[0].Output != before[1].Output || !slices.Equal(plan.Strays, []string{before[0].Output}) {
			t.Errorf("%s: got %+v", in, plan)
		}
	}
}

func TestPlanTakesEachFileOnceAndOnlyFiles(t *testing.T) {
	inputs(t)
	folder, err := Open("out", ".csv", "v")
	must(t, err)
	plan, err := folder.Plan(nil, []string{"in/a/day.json", "./in/b/../a/day.json"})
	if err != nil || len(plan.Jobs) != 1 {
		t.Fatalf("got %+v, %v", plan, err)
	}
	for file, want := range map[string]string{"-": "standard input", os.DevNull: "not a regular file", plan.Jobs[0].Output: "every input"} {
		if _, err := folder.Plan(nil, []string{file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestStem(t *testing.T) {
	for name, want := range map[string]string{
		"day.json.bz2": "day", "2020.01.05.tar": "2020.01.05", "_a [1]*.csv": "a__1__", ".hidden": "hidden", "?": "input",
		"a" + strings.Repeat("é", 100): "a" + strings.Repeat("é", 59),
	} {
		if got := stem(name); got != want || !isOutputName(outputName(name)+".csv.gz") || isOutputName(name) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
