package bench

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/bench/workload"
	"geokde/engine"
	"geokde/engine/corpus"
)

const childArgument = "serve-trial"

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		if err := ServeTrial(context.Background(), os.Stdin, os.Stdout); err != nil {
			log.Fatal(err)
		}
		return
	}
	os.Exit(m.Run())
}

func piped(t *testing.T, posts int, seed uint64) engine.Input {
	var tsv bytes.Buffer
	if err := workload.Write(&tsv, "tsv", workload.Synthetic(posts, 10, seed)); err != nil {
		t.Fatal(err)
	}
	return engine.Input{Options: corpus.Options{Stdin: &tsv}}
}

// newSetup trains a model, and checks at the end that the temporary folder is left empty.
func newSetup(t *testing.T, kernels engine.Kernels) (Setup, engine.Info) {
	path, temporary := filepath.Join(t.TempDir(), "model.geokde"), t.TempDir()
	trained, err := engine.Train(t.Context(), piped(t, 300, 1), path, engine.TrainOptions{Paper: new(engine.DefaultPaperParameters()), Grid: 5, Kernels: kernels})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	t.Cleanup(func() {
		if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, error %v", left, err)
		}
	})
	return Setup{Model: path, Input: piped(t, 120, 2), Child: []string{os.Args[0], childArgument}, Step: func(string) {}}, trained.Info
}

func TestCompareMakesTheMissingForm(t *testing.T) {
	var sizes [][2]int64
	for i, kernels := range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
		setup, info := newSetup(t, kernels)
		c, err := Compare(t.Context(), setup)
		if err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, [2]int64{c.Precomputed.ModelBytes, c.OnDemand.ModelBytes})
		if c.Summary.Documents != 120 || c.Agreement != 1 || sizes[i][i] != info.Bytes {
			t.Errorf("from a %s model of %d bytes: %+v", kernels, info.Bytes, c)
		}
	}
	if sizes[0] != sizes[1] || sizes[0][0] <= sizes[0][1] {
		t.Errorf("precomputed and on-demand sizes, from each form: %v", sizes)
	}
}

func TestCompareCleansUpWhenInterrupted(t *testing.T) {
	for _, moment := range []string{"Reading", "Making the on-demand", "Timing precomputed", "Timing on-demand"} {
		setup, _ := newSetup(t, engine.Precomputed)
		ctx, cancel := context.WithCancel(t.Context())
		setup.Step = func(step string) {
			if strings.HasPrefix(step, moment) {
				cancel()
			}
		}
		if _, err := Compare(ctx, setup); !errors.Is(err, context.Canceled) {
			t.Errorf("interrupted at %q: %v", moment, err)
		}
		cancel()
	}
}

func TestCompareDoesNotWaitForASilentPipe(t *testing.T) {
	setup, _ := newSetup(t, engine.OnDemand)
	pipe, silent := io.Pipe()
	defer pipe.CloseWithError(io.EOF)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = silent.Write([]byte("text\n"))
		cancel()
	}()
	setup.Input.Stdin = pipe
	if _, err := Compare(ctx, setup); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestCompareRefusesEmptyInput(t *testing.T) {
	setup, _ := newSetup(t, engine.OnDemand)
	setup.Input = piped(t, 0, 1)
	if _, err := Compare(t.Context(), setup); err == nil || !strings.Contains(err.Error(), "no documents") {
		t.Error(err)
	}
}

func TestEachDifferenceIsADisagreement(t *testing.T) {
	write := func(estimates ...engine.Estimate) string {
		var fingerprints []byte
		for i := range estimates {
			fingerprints = appendFingerprint(fingerprints, &estimates[i])
		}
		path := filepath.Join(t.TempDir(), "answers")
		if err := os.WriteFile(path, fingerprints, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	same, other := make([]engine.Estimate, 8), make([]engine.Estimate, 8)
	other[0].Lat, other[1].Lon, other[2].Confidence, other[3].RadiusKm, other[4].Words = 1e-9, 1, 0.5, 10, 1
	if n, err := disagreements(write(same...), write(other...), 8); err != nil || n != 5 {
		t.Errorf("%d disagreements, error %v; want 5", n, err)
	}
	if _, err := disagreements(write(same...), write(same[1:]...), 8); err == nil {
		t.Error("answers of unequal number were compared")
	}
}
