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
	var blank, coloured, thinLight, thinDark [][]xy
	for i := range p.areas {
		a := &p.areas[i]
		lines := on.trace(a.rings(), p.zoom)
		if math.IsNaN(a.Value) {
			blank = append(blank, lines...)
			continue
		}
		ink := p.colours.colour(a.Value)
		if p.fill(ink, lines...); a.Thin && isDark(ink) {
			thinDark = append(thinDark, lines...)
		} else if a.Thin {
			thinLight = append(thinLight, lines...)
		}
		coloured = append(coloured, lines...)
	}
	p.hatch(hatchInk, thinLight...)
	p.hatch(paleHatchInk, thinDark...)
	// The more areas, the finer their borders, or those would hide the colours.
	width := max(0.35, min(1.3, 14/math.Sqrt(float64(len(p.areas)+1))))
	p.stroke(color.White, width, coloured...)
	p.stroke(regionInk, width, blank...)
}

func isDark(ink color.Color) bool { return color.GrayModel.Convert(ink).(color.Gray).Y < 125 }

// drawRegions leaves out the borders of regions among areas that they could be mistaken for. Counties nest in them.
func (p *page) drawRegions(on projection, width float64) {
	const fips = len("48453")
	switch {
	case !slices.ContainsFunc(p.areas, func(a Area) bool { return !a.isDot() }):
		borders := on.regionBorders()
		p.stroke(casingInk, 1.2*width, borders...)
		p.stroke(regionInk, 0.8*width, borders...)
	case !slices.ContainsFunc(p.areas, func(a Area) bool { return len(a.Code) != fips || !isNumber(a.Code) }):
		p.stroke(borderInk, 0.8*width, on.regionBorders()...)
	}
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

type dot struct {
	*Area
	at     xy
	radius float64
}

// touches allows for the room that makes a label plainly one dot's.
func (d dot) touches(o dot) bool {
	const room = 12
	return math.Hypot(d.at.x-o.at.x, d.at.y-o.at.y) < d.radius+o.radius+room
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
	p.stroke(regionInk, 0.7, circle(at, radius))
}

// nameAreas names the largest dots, and where the outlines are few, those that have room for a name or a code.
func (p *page) nameAreas() {
	const mostDots, few = 16, 120
	s := p.style(17, darkGrey)
	dots := slices.DeleteFunc(p.dots(p.projection), func(d dot) bool { return d.Thin || !d.isDot() || !s.spells(d.Name) })
	var named []dot
	for _, d := range dots {
		if body := around(d.at, 0.7*d.radius, 0.7*d.radius); len(named) < mostDots && !slices.ContainsFunc(named, d.touches) {
			named, p.labels.taken = append(named, d), append(p.labels.taken, body)
		}
	}
	for _, d := range named {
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
	spots := spotsIn(mainland)
	for _, name := range [...]string{a.Name, a.Code[strings.IndexByte(a.Code, '-')+1:]} {
		if !s.spells(name) || isNumber(name) {
			continue
		}
		name = s.lines(name, math.Inf(1), 1)[0]
		half := xy{s.width(name)/2 + 2, s.size / 2}
		for _, spot := range spots {
			room := around(p.at(geo.Point{Lat: spot.Lat(), Lon: math.Remainder(spot.Lon(), 360)}), half.x, half.y)
			sticksOut := func(corner xy) bool {
				return !planar.PolygonContains(mainland, orb.Point{spot.Lon() + corner.x/p.perLon, spot.Lat() + corner.y/p.perLat})
			}
			if p.frame.holds(room) && !slices.ContainsFunc(p.labels.taken, room.overlaps) &&
				!slices.ContainsFunc(append(around(xy{}, half.x, half.y).outline(), xy{0, half.y}, xy{0, -half.y}), sticksOut) {
				p.labels.taken = append(p.labels.taken, room)
				p.label(s, name, room.centre())
				return
			}
		}
	}
}

// spotsIn is a polygon's centroid, and then a lattice around it, nearest first.
func spotsIn(polygon orb.Polygon) (spots []orb.Point) {
	const steps, reach = 4, 0.3 // each way; of the polygon's size
	middle, _ := planar.CentroidArea(polygon)
	bound := polygon.Bound()
	for x := -steps; x <= steps; x++ {
		for y := -steps; y <= steps; y++ {
			east, north := float64(x)/steps*reach*(bound.Right()-bound.Left()), float64(y)/steps*reach*(bound.Top()-bound.Bottom())
			spots = append(spots, orb.Point{middle.Lon() + east, middle.Lat() + north})
		}
	}
	slices.SortStableFunc(spots, func(a, b orb.Point) int { return cmp.Compare(planar.Distance(a, middle), planar.Distance(b, middle)) })
	return spots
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
