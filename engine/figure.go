package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"geokde/engine/geo"
	"geokde/engine/internal/explain"
	"geokde/engine/maps"
	"geokde/engine/places"
	"geokde/format"
)

// FigureOptions say how to draw a map. The zero value suits any.
type FigureOptions struct {
	View     places.Box // by default, one that fits the data
	Title    string
	Width    int     // of a PNG, in pixels
	SmoothKm float64 // the standard deviation of the Gaussian kernel; by default it suits the view and the data
}

// Check reports the first option that is out of range.
func (o *FigureOptions) Check() error {
	const leastKm, mostKm = 0.1, 2000
	switch {
	case o.Width != 0 && (o.Width < maps.MinWidth || o.Width > maps.MaxWidth):
		return wrongOption("--width %d is out of range: give %d to %d pixels", o.Width, maps.MinWidth, maps.MaxWidth)
	case o.SmoothKm != 0 && !(o.SmoothKm >= leastKm && o.SmoothKm <= mostKm):
		return wrongOption("--smooth-km %g is out of range: give %g to %d", o.SmoothKm, leastKm, mostKm)
	}
	return nil
}

func (o *FigureOptions) figure(title string) *maps.Figure {
	return &maps.Figure{Title: cmp.Or(o.Title, title), View: o.View, Width: o.Width}
}

// kernel is as wide as asked for, or else a round part of the view, and at least leastKm.
func (o *FigureOptions) kernel(view places.Box, part, leastKm float64) maps.Kernel {
	const mostKm = 250 // beyond which countries run together
	km, _ := strconv.ParseFloat(strconv.FormatFloat(max(min(part*maps.ExtentKm(view), mostKm), leastKm), 'e', 1, 64), 64)
	return maps.NewKernel(cmp.Or(o.SmoothKm, km), view)
}

// smooth fills the figure's view with the kernel density of the masses.
func smooth(f *maps.Figure, masses maps.Masses, k maps.Kernel, what string) {
	var perKm2 float64
	f.Cells, perKm2 = k.Density(masses.Near(f.View, k))
	f.Smoothed, f.Legend = true, fmt.Sprintf("%s per %s km², smoothed over %g km", what, humanize.Commaf(perKm2), k.Km)
}

func (m *Model) cellKm() float64 {
	return geo.Km(geo.Point{}, geo.Point{Lat: m.locator.Grid.Degrees()})
}

// PostFigure maps a post's posterior, with the estimate, its runners-up, and the words that pushed most.
// Each word is marked where it points by itself.
func (m *Model) PostFigure(post Post, o FigureOptions) (*maps.Figure, error) {
	const runnersUp, focus, shownRange = 3, 0.8, 100
	if err := o.Check(); err != nil {
		return nil, err
	}
	e, posterior, err := m.explain(post, runnersUp)
	if err != nil {
		return nil, err
	}
	if e.Estimate == nil {
		return nil, errors.New("nothing to map: the model knows no word of the text; give a longer one, or another model")
	}
	f := o.figure("Where was this written?")
	f.Caption, f.Scale = post.Text, maps.Log
	if post.Location != "" {
		f.Caption += " (profile: " + post.Location + ")"
	}
	masses, grid := maps.Masses{Weights: posterior}, m.locator.Grid
	err = m.file.Use(func() error {
		for slot, number := range m.file.Cells.Number {
			if masses.Points = append(masses.Points, m.locator.Point(slot)); number != format.NoCell && posterior[slot] > 0 {
				box := maps.CellBox(grid, int(number)%grid.Columns(), int(number)/grid.Columns())
				f.Cells = append(f.Cells, maps.Cell{Box: box, Value: posterior[slot]})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	likely := masses.Fit(focus)
	f.Marks = marksOf(&e, maps.ExtentKm(cmp.Or(o.View, maps.Surround(nil, 3*m.cellKm(), likely))))
	f.View = cmp.Or(o.View, maps.Surround(f.Marks, 3*max(m.cellKm(), o.SmoothKm), likely))
	f.Smoothed, f.Legend = true, fmt.Sprintf("Raw posterior per cell of %g°", grid.Degrees())
	// An adaptive model has cells only where it saw posts: unsmoothed, they are confetti.
	if !isPaper(m.file) || o.SmoothKm != 0 {
		smooth(f, masses, o.kernel(f.View, 1.0/120, m.cellKm()*0.7), "Raw posterior")
	}
	f.Min = highest(f.Cells) / shownRange
	return f, nil
}

func highest(cells []maps.Cell) (most float64) {
	for _, c := range cells {
		most = max(most, c.Value)
	}
	return most
}

// marksOf leaves out lesser words that point so far away that the view would have to grow much.
func marksOf(e *Explanation, viewKm float64) []maps.Mark {
	const leastProbability, mostWords, leastPush, leastOfStrongest = 0.02, 6, 0.3, 0.2
	label := func(p *ExplainedPlace) string {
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

// WordFigure maps the kernel density of a word in the training posts. If relative, it maps the word's share
// of all words, over its share overall, which takes out that some places simply write more.
func (m *Model) WordFigure(ctx context.Context, word string, relative bool, o FigureOptions) (*maps.Figure, error) {
	const focus, shownRange = 0.9, 100
	var uses, all maps.Masses
	err := cmp.Or(o.Check(), m.file.Use(func() (err error) {
		if uses.Points, err = explain.Sites(m.file); err == nil {
			word, uses.Weights, err = explain.WordCounts(m.file, word, len(uses.Points))
		}
		if all.Points = uses.Points; err == nil && relative {
			all.Weights, err = explain.AllCounts(ctx, m.file, len(all.Points))
		}
		return err
	}))
	if err != nil {
		return nil, err
	}
	total, unit := uses.Total(), capitalized(explain.Unit(m.file))
	const leastMarginKm = 20
	view := cmp.Or(o.View, maps.Surround(nil, max(leastMarginKm, 3*m.cellKm(), 3*o.SmoothKm), uses.Fit(focus)))
	// The best bandwidth in two dimensions shrinks with the sixth root of the sample.
	part, leastKm := math.Pow(total, -1.0/6)/25, 0.0
	if !isPaper(m.file) || m.file.Settings.Provenance.Shareable { // its sites are whole cells
		leastKm = m.cellKm() / 2
	}
	f := o.figure("Where “" + word + "” is used")
	f.View, f.Caption = view, fmt.Sprintf("%s in the training posts: %s", unit, humanize.Commaf(total))
	if m.file.Settings.Provenance.Gazetteer {
		f.Caption += " (a town's name also counts at that town)"
	}
	if !relative {
		smooth(f, uses, o.kernel(view, part, leastKm), unit)
		f.Min = highest(f.Cells) / shownRange
		return f, nil
	}
	k := o.kernel(view, 2*part, leastKm)
	f.Scale, f.Smoothed = maps.Ratio, true
	f.Cells = k.Share(uses.Near(view, k), all.Near(view, k), total/max(all.Total(), total))
	f.Legend = fmt.Sprintf("Times as frequent as overall, smoothed over %g km", k.Km)
	return f, nil
}

func capitalized(ascii string) string { return strings.ToUpper(ascii[:1]) + ascii[1:] }
