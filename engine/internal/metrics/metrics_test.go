package metrics

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"geokde/engine/geo"
)

func TestSummarizeErrors(t *testing.T) {
	r := Summarize([]Result{
		{ErrorKm: 1000, BaselineKm: 4, Known: true}, {ErrorKm: 161, BaselineKm: 4, Known: true, RightCountry: true},
		{ErrorKm: 0, BaselineKm: 4, Known: true}, {ErrorKm: 163, BaselineKm: 400},
	}, HitKm)
	want := Report{Documents: 4, Unplaced: 1, Errors: Errors{331, 162, 0.5}, CountryAccuracy: 0.25, Baseline: Errors{103, 4, 0.75}}
	if r.Levels, r.Countries = nil, nil; !reflect.DeepEqual(r, want) {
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

func TestLevelsAndCountries(t *testing.T) {
	lyon, grenoble := geo.Point{Lat: 45.76, Lon: 4.84}, geo.Point{Lat: 45.19, Lon: 5.72}
	paris, turin := geo.Point{Lat: 48.86, Lon: 2.35}, geo.Point{Lat: 45.07, Lon: 7.69}
	sure := geo.Estimate{
		Spot: geo.Spot{Point: lyon, Country: "FR", Region: "Rhône-Alpes", Place: "Lyon"}, Placed: true, Levelled: true, Words: 1,
		Levels: geo.Levels{CountryConfidence: 1, RegionConfidence: 0.8, PlaceConfidence: 0.6},
	}
	unsure := sure
	unsure.Region, unsure.Place, unsure.Levels = "", "", geo.Levels{CountryConfidence: 0.5, RegionConfidence: 0.1, PlaceConfidence: 0.1}
	var tally Tally
	for range 10 {
		for _, r := range []Result{
			Measure(&sure, lyon, lyon), Measure(&sure, grenoble, lyon), Measure(&unsure, paris, lyon), Measure(&unsure, turin, lyon),
			Measure(&geo.Estimate{Spot: geo.Spot{Point: lyon}}, lyon, lyon), // no estimate is never right
		} {
			tally.Add(&r)
		}
	}
	r := tally.Report(HitKm)
	for i, want := range [][5]float64{{0.6, 0.8, 0.75, 0.4, 0}, {0.4, 0.4, 1, 0.4, 0.12}, {0.2, 0.4, 0.5, 0, 0.08}} {
		l := r.Levels[i]
		for j, got := range [...]float64{l.Right, l.Named, *l.Precision, *l.Kept, *l.CalibrationError} {
			if math.Abs(got-want[j]) > 1e-9 {
				t.Errorf("%s: of right, named, precision, kept and calibration error, number %d is %v, want %v", l.Level, j+1, got, want[j])
			}
		}
	}
	want := []Country{{"FR", "France", 40, 40, 30, new(0.75), new(0.75)}, {"IT", "Italy", 10, 0, 0, nil, new(0.0)}}
	if !reflect.DeepEqual(r.Countries, want) {
		t.Errorf("got %+v", r.Countries)
	}
}

func TestMedianMatchesSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{2, 3, blockSize, 2*blockSize + 1} {
		results, sorted := make([]Result, n), make([]float64, n)
		for i := range results {
			results[i].ErrorKm = float32(random.IntN(3)) * float32(random.ExpFloat64()*500)
			sorted[i] = float64(results[i].ErrorKm)
		}
		slices.Sort(sorted)
		if got, want := Summarize(results, HitKm).MedianKm, (sorted[(n-1)/2]+sorted[n/2])/2; got != want {
			t.Errorf("of %d: got %v, want %v", n, got, want)
		}
	}
}
