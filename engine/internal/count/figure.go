package count

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/paulmach/orb"

	"geokde/engine/geo"
	"geokde/engine/internal/figure"
	"geokde/engine/internal/option"
	"geokde/engine/maps"
	"geokde/engine/places"
)

// Show is what a map's colours stand for. The zero value is Share where there are words, and else Count.
type Show string

// The values that a map can show.
const (
	Count Show = "count"
	Rate  Show = "rate" // per 100,000 people
	Share Show = "share"
)

// An area is hatched if its interval reaches below thinCount documents, or if under thinWords of them hold a word
// both in fact and at the overall share. It is blank if it expects under leastShown.
const thinCount, thinWords, leastShown = 20, 5, 0.5

// CheckFigure reports what would keep a count with these options from being drawn.
func CheckFigure(o *Options, show Show, f *figure.Options) error {
	_, _, err := startFigure(o, show, f)
	return err
}

func startFigure(o *Options, show Show, f *figure.Options) (*maps.Figure, Show, error) {
	if show == "" && len(o.Word) > 0 {
		show = Share
	}
	scale := maps.Log
	switch show = cmp.Or(show, Count); {
	case o.Every != "":
		return nil, "", option.Errorf("a picture shows one period: leave out {Every}, or write a .geojson file, which holds all")
	case show != Count && show != Rate && show != Share:
		return nil, "", option.Errorf("{Show} %q is unknown: give count, rate or share", show)
	case show == Share && len(o.Word) == 0:
		return nil, "", option.Errorf("{Show} share needs {Word}")
	case show == Share:
		scale = maps.Linear
	}
	started, err := f.Start("", scale)
	return started, show, err
}

// Figure maps a count without periods. With words, a Count or a Rate is of the documents that hold one.
func (c *Counts) Figure(show Show, o figure.Options) (*maps.Figure, error) {
	f, show, err := startFigure(&c.options, show, &o)
	if err != nil {
		return nil, err
	}
	c.label(f, show)
	drawn, countries := map[areaID]bool{}, map[string]bool{}
	rows, expected, withWord := slices.DeleteFunc(slices.Collect(c.Rows()), func(r Row) bool { return r.id < 0 }), 0.0, 0.0
	for _, r := range rows {
		expected, withWord = expected+r.Expected, withWord+r.WithWord
	}
	for _, r := range rows {
		if r.Expected < leastShown || show == Rate && r.Population == 0 {
			continue
		}
		a := c.blankArea(r.id, &r.Area)
		if a.Value, a.Count, a.Thin = r.Expected, r.Expected, r.Low < thinCount; len(c.options.Word) > 0 {
			a.Value, a.Thin = r.WithWord, a.Thin || max(r.WithWord, r.Expected*withWord/expected) < thinWords
		}
		if a.Shape == nil && c.partition.ofRegion != nil {
			a.Shape = speck(a.Point) // among outlines, a dot that is sized by its count would dwarf them
		}
		switch show {
		case Share:
			a.Value = r.Share
		case Rate:
			a.Value *= 100_000 / float64(r.Population)
		case Count:
		}
		f.Areas, drawn[r.id], countries[places.Country(r.Point)] = append(f.Areas, a), true, true
	}
	if len(f.Areas) == 0 && show == Rate {
		return nil, fmt.Errorf("nothing to map: no %s with %s has a known population", c.partition.noun, f.CountUnit)
	}
	if len(f.Areas) == 0 {
		return nil, fmt.Errorf("nothing to map: no %s has any %s", c.partition.noun, f.CountUnit)
	}
	// The empty areas of the same countries show their borders.
	for id := range areaID(c.partition.size) {
		if !drawn[id] && c.partition.shape(id) != nil {
			if a := c.partition.area(id); countries[places.Country(a.Point)] {
				f.Areas = append(f.Areas, c.blankArea(id, &a))
			}
		}
	}
	return f, nil
}

func speck(p geo.Point) orb.MultiPolygon {
	const degrees = 0.02
	return orb.MultiPolygon{orb.Point{p.Lon, p.Lat}.Bound().Pad(degrees).ToPolygon()}
}

func (c *Counts) label(f *maps.Figure, show Show) {
	if f.CountUnit = "posts"; c.byUser {
		f.CountUnit = "authors"
	}
	what := f.CountUnit
	f.ThinLabel = fmt.Sprintf("may be under %d %s", thinCount, f.CountUnit)
	if words := c.options.Word; len(words) > 0 {
		f.ThinLabel = "too few " + f.CountUnit + " to tell"
		what += " with “" + strings.Join(words, "”, “") + "”"
	}
	f.Title = cmp.Or(f.Title, strings.ToUpper(what[:1])+what[1:]+", by "+c.partition.noun)
	f.Caption = fmt.Sprintf("Estimated from %s %s", humanize.Comma(c.Total), f.CountUnit)
	if shown := float64(c.Total-c.Unknown) - c.Elsewhere; float64(c.Total)-shown >= 1 {
		f.Caption += fmt.Sprintf(", of which about %s are in these areas", humanize.Comma(int64(shown+0.5)))
	}
	switch show {
	case Count:
		f.Legend = "Expected " + f.CountUnit
	case Rate:
		f.Legend = "Expected " + f.CountUnit + " per 100,000 people"
	case Share:
		f.Legend, f.Percent = "Share of the area's "+f.CountUnit, true
	}
}
