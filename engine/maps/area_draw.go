package maps

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// The radii of dots.
const leastDot, largestDot, speckDot = 4, 34, 5

func (p *page) drawShapes(on projection) {
	var borders [][]xy
	var thin thinParts
	for i := range p.areas {
		a := &p.areas[i]
		lines := on.trace(a.rings(), p.zoom)
		if borders = append(borders, lines...); math.IsNaN(a.Value) {
			continue
		}
		ink := p.colours.colour(a.Value)
		if p.fill(ink, lines...); a.Thin {
			thin.add(ink, lines...)
		}
	}
	thin.hatch(p.canvas)
	// The more areas, the finer their borders, or those would hide the colours.
	width := max(0.3, min(0.9, 12/math.Sqrt(float64(len(p.areas)+1))))
	p.stroke(casingInk, 2.2*width, borders...)
	p.stroke(borderInk, width, borders...)
}

type dot struct {
	*Area
	at     xy
	radius float64
}

// dots stand for the areas without an outline, largest first, and for those too small to see among few others.
func (p *page) dots(on projection) (dots []dot) {
	const few = 400
	most := p.mostInADot()
	for i := range p.areas {
		a := &p.areas[i]
		point, radius := a.Point, max(leastDot, largestDot*math.Sqrt(a.Count/most))
		if !a.isDot() {
			if len(p.areas) > few || a.mainland() == nil {
				continue
			}
			bound := a.mainland().Bound()
			if a.Thin || max((bound.Right()-bound.Left())*on.perLon, (bound.Top()-bound.Bottom())*on.perLat) > 1.5*speckDot {
				continue
			}
			point, radius = geo.Point{Lat: bound.Center().Lat(), Lon: math.Remainder(bound.Center().Lon(), 360)}, speckDot
		}
		if on.view.Contains(point) && !math.IsNaN(a.Value) {
			dots = append(dots, dot{a, on.at(point), radius})
		}
	}
	slices.SortStableFunc(dots, func(a, b dot) int { return cmp.Compare(b.radius, a.radius) })
	return dots
}

func (p *page) mostInADot() float64 {
	most := 1.0
	for i := range p.areas {
		if a := &p.areas[i]; a.isDot() {
			most = max(most, a.Count)
		}
	}
	return most
}

// drawDots draws a dot of thin evidence as a ring, and under the others: it is too small for hatching.
func (p *page) drawDots(on projection) {
	dots := p.dots(on)
	for _, d := range dots {
		if d.Thin {
			p.ring(p.colours.colour(d.Value), d.at, d.radius)
		}
	}
	for _, d := range dots {
		if !d.Thin {
			p.fill(p.colours.colour(d.Value), circle(d.at, d.radius))
			p.stroke(darkGrey, 0.8, circle(d.at, d.radius))
		}
	}
}

func (p *page) ring(ink color.Color, at xy, radius float64) {
	p.stroke(ink, 1.8, circle(at, radius-0.9))
}

// nameAreas names the largest dots, and where the outlines are few, those that have room for a name or a code.
func (p *page) nameAreas() {
	const mostDots, few = 16, 120
	s := p.style(17, darkGrey)
	dots := slices.DeleteFunc(p.dots(p.projection), func(d dot) bool { return d.Thin || !d.isDot() || !s.spells(d.Name) })
	dots = dots[:min(len(dots), mostDots)]
	for _, d := range dots {
		p.labels.taken = append(p.labels.taken, around(d.at, 0.7*d.radius, 0.7*d.radius))
	}
	for _, d := range dots {
		for _, name := range s.lines(d.Name, maxLabelWidth, 1) {
			if room, ok := p.labels.place(d.at, d.radius, s.box(name), 1); ok {
				p.label(s, name, room.centre())
			}
		}
	}
	shapes := slices.DeleteFunc(slices.Clone(p.areas), func(a Area) bool { return a.mainland() == nil || math.IsNaN(a.Value) })
	if len(shapes) > few {
		return
	}
	for _, a := range shapes {
		p.nameShape(p.style(15, black), &a)
	}
}

func (p *page) nameShape(s style, a *Area) {
	mainland := a.mainland()
	middle, _ := planar.CentroidArea(mainland)
	point := geo.Point{Lat: middle.Lat(), Lon: math.Remainder(middle.Lon(), 360)}
	if !p.view.Contains(point) {
		return
	}
	for _, name := range [...]string{a.Name, a.Code[strings.IndexByte(a.Code, '-')+1:]} {
		lines := s.lines(name, math.Inf(1), 1)
		if len(lines) == 0 || !s.spells(name) || strings.Trim(name, "0123456789") == "" {
			continue
		}
		half := xy{s.width(lines[0]) / 2, s.size / 3}
		room := around(p.at(point), half.x, half.y)
		sticksOut := slices.ContainsFunc(around(xy{}, half.x, half.y).outline(), func(corner xy) bool {
			return !planar.PolygonContains(mainland, orb.Point{middle.Lon() + corner.x/p.perLon, middle.Lat() + corner.y/p.perLat})
		})
		if !sticksOut && p.frame.holds(room) && !slices.ContainsFunc(p.labels.taken, room.overlaps) {
			p.labels.taken = append(p.labels.taken, room)
			p.label(s, lines[0], room.centre())
			return
		}
	}
}

// A map of the United States shows its remote states in corners of their own.
var (
	contiguousStates = places.Box{West: -122, South: 28, East: -71, North: 48}
	remoteStates     = [...]struct {
		view   places.Box
		height float64 // on the page
	}{
		{places.Box{West: -172, South: 52, East: -128, North: 72}, 190},
		{places.Box{West: -160.8, South: 18.5, East: -154.3, North: 22.6}, 100},
	}
)

// insetsOf returns frames along the lower edge, for the remote states that have a value and lie outside the view.
func insetsOf(main projection, areas []Area) (insets []projection) {
	const widest, gap = 85, 10 // degrees; units
	corners := [...]geo.Point{{Lat: contiguousStates.South, Lon: contiguousStates.West}, {Lat: contiguousStates.North, Lon: contiguousStates.East}}
	if main.view.Width() > widest || !main.view.Contains(corners[0]) || !main.view.Contains(corners[1]) {
		return nil
	}
	left := xy{main.frame.min.x + gap, main.frame.max.y - gap}
	for _, state := range &remoteStates {
		liesThere := func(a Area) bool {
			return !math.IsNaN(a.Value) && len(areasIn([]Area{a}, state.view)) > 0 && len(areasIn([]Area{a}, main.view)) == 0
		}
		if slices.ContainsFunc(areas, liesThere) {
			inset := projection{view: state.view, perLat: state.height / (state.view.North - state.view.South)}
			inset.perLon = inset.perLat * squeeze(state.view)
			inset.frame = rect{left.plus(0, -state.height), left.plus(math.Round(inset.perLon*state.view.Width()), 0)}
			insets, left.x = append(insets, inset), inset.frame.max.x+gap
		}
	}
	return insets
}
