// Package metrics measures estimates against the truth.
package metrics

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// HitKm is 100 miles, the literature's measure of a hit.
const HitKm = 161

// Result is how one document fared.
type Result struct {
	ErrorKm, BaselineKm  float32
	Confidence, RadiusKm float32
	Known                bool // whether the model knew a word of it
	Rated                bool
	RightCountry         bool
}

// Measure compares an estimate, and the baseline's answer, with the truth.
func Measure(e *geo.Estimate, truth, baseline geo.Point) Result {
	country := e.Country
	if country == "" {
		country = places.Country(e.Point)
	}
	return Result{
		ErrorKm: float32(geo.Km(e.Point, truth)), BaselineKm: float32(geo.Km(baseline, truth)),
		Confidence: float32(e.Confidence), RadiusKm: float32(e.RadiusKm),
		Known: e.Words > 0, Rated: e.Rated, RightCountry: country == places.Country(truth),
	}
}

// Errors summarizes distances from the truth.
type Errors struct {
	MeanKm    float64 `json:"mean_km"`
	MedianKm  float64 `json:"median_km"`
	Within161 float64 `json:"acc161"` // the share within 161 km
}

// Report is a model's accuracy. A document with no known word is scored at the prior's best cell.
type Report struct {
	Documents int `json:"documents"`
	Unplaced  int `json:"unplaced"` // documents with no known word
	Errors
	CountryAccuracy float64 `json:"country_accuracy"`
	Baseline        Errors  `json:"baseline"` // of always answering with the cell that has the most training documents
	*Uncertainty            // nil for paper models
}

// Uncertainty is how far confidence and radius can be trusted, over the documents that have them.
type Uncertainty struct {
	NearKm float64 `json:"near_km"`
	// CalibrationError is the mean gap between confidence and the share within NearKm, over Tenths.
	CalibrationError float64 `json:"calibration_error"`
	RadiusCoverage   float64 `json:"radius_coverage"`
	Tenths           []Slice `json:"tenths"` // surest first
	Kept             []Slice `json:"kept"`   // the surest 10%, 25%, 50%, and all
}

// Slice is a part of the documents, ranked by confidence.
type Slice struct {
	Share         float64 `json:"share"`
	MinConfidence float64 `json:"min_confidence"`
	Confidence    float64 `json:"mean_confidence"`
	Near          float64 `json:"near"` // the share within NearKm
	Coverage      float64 `json:"radius_coverage"`
	Errors
}

// Summarize reports on at least one result, and reorders them.
func Summarize(results []Result, nearKm float64) Report {
	r := Report{
		Documents: len(results), Errors: errorsOf(results, errorKm),
		Baseline:        errorsOf(results, func(r *Result) float32 { return r.BaselineKm }),
		CountryAccuracy: share(results, func(r *Result) bool { return r.RightCountry }),
	}
	for i := range results {
		if !results[i].Known {
			r.Unplaced++
		}
	}
	if rated := slices.DeleteFunc(results, func(r Result) bool { return !r.Rated }); len(rated) > 0 {
		r.Uncertainty = uncertaintyOf(rated, nearKm)
	}
	return r
}

func uncertaintyOf(rated []Result, nearKm float64) *Uncertainty {
	slices.SortStableFunc(rated, func(a, b Result) int { return cmp.Compare(b.Confidence, a.Confidence) })
	u := &Uncertainty{NearKm: nearKm}
	cut := func(part []Result) Slice {
		s := Slice{
			Share: float64(len(part)) / float64(len(rated)), MinConfidence: float64(part[len(part)-1].Confidence), Errors: errorsOf(part, errorKm),
			Near:     share(part, func(r *Result) bool { return float64(r.ErrorKm) <= nearKm }),
			Coverage: share(part, func(r *Result) bool { return r.ErrorKm <= r.RadiusKm }),
		}
		for i := range part {
			s.Confidence += float64(part[i].Confidence) / float64(len(part))
		}
		return s
	}
	for i := range 10 {
		if part := rated[len(rated)*i/10 : len(rated)*(i+1)/10]; len(part) > 0 {
			tenth := cut(part)
			u.Tenths = append(u.Tenths, tenth)
			u.CalibrationError += float64(tenth.Share * math.Abs(tenth.Confidence-tenth.Near))
		}
	}
	for _, percent := range []int{10, 25, 50, 100} {
		u.Kept = append(u.Kept, cut(rated[:max(1, len(rated)*percent/100)]))
	}
	u.RadiusCoverage = u.Kept[len(u.Kept)-1].Coverage
	return u
}

func errorKm(r *Result) float32 { return r.ErrorKm }

func errorsOf(results []Result, km func(*Result) float32) Errors {
	sorted, sum := make([]float32, len(results)), 0.0
	for i := range results {
		sorted[i] = km(&results[i])
		sum += float64(sorted[i])
	}
	slices.Sort(sorted)
	n := len(sorted)
	return Errors{
		MeanKm: sum / float64(n), MedianKm: (float64(sorted[(n-1)/2]) + float64(sorted[n/2])) / 2,
		Within161: share(results, func(r *Result) bool { return km(r) <= HitKm }),
	}
}

func share(results []Result, holds func(*Result) bool) float64 {
	n := 0
	for i := range results {
		if holds(&results[i]) {
			n++
		}
	}
	return float64(n) / float64(len(results))
}
