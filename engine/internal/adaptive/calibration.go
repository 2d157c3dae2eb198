package adaptive

import (
	"math"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/kernels"
)

// Coverage is how often the truth lies within the radius.
const Coverage = 0.9

// Calibration maps the raw posterior, which is too sure or not sure enough, to
// what held-out authors bore out. It has one rule for each kind of query.
type Calibration []Rule

// The kinds of query that are calibrated apart.
const (
	WithLocation = 1 << iota
	Pooled
	Kinds
)

func kindOf(c *density.FieldCounts) int {
	return int(WithLocation*kernels.One(c.HasLocation()) + Pooled*kernels.One(c.Posts > 1))
}

// Rule is linear functions of the features: four log-odds, and the logarithm of the radius.
type Rule struct {
	Knots      [4]float64 `json:"knots"` // where the functions may bend, in raw log-odds
	Confidence Features   `json:"confidence"`
	Country    Features   `json:"country"`
	Region     Features   `json:"region"`
	Place      Features   `json:"place"`
	Radius     Features   `json:"radius"`
}

// The outputs of a rule.
const (
	OfConfidence = iota
	OfCountry
	OfRegion
	OfPlace
	OfRadius
	outputs
)

// Outputs has a number for each.
type Outputs = [outputs]float64

// Functions lists the rule's coefficients, in the order of the outputs.
func (r *Rule) Functions() [outputs]*Features {
	return [...]*Features{&r.Confidence, &r.Country, &r.Region, &r.Place, &r.Radius}
}

// Bend completes the features with the rule's hinges.
func (r *Rule) Bend(f *Features) {
	for i, knot := range r.Knots {
		f[firstNearHinge+i] = max(0, f[NearOdds]-knot)
	}
}

// Apply bends the features, and evaluates the functions.
func (r *Rule) Apply(f *Features) Outputs {
	r.Bend(f)
	var near, country, region, place, radius float64
	for i, x := range f { // all at once, since each sum is a chain of waits
		near, country, region = near+float64(r.Confidence[i]*x), country+float64(r.Country[i]*x), region+float64(r.Region[i]*x)
		place, radius = place+float64(r.Place[i]*x), radius+float64(r.Radius[i]*x)
	}
	return Outputs{near, country, region, place, radius}
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(odds float64) float64 { return 1 / (1 + kernels.RoughExp(-odds)) }

// Rate fills an answer's figures. They speak of one distribution, and must not contradict each other.
func Rate(a *method.Answer, out *Outputs, nearKm float64) {
	a.Confidence, a.RadiusKm = Sigmoid(out[OfConfidence]), min(kernels.RoughExp(out[OfRadius]), math.Pi*geo.EarthRadiusKm)
	if a.Confidence >= Coverage {
		a.RadiusKm = min(a.RadiusKm, nearKm)
	} else {
		a.RadiusKm = max(a.RadiusKm, nearKm)
	}
	a.CountryConfidence = Sigmoid(out[OfCountry])
	a.RegionConfidence, a.PlaceConfidence = min(Sigmoid(out[OfRegion]), a.CountryConfidence), min(Sigmoid(out[OfPlace]), a.CountryConfidence)
	if nearKm >= geo.TownKm {
		a.PlaceConfidence = min(a.PlaceConfidence, a.Confidence)
	}
}

// sureHome is the sureness from which a profile, and not the text, is taken to decide the answer.
const sureHome = 0.5

func (s *Scorer) rate(d *document, a *method.Answer) {
	out := s.Calibration[kindOf(&d.FieldCounts)].Apply(&s.features)
	if s.features[homeSureness] < sureHome {
		for i, correction := range s.adjustment.Corrections {
			out[i] = correction.Apply(out[i])
		}
	}
	if s.all.geometry != s.allowed.geometry {
		// The rule has only seen answers that the posterior favoured, and this one may be forced.
		const mostGain, forcedOdds = 1.5, -3
		for i, raw := range [...]int{NearOdds, CountryOdds, RegionOdds, TownOdds} {
			out[i] = min(out[i], max(s.features[CountryOdds], s.features[raw])+mostGain)
		}
		if s.features[NearOdds] < forcedOdds {
			out[OfRadius] = max(out[OfRadius], s.features[Reach90])
		}
	}
	Rate(a, &out, s.NearKm)
}

// Trial is an answer before calibration, with what calibration works from.
type Trial struct {
	Point    geo.Point
	Kind     int
	Features Features
}

// Try answers queries as locating would, but for the calibration. The adjustment may be nil.
func (m *Method) Try(queries []query.Query, source *rows.Source, adjustment *method.Adjustment) ([]Trial, error) {
	search, err := m.newSearch(method.Options{Adjustment: adjustment})
	if err != nil {
		return nil, err
	}
	s, trials := search.newScorer(source), make([]Trial, 0, len(queries))
	return trials[:len(queries)], s.each(queries, make([]method.Answer, len(queries)), func(d *document, a *method.Answer) {
		t := Trial{Point: m.Point(a.Slot), Kind: kindOf(&d.FieldCounts), Features: s.features}
		if a.Town != nil {
			t.Point = a.Town.Point
		}
		trials = append(trials, t)
	})
}
