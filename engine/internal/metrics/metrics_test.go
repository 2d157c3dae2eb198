package metrics

import (
	"math"
	"testing"

	"geokde/engine/geo"
)

func TestSummarizeErrors(t *testing.T) {
	r := Summarize([]Result{
		{ErrorKm: 1000, BaselineKm: 4, Known: true}, {ErrorKm: 161, BaselineKm: 4, Known: true, RightCountry: true},
		{ErrorKm: 0, BaselineKm: 4, Known: true}, {ErrorKm: 163, BaselineKm: 400},
	}, HitKm)
	want := Report{Documents: 4, Unplaced: 1, Errors: Errors{331, 162, 0.5}, CountryAccuracy: 0.25, Baseline: Errors{103, 4, 0.75}}
	if r != want {
		t.Errorf("got %+v, want %+v", r, want)
	}
}

func TestSummarizeUncertainty(t *testing.T) {
	// The surer half claims 0.75 and is always near. The rest claims 0.125, and is neither near nor within its radius.
	results := []Result{{ErrorKm: 9000}}
	for range 20 {
		results = append(results,
			Result{ErrorKm: 100, Confidence: 0.125, RadiusKm: 99, Known: true, Rated: true},
			Result{ErrorKm: 50, Confidence: 0.75, RadiusKm: 50, Known: true, Rated: true})
	}
	u := Summarize(results, 50).Uncertainty
	if math.Abs(u.CalibrationError-(0.25+0.125)/2) > 1e-9 || u.RadiusCoverage != 0.5 || len(u.Tenths) != 10 {
		t.Errorf("got %+v", u)
	}
	for i, want := range [][3]float64{{0.1, 0.75, 50}, {0.25, 0.75, 50}, {0.5, 0.75, 50}, {1, 0.125, 75}} {
		if got := [3]float64{u.Kept[i].Share, u.Kept[i].MinConfidence, u.Kept[i].MeanKm}; got != want {
			t.Errorf("share, least confidence and mean error: got %v, want %v", got, want)
		}
	}
}

func TestSummarizeOneResult(t *testing.T) {
	r := Summarize([]Result{{ErrorKm: 5, Confidence: 0.5, RadiusKm: 9, Known: true, Rated: true}}, HitKm)
	if r.MedianKm != 5 || r.CalibrationError != 0.5 || r.RadiusCoverage != 1 {
		t.Errorf("got %+v, %+v", r, r.Uncertainty)
	}
}

func TestMeasureComparesCountries(t *testing.T) {
	lyon, paris, turin := geo.Point{Lat: 45.76, Lon: 4.84}, geo.Point{Lat: 48.86, Lon: 2.35}, geo.Point{Lat: 45.07, Lon: 7.69}
	e := &geo.Estimate{Spot: geo.Spot{Point: lyon}, Words: 1}
	if far, near := Measure(e, paris, paris), Measure(e, turin, paris); !far.RightCountry || near.RightCountry || far.BaselineKm != 0 || near.ErrorKm >= far.ErrorKm {
		t.Errorf("Paris: %+v; Turin: %+v", far, near)
	}
}
