package engine_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine"
)

func checkBlames(t *testing.T, err error, flag string, options any) {
	t.Helper()
	if !errors.Is(err, engine.ErrOption) || !strings.Contains(err.Error(), flag) {
		t.Errorf("%+v: got %v, want an ErrOption that mentions %q", options, err, flag)
	}
}

func TestWrongLocatingOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		model *fixture
		flag  string
		engine.Options
	}{
		{smallPaper, "--cache-mb", engine.Options{CacheMB: -1}},
		{smallPaper, "--kernels", engine.Options{Kernels: "stored"}},
		{smallPaper, "--classifier", engine.Options{Classifier: "svm"}},
		{smallPaper, "--point", engine.Options{Point: "corner"}},
		{smallPaper, "--beta", engine.Options{Beta: math.NaN()}},
		{smallPaper, "--top", engine.Options{Top: 2}},
		{smallPaper, "--min-confidence", engine.Options{MinConfidence: 0.5}},
		{smallAdaptive, "--top", engine.Options{Top: 1e6}},
		{smallAdaptive, "--min-confidence", engine.Options{MinConfidence: math.NaN()}},
		{smallAdaptive, "--classifier", engine.Options{Classifier: engine.KullbackLeibler}},
	} {
		_, err := engine.Open(c.model.path(t), c.Options)
		checkBlames(t, err, c.flag, c.Options)
	}
}

func TestWrongTrainingOptionsAreNamed(t *testing.T) {
	paper := func(sigma, alpha, beta float64, threshold int) engine.TrainOptions {
		return engine.TrainOptions{Paper: &engine.PaperParameters{Sigma: sigma, Alpha: alpha, Beta: beta, Threshold: threshold}}
	}
	in, path := postsInput(t, unseenPosts(3, 1)), filepath.Join(t.TempDir(), "model")
	for flag, wrong := range map[string][]engine.TrainOptions{
		"cell":        {{Grid: 0.0001}, {Grid: 7}, {Grid: -1}, {Grid: math.NaN()}, {Grid: math.Inf(1)}, {Grid: 0.05, Paper: paper(1, 1, 1, 1).Paper}},
		"--sigma":     {paper(-1, 1, 1, 1), paper(math.NaN(), 1, 1, 1), paper(1000, 1, 1, 1)},
		"--alpha":     {paper(1, -1, 1, 1), paper(1, math.Inf(1), 1, 1)},
		"--beta":      {paper(1, 1, 0, 1), paper(1, 1, math.NaN(), 1)},
		"--threshold": {paper(1, 1, 1, 0), {Threshold: -1}},
		"--near-km":   {{NearKm: -5}, {NearKm: math.NaN()}},
		"--kernels":   {{Kernels: "both"}},
	} {
		for _, o := range wrong {
			_, err := engine.Train(t.Context(), in, path, o)
			checkBlames(t, err, flag, o)
		}
	}
}

func TestTrainingOnUnusableInputKeepsTheEarlierModel(t *testing.T) {
	for table, mention := range map[string]string{
		"lat\tlon\ttext\n":                     "no documents",
		"lat\tlon\ttext\n91\t0\thello\n":       "lat",
		"lat\tlon\ttext\nNaN\tInf\thello\n":    "lat",
		"lat\tlon\ttext\n10\t10\t... !!! ??\n": "no word",
		"id\ttext\n1\thello\n":                 "--lat-field",
	} {
		for _, o := range []engine.TrainOptions{{}, smallPaper.options} {
			input, path := filepath.Join(t.TempDir(), "posts.tsv"), scratchFile(t, []byte("earlier"))
			mustSucceed(t, os.WriteFile(input, []byte(table), 0o600))
			_, err := engine.Train(t.Context(), engine.Input{Paths: []string{input}}, path, o)
			if err == nil || !strings.Contains(err.Error(), mention) || string(fileBytes(t, path)) != "earlier" {
				t.Errorf("%q: got %v, want a mention of %q", table, err, mention)
			}
		}
	}
}
