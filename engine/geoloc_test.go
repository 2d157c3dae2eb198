package engine

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/geoloc"
)

// geolocSample has two documents in the cell numbered 6, and one in cell 3.
func geolocSample(t testing.TB, oldAndNew ...string) string {
	text, err := os.ReadFile("internal/geolocfile/testdata/counts.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(oldAndNew...).Replace(string(text))
}

func geolocPath(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "theirs")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOpenAnyAnswersAlikeBeforeAndAfterSaving(t *testing.T) {
	theirs, ours := geolocPath(t, geolocSample(t)), filepath.Join(t.TempDir(), "ours")
	for _, path := range []string{theirs, ours} {
		m, err := OpenAny(t.Context(), path, new(2.0), Options{})
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string]geo.Point{"Brezel": {Lat: 50, Lon: 10}, "#arvo,#ARVO": {Lat: -34, Lon: 151}, "unseen": {Lat: 50, Lon: 10}} {
			if e, err := m.Locate(Post{Text: text}); err != nil || e.Point != want {
				t.Errorf("%s: %q is at %v, %v; want %v", path, text, e.Point, err, want)
			}
		}
		// The prior times (f + β) / (N + β(|V| + 1)), in cell 3, cell 6 and the six empty ones.
		there, other, empty := 2*2.01/2.03, 3*0.01/3.03, 0.01/0.03
		classifier, err := geoloc.Open(t.Context(), path, geoloc.Options{Sigma: new(2.0)})
		if err != nil {
			t.Fatal(err)
		}
		_, cells, err := classifier.Matrix([]byte("#arvo"))
		if want := there / (there + other + 6*empty); err != nil || math.Abs(cells[3]-want) > 1e-4 {
			t.Errorf("%s: the posterior is %v, %v; want %g in cell 3", path, cells, err, want)
		}
		info, err := m.Save(t.Context(), map[string]string{theirs: ours, ours: ours + "2"}[path], Precomputed, 1)
		if err != nil || *info.Paper != (PaperParameters{Alpha: 1, Beta: 0.01, Threshold: 2}) || info.Words != 2 {
			t.Fatalf("%s: saved %+v, %v", path, info, err)
		}
		if err := errors.Join(m.Verify(t.Context()), m.Close(), classifier.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestOpenAnyAsksForSigmaWhereMassesDoNotTellIt(t *testing.T) {
	path := geolocPath(t, geolocSample(t, "2 1 3\n3 0 2\n", "2 1 700\n3 0 900\n"))
	if _, err := OpenAny(t.Context(), path, nil, Options{}); !errors.Is(err, ErrSigmaUnknown) {
		t.Errorf("without sigma: %v", err)
	}
	if _, err := OpenAny(t.Context(), path, new(-1.0), Options{}); !errors.Is(err, ErrOption) {
		t.Errorf("with a wrong sigma: %v", err)
	}
	m, err := OpenAny(t.Context(), path, new(30.0), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if info, err := m.Info(); errors.Join(err, m.Close()) != nil || info.Paper.Sigma != 30 {
		t.Errorf("with sigma 30: %+v, %v", info.Paper, err)
	}
}

func TestOpenAnyRefusesUselessModels(t *testing.T) {
	for want, text := range map[string]string{
		"same prior":          geolocSample(t, "0.272727", "0.0909091", "0.181818", "0.0909091"),
		"prior is incomplete": geolocSample(t, "0 0 0.0909091\n", ""),
		"no words":            geolocSample(t, "Brezel", "\r", "#arvo", "\r"),
	} {
		if _, err := OpenAny(t.Context(), geolocPath(t, text), nil, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOpenSendsGeolocModelsToConvert(t *testing.T) {
	_, err := Open(geolocPath(t, geolocSample(t)), Options{})
	if !errors.Is(err, ErrNotModel) || !strings.Contains(err.Error(), "geokde convert") {
		t.Errorf("got %v", err)
	}
}

func FuzzOpenGeoloc(f *testing.F) {
	f.Add(geolocSample(f), 0.0)
	f.Add(geolocSample(f, "2 1 3\n3 0 2\n", ""), 30.0)
	f.Fuzz(func(t *testing.T, text string, sigma float64) {
		m, err := OpenAny(t.Context(), geolocPath(t, text), &sigma, Options{CacheMB: 1})
		if err != nil {
			return
		}
		e, err := m.Locate(Post{Text: "Brezel #arvo"})
		if err = errors.Join(err, m.Verify(t.Context()), m.Close()); err != nil || !e.Valid() {
			t.Errorf("an imported model answers %v, %v", e.Point, err)
		}
	})
}
