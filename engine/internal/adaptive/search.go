package adaptive

import (
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/query"
	"geokde/kernels"
)

// Search is the method with its options.
type Search struct {
	*Method
	allowed, all scope // the same, unless answers are limited to an area
	adjustment   method.Adjustment
	textTrust    float64
	top          int
	within       func(geo.Point) bool
	zoning       *zoning // nil unless answers are spread
}

// scope is a geometry with the prior of its tiles.
type scope struct {
	*geometry
	prior []int32
}

// NewSearch refuses the options of the paper's method.
func (m *Method) NewSearch(o method.Options) (method.Search, error) {
	switch {
	case o.KL || o.Midpoint:
		return nil, ErrPaperOption
	case o.NeedsRating && !m.Traits().Calibrated:
		return nil, option.Errorf("{Top} and {MinConfidence} need a confidence, and the model had too few authors to tell one: train on more")
	}
	return m.newSearch(o)
}

// ErrPaperOption refuses an option that only a paper model has.
var ErrPaperOption = option.Errorf("{Classifier}, {Point} and the like are for paper models, and this one is adaptive: leave them out, or train a paper model")

func (m *Method) newSearch(o method.Options) (_ *Search, err error) {
	s := &Search{Method: m, top: o.Top, within: o.Within}
	if o.Adjustment != nil {
		if s.adjustment = *o.Adjustment; !o.Adjustment.Suits(m.model) {
			return nil, option.Errorf("the {Fit} was made for another model: make it again with this one")
		}
	}
	s.textTrust = kernels.Exp(s.adjustment.TextWeight)
	g, err := m.everywhere()
	if err != nil {
		return nil, err
	}
	if s.all = s.newScope(g); o.Spread {
		s.zoning = newZoning(s.all)
	}
	if s.allowed = s.all; o.Within == nil {
		return s, nil
	}
	if g, err = m.newGeometry(o.Within); err != nil {
		return nil, err
	}
	// Without levels, the confidence is that given the area, as the first format version promised.
	if s.allowed = s.newScope(g); !m.Traits().Levelled {
		s.all = s.allowed
	}
	return s, nil
}

func (s *Search) newScope(g *geometry) scope {
	prior := slices.Clone(g.tiles.prior)
	for tile, nats := range s.adjustment.Prior {
		if prior[tile] != excluded {
			prior[tile] += int32(nats * scorePerNat)
		}
	}
	return scope{g, prior}
}

// priorFor is the fitted prior, or the model's own for a clear profile from outside the input's main countries.
// A profile's row is a lift over the model's own prior, and could not make up for what the fit takes from a rare country.
func (s *Search) priorFor(in *scope, q *query.Query) []int32 {
	const mainShare = 0.1
	if len(s.adjustment.Prior) == 0 || !isSeed(q) {
		return in.prior
	}
	for _, c := range s.adjustment.Countries {
		if c.Share < mainShare {
			break
		}
		if q.Home.MayBeIn(c.Country) {
			return in.prior
		}
	}
	return in.tiles.prior
}
