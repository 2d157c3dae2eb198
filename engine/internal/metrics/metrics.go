// Package metrics measures estimates against the truth.
package metrics

import (
	"math"
	"sort"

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
	RightCountry         bool // of the point, even if that is only the prior's

	Levelled       bool
	Levels         [levelCount]Outcome
	Country, Truth string // the codes of the estimate's country and of the true one
}

// Measure compares an estimate, and the baseline's answer, with the truth.
func Measure(e *geo.Estimate, truth, baseline geo.Point) Result {
	guessed, actual, km := places.RegionAt(e.Point), places.RegionAt(truth), geo.Km(e.Point, truth)
	r := Result{
		ErrorKm: float32(km), BaselineKm: float32(geo.Km(baseline, truth)),
		Confidence: float32(e.Confidence), RadiusKm: float32(e.RadiusKm),
		Known: e.Words > 0, Rated: e.Rated, Levelled: e.Levelled, Country: guessed.Country(), Truth: actual.Country(),
	}
	r.RightCountry = r.Country == r.Truth
	if e.Placed {
		r.Levels = [...]Outcome{
			country: {float32(e.CountryConfidence), r.RightCountry, e.Country != ""},
			region:  {float32(e.RegionConfidence), guessed == actual, e.Region != ""},
			place:   {float32(e.PlaceConfidence), km <= geo.TownKm, e.Place != ""},
		}
	}
	return r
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
	*Uncertainty            // nil where the model gives no confidence

	Levels    []Level   `json:"levels"`    // country, region and place
	Countries []Country `json:"countries"` // those with the most documents first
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

// Tally gathers results, in 16 bytes each. The zero value is empty.
type Tally struct {
	records                      records
	known, rated, rightCountries int
	levelled                     bool
	levels                       [levelCount]levelTally
	countries                    countryTally
}

// Add counts one result.
func (t *Tally) Add(r *Result) {
	kept := record{r.ErrorKm, r.BaselineKm, unrated, r.ErrorKm <= r.RadiusKm}
	if r.Rated {
		kept.confidence = r.Confidence
	}
	t.records.add(kept)
	t.known, t.rated, t.rightCountries = t.known+oneIf(r.Known), t.rated+oneIf(r.Rated), t.rightCountries+oneIf(r.RightCountry)
	t.levelled = t.levelled || r.Levelled
	for level, outcome := range r.Levels {
		t.levels[level].add(outcome)
	}
	if t.countries == nil {
		t.countries = countryTally{}
	}
	t.countries.add(r)
}

// Len is how many results were added.
func (t *Tally) Len() int { return t.records.n }

// Report needs at least one result.
func (t *Tally) Report(nearKm float64) Report {
	n := t.Len()
	all := span{&t.records, 0, n}
	r := Report{
		Documents: n, Unplaced: n - t.known, Errors: all.errors(errorKm), Baseline: all.errors(func(r *record) float32 { return r.baselineKm }),
		CountryAccuracy: float64(t.rightCountries) / float64(n), Countries: t.countries.report(),
	}
	for level := range t.levels {
		r.Levels = append(r.Levels, t.levels[level].report(level, n, t.levelled))
	}
	if t.rated > 0 {
		r.Uncertainty = t.uncertainty(nearKm)
	}
	return r
}

// Summarize reports on at least one result.
func Summarize(results []Result, nearKm float64) Report {
	var t Tally
	for i := range results {
		t.Add(&results[i])
	}
	return t.Report(nearKm)
}

func (t *Tally) uncertainty(nearKm float64) *Uncertainty {
	sort.Sort(&t.records)
	u := &Uncertainty{NearKm: nearKm}
	cut := func(start, end int) Slice {
		part := span{&t.records, start, end}
		return Slice{
			Share: float64(end-start) / float64(t.rated), Errors: part.errors(errorKm),
			MinConfidence: float64(part.at(end - 1).confidence),
			Confidence:    part.mean(func(r *record) float64 { return float64(r.confidence) }),
			Near:          part.share(func(r *record) bool { return float64(r.errorKm) <= nearKm }),
			Coverage:      part.share(func(r *record) bool { return r.covered }),
		}
	}
	for i := range 10 {
		if start, end := t.rated*i/10, t.rated*(i+1)/10; start < end {
			tenth := cut(start, end)
			u.Tenths = append(u.Tenths, tenth)
			u.CalibrationError += float64(tenth.Share * math.Abs(tenth.Confidence-tenth.Near))
		}
	}
	for _, percent := range []int{10, 25, 50, 100} {
		u.Kept = append(u.Kept, cut(0, max(1, t.rated*percent/100)))
	}
	u.RadiusCoverage = u.Kept[len(u.Kept)-1].Coverage
	return u
}

func errorKm(r *record) float32 { return r.errorKm }
