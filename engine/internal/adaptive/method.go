// Package adaptive is kernel density estimation that fits itself to the data. This package scores
// and calibrates; package density makes the rows, and package fit finds the parameters.
package adaptive

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// Name is the method's name in a model's settings.
const Name = "adaptive"

// The limits of the grid.
const (
	FinestGrid = 0.005
	MostCells  = 200_000
)

// Parameters are what training chose.
type Parameters struct {
	NearKm   float64 `json:"near_km"`
	Exponent float64 `json:"exponent"` // the answer has the least expected distance to this power
	density.Parameters
	Calibration Calibration `json:"calibration"` // empty where training could not tell one
}

// Method is what the row makers and scorers of one model share.
type Method struct {
	*Parameters
	*density.Levels
	model      *format.Model
	everywhere func() (*geometry, error)
}

// Load prepares an adaptive model. Call it within the model's Use.
func Load(model *format.Model) (*Method, error) {
	p, err := ParametersOf(model)
	if err != nil {
		return nil, err
	}
	return New(model, p), nil
}

// ParametersOf reads and checks the stored parameters.
func ParametersOf(model *format.Model) (*Parameters, error) {
	var p Parameters
	shape, err := model.Settings.Shape, json.Unmarshal(model.Settings.Parameters, &p)
	if errors.Is(err, format.ErrVersion) {
		return nil, err
	}
	if err != nil || !p.valid() || model.SiteCount() != shape.Slots() || shape.ValueBytes != 1 ||
		shape.Tiles > 2*density.MostTiles || shape.TileCells > 2*density.MostTileCells {
		return nil, fmt.Errorf("the adaptive parameters: %w", format.ErrDamaged)
	}
	return &p, nil
}

func (p *Parameters) valid() bool {
	absurd := func(x float64) bool { return math.Abs(x) > 1e6 } // far beyond any fit, and far from overflowing into NaN
	for i := range p.Calibration {
		for _, coefficients := range p.Calibration[i].Functions() {
			if slices.ContainsFunc(coefficients[:], absurd) || slices.ContainsFunc(p.Calibration[i].Knots[:], absurd) {
				return false
			}
		}
	}
	return p.NearKm > 0 && p.NearKm <= 20_000 && p.Exponent > 0 && p.Exponent <= 2 && p.PriorCount >= 1e-9 && p.PriorCount <= 1e9 &&
		p.Tile.Valid() && p.Cell.Valid() && (len(p.Calibration) == 0 || len(p.Calibration) == Kinds)
}

// New is Load with parameters other than the stored ones.
func New(model *format.Model, p *Parameters) *Method {
	m := &Method{Parameters: p, Levels: density.NewLevels(model, &p.Parameters), model: model}
	m.everywhere = sync.OnceValues(func() (*geometry, error) { return m.newGeometry(nil) })
	return m
}

// Traits tell whether training could calibrate the model, and whether its cells know borders.
func (m *Method) Traits() method.Traits {
	calibrated := len(m.Calibration) > 0
	return method.Traits{Calibrated: calibrated, Levelled: calibrated && m.model.Cells.Region != nil, NearKm: m.NearKm, Unit: "authors", Sparse: true}
}

// Point is the answer that a slot stands for.
func (m *Method) Point(slot int) geo.Point { return method.Centroid(&m.model.Cells, slot) }

// Baseline is the cell with the most documents.
func (m *Method) Baseline() geo.Point {
	return m.Point(slices.Index(m.model.Cells.Documents, slices.Max(m.model.Cells.Documents)))
}

// Sites are the cells' points.
func (m *Method) Sites() ([]geo.Point, error) {
	points := make([]geo.Point, m.Shape.Slots())
	for slot := range points {
		points[slot] = m.Point(slot)
	}
	return points, nil
}

// Describe sums up the parameters.
func (m *Method) Describe(d *method.Description) {
	d.Adaptive = &method.AdaptiveChoices{NearKm: m.NearKm, Calibrated: m.Traits().Calibrated, Tile: bandwidths(m.Tiles.Weights), Cell: bandwidths(&m.Levels.Cell)}
}

func bandwidths(w *density.Weights) (all []method.Bandwidth) {
	total := 0.0
	for s, km := range w.BandwidthsKm {
		share := kernels.Exp(w.Word[s][density.Always] + w.Word[s][density.FirstClass+token.Word])
		all = append(all, method.Bandwidth{ByAffinity: km == density.ByAffinity, ByBorder: km == density.ByBorder, Km: max(km, 0), Share: share})
		total += share
	}
	for s := range all {
		all[s].Share /= total
	}
	return all
}
