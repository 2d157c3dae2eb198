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

// checkBlames wants the field among those that the error names, and no flag: only the command has those.
func checkBlames(t *testing.T, err error, field string, options any) {
	t.Helper()
	blame, ok := errors.AsType[*engine.OptionError](err)
	if !ok || !errors.Is(err, engine.ErrOption) || strings.Contains(err.Error(), "--") {
		t.Fatalf("%+v: got %v, want an OptionError", options, err)
	}
	marked := blame.Message(func(field string) string { return "<" + field + ">" })
	if _, first, _ := strings.Cut(marked, "<"); !strings.Contains(marked, "<"+field+">") || !strings.HasPrefix(first, blame.Field+">") {
		t.Errorf("%+v: got %q of the field %q, want %s", options, marked, blame.Field, field)
	}
}

func TestWrongLocatingOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		model *fixture
		field string
		engine.Options
	}{
		{smallPaper, "CacheMB", engine.Options{CacheMB: -1}},
		{smallPaper, "Kernels", engine.Options{Kernels: "stored"}},
		{smallPaper, "Classifier", engine.Options{Classifier: "svm"}},
		{smallPaper, "Point", engine.Options{Point: "corner"}},
		{smallPaper, "Beta", engine.Options{Beta: math.NaN()}},
		{smallPaper, "Top", engine.Options{Top: 2}},
		{smallPaper, "MinConfidence", engine.Options{MinConfidence: 0.5}},
		{smallAdaptive, "Top", engine.Options{Top: 1e6}},
		{smallAdaptive, "MinConfidence", engine.Options{MinConfidence: math.NaN()}},
		{smallAdaptive, "NameAbove", engine.Options{NameAbove: new(1.5)}},
		{smallAdaptive, "Classifier", engine.Options{Classifier: engine.KullbackLeibler}},
	} {
		_, err := engine.Open(c.model.path(t), c.Options)
		checkBlames(t, err, c.field, c.Options)
	}
}

func TestWrongTrainingOptionsAreNamed(t *testing.T) {
	paper := func(sigma, alpha, beta float64, threshold int) engine.TrainOptions {
		return engine.TrainOptions{Paper: &engine.PaperParameters{Sigma: sigma, Alpha: alpha, Beta: beta, Threshold: threshold}}
	}
	in, path := postsInput(t, unseenPosts(3, 1)), filepath.Join(t.TempDir(), "model")
	for field, wrong := range map[string][]engine.TrainOptions{
		"Grid":      {{Grid: 0.0001}, {Grid: 7}, {Grid: -1}, {Grid: math.NaN()}, {Grid: math.Inf(1)}, {Grid: 0.05, Paper: paper(1, 1, 1, 1).Paper}},
		"Sigma":     {paper(-1, 1, 1, 1), paper(math.NaN(), 1, 1, 1), paper(1000, 1, 1, 1)},
		"Alpha":     {paper(1, -1, 1, 1), paper(1, math.Inf(1), 1, 1)},
		"Beta":      {paper(1, 1, 0, 1), paper(1, 1, math.NaN(), 1)},
		"Threshold": {paper(1, 1, 1, 0), {Threshold: -1}},
		"NearKm":    {{NearKm: -5}, {NearKm: math.NaN()}},
		"Kernels":   {{Kernels: "both"}},
	} {
		for _, o := range wrong {
			_, err := engine.Train(t.Context(), in, path, o)
			checkBlames(t, err, field, o)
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
