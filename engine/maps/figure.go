// Package maps draws values on cells or areas of the globe, as PNG, SVG or GeoJSON. It knows nothing of models.
package maps

import (
	"errors"
	"fmt"
	"math"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// Figure is the content of a map.
type Figure struct {
	Title     string
	Caption   string    // under the title, such as the text that was located
	Legend    string    // what the values measure
	Poles     [2]string // what the low and the high end of the scale stand for, if that needs saying
	ThinLabel string    // what hatching stands for; "thin evidence" by default
	CountUnit string    // what the size of a dot counts; "posts" by default

	Cells []Cell
	Areas []Area
	Marks []Mark // within a kind, earlier ones get the better spots for their labels

	Scale   Scale
	Range   Range   // the zero value fits the values in view
	Percent bool    // the legend shows 0.25 as 25%
	Min     float64 // cells with a smaller value are left out, such as the long tail of a posterior

	View         places.Box // the zero value fits the bulk of the cells or areas, and all marks
	Smoothed     bool       // the cells come from a kernel, so a picture fades them at sea
	Interpolated bool       // the cells sample a smooth surface on one grid, so a picture blends them
	Width        int        // of a picture in pixels; zero means 1600
}

// Cell is a box with a value that is not negative. Zero is left blank, except as a Ratio or a Share.
type Cell struct {
	places.Box
	Value float64
	Thin  bool // the evidence is too thin to trust, so the cell is hatched
}

// Mark is a labelled point.
type Mark struct {
	geo.Point
	Label string
	Kind  Kind
}

// Kind is what a mark stands for.
type Kind uint8

// The kinds of mark, in order of importance.
const (
	Estimate Kind = iota
	RunnerUp
	Word
)

var kindNames = [...]string{Estimate: "estimate", RunnerUp: "runner-up", Word: "word"}

// ErrEmpty means that a figure has no cell to colour, no area, no mark and no view.
var ErrEmpty = errors.New("nothing to map: no cell has a value")

// shown checks the figure and returns the cells to colour.
func (f *Figure) shown() ([]Cell, error) {
	if int(f.Scale) >= len(scaleNames) {
		return nil, fmt.Errorf("map: unknown scale %d", f.Scale)
	}
	if err := f.Range.Check(f.Scale); err != nil {
		return nil, fmt.Errorf("map: %w", err)
	}
	for i := range f.Areas {
		if err := f.Areas[i].check(); err != nil {
			return nil, err
		}
	}
	if f.hasView() && !hasArea(f.View) {
		return nil, fmt.Errorf("map: the view %+v is not an area of the globe", f.View)
	}
	for _, m := range f.Marks {
		if !m.Valid() || int(m.Kind) >= len(kindNames) {
			return nil, fmt.Errorf("map: the mark %+v needs a point on the globe and a known kind", m)
		}
	}
	cells := make([]Cell, 0, len(f.Cells))
	for _, c := range f.Cells {
		if !hasArea(c.Box) || c.Value < 0 || math.IsNaN(c.Value) || c.Value > math.MaxFloat32 {
			return nil, fmt.Errorf("map: the cell %+v needs an area of the globe and a finite value of 0 or more", c)
		}
		if c.Value >= f.Min && (c.Value > 0 || f.Scale.diverges()) {
			cells = append(cells, c)
		}
	}
	if _, anyArea := fitAreas(f.Areas); len(cells) == 0 && !anyArea && len(f.Marks) == 0 && !f.hasView() {
		return nil, ErrEmpty
	}
	return cells, nil
}

// ShowsValues reports whether any cell or area is coloured within the view.
func (f *Figure) ShowsValues() bool {
	cells, areas, _ := f.inView()
	return f.ramp(cells, areas) != nil
}

// inView checks the figure, and returns what lies in its View: everything, if it has none.
func (f *Figure) inView() ([]Cell, []Area, error) {
	cells, err := f.shown()
	if err != nil {
		return nil, nil, err
	}
	if f.hasView() {
		return inView(cells, f.View), areasIn(f.Areas, f.View), nil
	}
	return cells, f.Areas, nil
}

func (f *Figure) hasView() bool { return f.View != places.Box{} }

func hasArea(b places.Box) bool {
	return geo.Point{Lat: b.South, Lon: b.West}.Valid() && geo.Point{Lat: b.North, Lon: b.East}.Valid() &&
		b.South < b.North && b.Width() > 0
}
