package engine_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/geo"
)

// realDataPath is a path within the folder of real corpora. Without that folder, the test is skipped.
func realDataPath(t *testing.T, path string) string {
	t.Helper()
	if os.Getenv("GEOKDE_DATA") == "" || testing.Short() {
		t.Skip("needs the real corpora: set GEOKDE_DATA, and leave out -short")
	}
	return filepath.Join(os.Getenv("GEOKDE_DATA"), path)
}

func realCorpus(t *testing.T, name string) engine.Input {
	t.Helper()
	return engine.Input{Paths: []string{realDataPath(t, "corpora/"+name+".tsv.gz")}}
}

func TestPaperModelsAgreeWithThePapersProgram(t *testing.T) {
	for _, c := range []struct {
		file        string
		grid, sigma float64
		threshold   int
	}{
		{"geotext-nb-kde", 1, 3, 5}, {"geotext-kl-kde", 1, 3, 5}, {"geotext-nb", 5, 0, 5}, {"geotext-kl", 5, 0, 5},
		{"stream-nb-kde", 1, 3, 2}, {"stream-kl-kde", 2, 3, 2},
	} {
		t.Run(c.file, func(t *testing.T) {
			name := strings.Split(c.file, "-")
			path := trainedPath(t, realCorpus(t, name[0]+"-train"), engine.TrainOptions{
				Grid: c.grid, Kernels: engine.OnDemand, Paper: &engine.PaperParameters{Sigma: c.sigma, Alpha: 1, Beta: 0.01, Threshold: c.threshold},
			})
			m := openedModel(t, path, engine.Options{Classifier: engine.Classifier(name[1]), Point: engine.Midpoint})
			got, known, same := estimatesOf(t, m, realCorpus(t, name[0]+"-test")), 0, 0
			for i, line := range strings.Fields(string(fileBytes(t, realDataPath(t, "geoloc/expected/"+c.file+".txt")))) {
				var want geo.Point
				_, err := fmt.Sscanf(line, "%g,%g", &want.Lat, &want.Lon)
				if mustSucceed(t, err); got[i].Placed {
					if known++; got[i].Point == want {
						same++
					}
				}
			}
			if t.Logf("the same cell for %d of %d documents", same, known); known < 900 || same*100 < known*99 {
				t.Error("want 99%")
			}
		})
	}
}

func checkCalibrated(t *testing.T, r engine.Report, mostError float64) {
	t.Helper()
	t.Logf("mean %.0f km, median %.1f km, calibration error %.3f, radius coverage %.3f; the surest tenth: median %.0f km, coverage %.3f",
		r.MeanKm, r.MedianKm, r.CalibrationError, r.RadiusCoverage, r.Tenths[0].MedianKm, r.Tenths[0].Coverage)
	if r.CalibrationError > mostError {
		t.Errorf("want a calibration error of at most %g", mostError)
	}
}

// These are the project's goals. The test files serve only to report: choose settings on the development files.
func TestAdaptiveModelsReachTheirGoals(t *testing.T) {
	for _, c := range []struct {
		corpus                     string
		textOnly                   bool
		meanKm, medianKm, surestKm float64
	}{
		{"world", false, 2950, 1100, 70},
		{"stream", true, 2950, 1150, math.Inf(1)},
		{"stream", false, 1450, 110, math.Inf(1)},
		{"geotext", false, 800, 330, math.Inf(1)},
		{"bcms", false, 107, 62, math.Inf(1)},
	} {
		t.Run(fmt.Sprintf("%s, text only %v", c.corpus, c.textOnly), func(t *testing.T) {
			path := trainedPath(t, realCorpus(t, c.corpus+"-train"), engine.TrainOptions{TextOnly: c.textOnly, Kernels: engine.OnDemand})
			r := reportOf(t, openedModel(t, path, engine.Options{}), realCorpus(t, c.corpus+"-test"))
			if checkCalibrated(t, r, 0.04); r.MeanKm > c.meanKm || r.MedianKm > c.medianKm || r.Tenths[0].MedianKm > c.surestKm {
				t.Errorf("want at most %g and %g km, and %g in the surest tenth", c.meanKm, c.medianKm, c.surestKm)
			}
			if r.RadiusCoverage < 0.87 || r.RadiusCoverage > 0.93 || r.Tenths[0].Coverage < 0.85 {
				t.Error("want a radius coverage from 0.87 to 0.93, and at least 0.85 in the surest tenth")
			}
		})
	}
}
