// Package bench compares the two kernel modes on a user's own model and input.
// Below it, workload makes large inputs, and harness times geokde beside its peers.
package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"geokde/engine"
	"geokde/engine/corpus"
)

// Setup says what to compare.
type Setup struct {
	Model   string         // empty for the starter
	Options engine.Options // Kernels and Within have no effect
	Input   engine.Input   // nor has ByUser
	// Child is a command line that calls ServeTrial. Each mode runs in a process of its own, to tell their memory apart.
	Child []string
	Step  func(string) // told what is about to be done
}

// Comparison is both modes' figures.
type Comparison struct {
	Precomputed   Figures        `json:"precomputed"`
	OnDemand      Figures        `json:"on_demand"`
	Agreement     float64        `json:"agreement"` // the share of documents whose estimates are equal in every bit
	Disagreements int64          `json:"disagreements"`
	Summary       engine.Summary `json:"input"`
}

// Compare runs both modes. The form of the model that is missing, and a copy of any input
// that can be read only once, go in a temporary folder, which is removed however it returns.
func Compare(ctx context.Context, s Setup) (c Comparison, err error) {
	s.Options.Kernels, s.Options.Within, s.Input.ByUser = "", nil, false
	model, err := s.open()
	if err != nil {
		return c, err
	}
	folder, err := os.MkdirTemp("", "geokde-bench-")
	if err != nil {
		return c, errors.Join(needsRoom(err), model.Close())
	}
	defer os.RemoveAll(folder)
	trials, err := s.prepare(ctx, model, folder, &c.Summary)
	if err = errors.Join(err, model.Close()); err != nil { // mapped pages would stay in the page cache
		return c, err
	}
	for i, figures := range []*Figures{&c.Precomputed, &c.OnDemand} {
		s.Step(fmt.Sprintf("Timing %s kernels", trials[i].Options.Kernels))
		if *figures, err = trials[i].runIn(ctx, s.Child); err != nil {
			return c, err
		}
	}
	c.Disagreements, err = disagreements(trials[0].Fingerprints, trials[1].Fingerprints, c.Summary.Documents)
	c.Agreement = 1 - float64(c.Disagreements)/float64(c.Summary.Documents)
	return c, err
}

func (s *Setup) open() (*engine.Model, error) {
	if s.Model == "" {
		return engine.Starter(s.Options)
	}
	return engine.Open(s.Model, s.Options)
}

func needsRoom(err error) error {
	return fmt.Errorf("%w; bench needs room in the temporary folder, which TMPDIR (TMP on Windows) sets", err)
}

// prepare reads the input once, so that its faults show early and both modes find it cached, and makes each mode's model.
func (s *Setup) prepare(ctx context.Context, model *engine.Model, folder string, summary *engine.Summary) ([]trial, error) {
	s.Step("Reading the input")
	files, err := corpus.Expand(s.Input.Paths)
	if err == nil {
		s.Input.Paths, err = spool(ctx, files, s.Input.Stdin, folder)
	}
	if err != nil {
		return nil, err
	}
	if *summary, err = model.LocateEach(ctx, s.Input, func(*engine.Document, *engine.Estimate) error { return nil }); err != nil {
		return nil, err
	}
	if summary.Documents == 0 {
		return nil, errors.New("the input holds no documents: give a sample of the posts that you want to locate")
	}
	var trials []trial
	for _, kernels := range []engine.Kernels{engine.Precomputed, engine.OnDemand} {
		path, err := s.modelFile(ctx, model, kernels, folder)
		if err != nil {
			return nil, err
		}
		trials = append(trials, newTrial(s, path, kernels, filepath.Join(folder, string(kernels)+".answers")))
	}
	return trials, nil
}

// modelFile returns a file that holds the model in the given form.
func (s *Setup) modelFile(ctx context.Context, model *engine.Model, kernels engine.Kernels, folder string) (string, error) {
	info, err := model.Info()
	if err != nil || s.Model != "" && info.Kernels == kernels {
		return s.Model, err
	}
	s.Step(fmt.Sprintf("Making the %s form of the model", kernels))
	path, asked := filepath.Join(folder, string(kernels)+".geokde"), kernels
	if kernels == engine.Precomputed {
		asked = "" // keeps the limit on size, so that a fine grid cannot fill the disk unasked
	}
	switch info, err = model.Save(ctx, path, asked, s.Input.Workers); {
	case errors.As(err, new(*os.PathError)):
		return "", needsRoom(err)
	case err == nil && info.Kernels != kernels:
		return "", fmt.Errorf("the precomputed form would take more than %d GiB: if there is room, make it with "+
			"geokde convert --kernels precomputed, and give that model to bench", engine.PrecomputeLimit>>30)
	}
	return path, err
}

// disagreements counts the places where two files, each of so many fingerprints, differ.
func disagreements(pathA, pathB string, documents int64) (differ int64, err error) {
	var readers [2]*bufio.Reader
	for i, path := range []string{pathA, pathB} {
		file, err := os.Open(path)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		readers[i] = bufio.NewReader(file)
	}
	var a, b fingerprint
	for read := int64(0); ; read++ {
		_, errA := io.ReadFull(readers[0], a[:])
		_, errB := io.ReadFull(readers[1], b[:])
		switch endA, endB := errors.Is(errA, io.EOF), errors.Is(errB, io.EOF); {
		case endA && endB && read == documents:
			return differ, nil
		case endA || endB:
			return 0, errors.New("the input changed while it was being timed: give files that nothing is writing to")
		case errA != nil || errB != nil:
			return 0, errors.Join(errA, errB)
		case a != b:
			differ++
		}
	}
}
