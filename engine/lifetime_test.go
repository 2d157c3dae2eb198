package engine_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"testing"
	"time"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
)

func ignoreEstimate(*engine.Document, *engine.Estimate) error { return nil }

// endlessPosts is a table that never ends.
type endlessPosts struct{ rows, rest []byte }

func endlessInput() (in engine.Input) {
	table := synthetic.TSV(unseenPosts(100, 1))
	in.Stdin, in.Paths = &endlessPosts{rows: table[bytes.IndexByte(table, '\n')+1:], rest: table}, []string{"-"}
	return in
}

func (e *endlessPosts) Read(p []byte) (int, error) {
	if len(e.rest) == 0 {
		e.rest = e.rows
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

var errEnough = errors.New("enough")

func TestNoAllocationPerDocument(t *testing.T) {
	skipIfShort(t)
	const warm, measured = 100_000, 100_000
	forBothMethods(t, func(t *testing.T, f *fixture) {
		o, in := engine.Options{Kernels: engine.OnDemand}, endlessInput()
		if in.Workers = 1; f == smallAdaptive {
			o.Top = 2
		}
		var before, after runtime.MemStats
		seen := 0
		_, err := openedModel(t, f.path(t), o).LocateEach(t.Context(), in, func(*engine.Document, *engine.Estimate) error {
			switch seen++; seen {
			case warm:
				runtime.ReadMemStats(&before)
			case warm + measured:
				runtime.ReadMemStats(&after)
				return errEnough
			}
			return nil
		})
		if allocations := after.Mallocs - before.Mallocs; !errors.Is(err, errEnough) || allocations > measured/100 {
			t.Errorf("%d allocations for %d documents, then %v", allocations, measured, err)
		}
	})
}

func TestCancellingStopsAnEndlessRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := openedModel(t, smallPaper.path(t), engine.Options{}).LocateEach(ctx, endlessInput(), func(*engine.Document, *engine.Estimate) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// cancelledAt is a context that is cancelled when it has been consulted so many times.
type cancelledAt struct {
	context.Context
	cancel func()
	mutex  sync.Mutex
	left   int
}

func (c *cancelledAt) Err() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.left--; c.left < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestCancelledWorkLeavesTheEarlierFile(t *testing.T) {
	in, m := postsInput(t, synthetic.Globe().Posts(1, 3, 1)), openedModel(t, smallPaper.path(t), engine.Options{})
	jobs := map[string]func(ctx context.Context, path string) (any, error){
		"paper": func(ctx context.Context, path string) (any, error) {
			return engine.Train(ctx, in, path, smallPaper.options)
		},
		"adaptive": func(ctx context.Context, path string) (any, error) {
			return engine.Train(ctx, in, path, engine.TrainOptions{})
		},
		"tune": func(ctx context.Context, path string) (any, error) {
			return engine.Tune(ctx, in, engine.TuneOptions{Dev: in.Paths, Grids: []float64{10}, Sigmas: []float64{0}, Betas: []float64{1}, Output: path})
		},
		"save": func(ctx context.Context, path string) (any, error) { return m.Save(ctx, path, engine.Precomputed, 2) },
	}
	for name, job := range jobs {
		for checks := 0; ; checks++ {
			path := scratchFile(t, []byte("earlier"))
			ctx, cancel := context.WithCancel(t.Context())
			_, err := job(&cancelledAt{Context: ctx, cancel: cancel, left: checks}, path)
			if cancel(); err == nil && checks > 0 {
				mustSucceed(t, openedModel(t, path, engine.Options{}).Verify(t.Context()))
				break
			}
			files, _ := os.ReadDir(filepath.Dir(path))
			if !errors.Is(err, context.Canceled) || string(fileBytes(t, path)) != "earlier" || len(files) != 1 {
				t.Fatalf("%s, cancelled at check %d: %v, leaving %v", name, checks, err, files)
			}
		}
	}
}

func TestEveryMethodFailsCleanlyAfterClose(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, in := openedModel(t, f.path(t), engine.Options{Kernels: engine.OnDemand}), postsInput(t, unseenPosts(3, 1))
		estimateOf(t, m, postOf(f.posts()[0]))
		mustSucceed(t, m.Close())
		errs := map[string]error{"Verify": m.Verify(t.Context())}
		_, errs["Locate"] = m.Locate(postOf(f.posts()[0]))
		_, errs["LocateEach"] = m.LocateEach(t.Context(), in, ignoreEstimate)
		_, _, errs["Evaluate"] = m.Evaluate(t.Context(), in)
		_, errs["Info"] = m.Info()
		_, errs["Save"] = m.Save(t.Context(), filepath.Join(t.TempDir(), "copy"), "", 0)
		in.ByUser = true
		_, errs["ByUser"] = m.LocateEach(t.Context(), in, ignoreEstimate)
		for method, err := range errs {
			if !errors.Is(err, engine.ErrClosed) {
				t.Errorf("%s: got %v", method, err)
			}
		}
	})
}

func TestCloseDuringUse(t *testing.T) {
	forBothMethods(t, func(t *testing.T, f *fixture) {
		m, post := openedModel(t, f.path(t), engine.Options{Kernels: engine.OnDemand}), postOf(f.posts()[0])
		want := estimateOf(t, m, post)
		var users sync.WaitGroup
		for range 2 {
			users.Go(func() {
				got, err := m.Locate(post)
				for ; err == nil && reflect.DeepEqual(got, want); got, err = m.Locate(post) {
					runtime.Gosched()
				}
				if !errors.Is(err, engine.ErrClosed) {
					t.Errorf("Locate: got %+v, %v", got, err)
				}
			})
		}
		_, err := m.LocateEach(t.Context(), endlessInput(), func(*engine.Document, *engine.Estimate) error { return m.Close() })
		if users.Wait(); !errors.Is(err, engine.ErrClosed) {
			t.Errorf("LocateEach: got %v", err)
		}
	})
}

func TestAModelFileThatChangesWhileInUse(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut or replaced")
	}
	forBothMethods(t, func(t *testing.T, f *fixture) {
		whole, in := fileBytes(t, f.path(t)), postsInput(t, unseenPosts(50, 1))
		want, garbage := estimatesOf(t, openedModel(t, f.path(t), engine.Options{}), in), bytes.Repeat([]byte{0xfe}, len(whole))
		changes := map[string]func(path string) error{
			"emptied":      func(path string) error { return os.Truncate(path, 0) },
			"halved":       func(path string) error { return os.Truncate(path, int64(len(whole)/2)) },
			"rewritten":    func(path string) error { return os.WriteFile(path, garbage, 0o600) },
			"renamed over": func(path string) error { return os.Rename(scratchFile(t, garbage), path) },
			"removed":      os.Remove,
		}
		for name, change := range changes {
			for _, mode := range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
				path := scratchFile(t, whole)
				mustSucceed(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))) // file clocks are coarse
				m := openedModel(t, path, engine.Options{Kernels: mode})
				estimateOf(t, m, postOf(f.posts()[0]))
				mustSucceed(t, change(path))
				if name == "renamed over" || name == "removed" {
					if d := firstDifference(estimatesOf(t, m, in), want); d != "" {
						t.Errorf("%s, %s: %s", name, mode, d)
					}
					continue
				}
				_, locating := m.LocateEach(t.Context(), in, func(*engine.Document, *engine.Estimate) error { return errors.New("an answer came out") })
				_, saving := m.Save(t.Context(), filepath.Join(t.TempDir(), "copy"), engine.Precomputed, 2)
				for _, err := range []error{locating, saving, m.Verify(t.Context())} {
					if !errors.Is(err, engine.ErrChanged) {
						t.Errorf("%s, %s: got %v", name, mode, err)
					}
				}
			}
		}
	})
}
