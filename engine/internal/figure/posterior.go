package figure

import (
	"cmp"
	"errors"
	"fmt"

	"geokde/engine/geo"
	"geokde/engine/internal/explain"
	"geokde/engine/maps"
)

// RunnersUp is how many other places the explanation of a Posterior should list.
const RunnersUp = 3

// Posterior is where one text may be from.
type Posterior struct {
	Text, Location string
	Explanation    *explain.Explanation
	Masses         maps.Masses // the probability at each cell's point
	Grid           geo.Grid
	// Gridded says that the model scores every square of the grid. Others have cells only
	// where they saw posts, which are confetti unless smoothed.
	Gridded bool
}

// Figure maps the posterior, with the estimate, its runners-up, and the words that pushed most.
func (p *Posterior) Figure(o Options) (*maps.Figure, error) {
	const focus, shownRange = 0.8, 100
	f, err := o.Start("Where was this written?", maps.Log)
	if err != nil {
		return nil, err
	}
	if p.Explanation.Estimate == nil {
		return nil, errors.New("nothing to map: the model knows no word of the text; give a longer one, or another model")
	}
	if f.Caption = p.Text; p.Location != "" {
		f.Caption += " (profile: " + p.Location + ")"
	}
	likely, cellKm := p.Masses.Fit(focus), sideKm(p.Grid)
	f.Marks = marksOf(p.Explanation, maps.ExtentKm(cmp.Or(o.View, maps.Surround(nil, 3*cellKm, likely))))
	f.View = cmp.Or(o.View, maps.Surround(f.Marks, 3*max(cellKm, o.SmoothKm), likely))
	if p.Gridded && o.SmoothKm == 0 {
		f.Cells, f.Smoothed, f.Legend = p.squares(), true, fmt.Sprintf("Raw posterior per cell of %g°", p.Grid.Degrees())
	} else {
		smooth(f, p.Masses, o.kernel(f.View, 1.0/120, cellKm*0.7), "Raw posterior")
	}
	blankTail(f, shownRange)
	return f, nil
}

func (p *Posterior) squares() (cells []maps.Cell) {
	for i, point := range p.Masses.Points {
		if p.Masses.Weights[i] > 0 {
			x, y := p.Grid.XY(point)
			cells = append(cells, maps.Cell{Box: maps.CellBox(p.Grid, x, y), Value: p.Masses.Weights[i]})
		}
	}
	return cells
}

func sideKm(g geo.Grid) float64 { return geo.Km(geo.Point{}, geo.Point{Lat: g.Degrees()}) }

// marksOf leaves out lesser words that point so far away that the view would have to grow much.
func marksOf(e *explain.Explanation, viewKm float64) []maps.Mark {
	const leastProbability, mostWords, leastPush, leastOfStrongest = 0.02, 6, 0.3, 0.2
	label := func(p *explain.Place) string {
		if !e.Calibrated {
			return p.Name
		}
		return fmt.Sprintf("%s %.0f%%", p.Name, min(99, 100*p.Probability))
	}
	marks := []maps.Mark{{Point: e.Estimate.Point, Label: label(e.Estimate), Kind: maps.Estimate}}
	for _, p := range e.RunnersUp {
		if p.Probability >= leastProbability {
			marks = append(marks, maps.Mark{Point: p.Point, Label: label(&p), Kind: maps.RunnerUp})
		}
	}
	for i, w := range e.Words[:min(len(e.Words), mostWords)] {
		near := geo.Km(w.Alone.Point, e.Estimate.Point) <= viewKm
		if i == 0 && w.Push > 0 || near && w.Push >= max(leastPush, leastOfStrongest*e.Words[0].Push) {
			marks = append(marks, maps.Mark{Point: w.Alone.Point, Label: w.Word, Kind: maps.Word})
		}
	}
	return marks
}
