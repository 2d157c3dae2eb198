// Package figure decides what a map of a text, a word or a set of documents shows: its view, bandwidth, scale and
// captions. It is given plain numbers, and leaves the drawing to package maps.
package figure

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"

	"geokde/engine/internal/option"
	"geokde/engine/maps"
	"geokde/engine/places"
)

// Options say how to draw a map. The zero value suits any. Maps with the same View, SmoothKm and Scale can be compared.
type Options struct {
	View     places.Box // by default, one that fits the data
	Title    string
	Width    int        // of a picture, in pixels
	SmoothKm float64    // the standard deviation of the Gaussian kernel; by default it suits the view and the data
	Scale    maps.Range // the values at the ends of the colours; by default they fit the data
}

// Check reports the first option that is out of range for any kind of map.
func (o *Options) Check() error { return o.check(maps.Linear) }

func (o *Options) check(scale maps.Scale) error {
	const leastKm, mostKm = 0.1, 2000
	switch err := o.Scale.Check(scale); {
	case o.Width != 0 && (o.Width < maps.MinWidth || o.Width > maps.MaxWidth):
		return option.Errorf("{Width} %d is out of range: give %d to %d pixels", o.Width, maps.MinWidth, maps.MaxWidth)
	case o.SmoothKm != 0 && !(o.SmoothKm >= leastKm && o.SmoothKm <= mostKm):
		return option.Errorf("{SmoothKm} %g is out of range: give %g to %d", o.SmoothKm, leastKm, mostKm)
	case err != nil:
		return option.Errorf("{Scale}: %w", err)
	}
	return nil
}

// Start checks the options, and returns an empty figure that follows them.
func (o *Options) Start(title string, scale maps.Scale) (*maps.Figure, error) {
	return &maps.Figure{Title: cmp.Or(o.Title, title), View: o.View, Width: o.Width, Scale: scale, Range: o.Scale}, o.check(scale)
}

// kernel is as wide as asked for, or else a round part of the view, and at least leastKm.
func (o *Options) kernel(view places.Box, part, leastKm float64) maps.Kernel {
	const mostKm = 250 // beyond which countries run together
	km, _ := strconv.ParseFloat(strconv.FormatFloat(max(min(part*maps.ExtentKm(view), mostKm), leastKm), 'e', 1, 64), 64)
	return maps.NewKernel(cmp.Or(o.SmoothKm, km), view)
}

// smooth fills the figure's view with the kernel density of the masses.
func smooth(f *maps.Figure, masses maps.Masses, k maps.Kernel, what string) {
	var perKm2 float64
	f.Cells, perKm2 = k.Density(masses.Near(f.View, k))
	f.Smoothed, f.Interpolated = true, true
	f.Legend = fmt.Sprintf("%s per %s km², smoothed over %g km", what, humanize.Commaf(perKm2), k.Km)
}

// blankTail leaves out the cells below a fixed scale, or else those that are so many times below its top.
func blankTail(f *maps.Figure, times float64) {
	top := f.Range.High
	if top == 0 {
		for _, c := range f.Cells {
			top = max(top, c.Value)
		}
	}
	f.Min = cmp.Or(f.Range.Low, top/times)
}
