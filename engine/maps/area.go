package maps

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/planar"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// Area is a country, a town or the like, with a value.
type Area struct {
	Code, Name string
	// Shape is the outline, whose longitudes may run on past ±180. An area without one is a dot at Point.
	Shape orb.MultiPolygon
	Point geo.Point

	Value float64 // 0 or more; NaN for none, which leaves the area blank
	Count float64 // the posts or authors behind the value. It sizes a dot, and draws a fitted view towards the area
	Thin  bool    // the evidence is too thin to trust: the area is hatched, and does not stretch the scale
}

func (a *Area) check() error {
	const pole = 90.01 // some outlines pass it by their rounding
	onGlobe := a.Point.Valid()
	for _, ring := range a.rings() {
		onGlobe = onGlobe && !slices.ContainsFunc(ring, func(p orb.Point) bool { return !(math.Abs(p.Lat()) <= pole && math.Abs(p.Lon()) <= 540) })
	}
	if !onGlobe || a.Value < 0 || a.Value > math.MaxFloat32 || !(a.Count >= 0 && a.Count <= math.MaxFloat32) {
		return fmt.Errorf("map: the area %q needs positions on the globe, and a finite value and count of 0 or more", cmp.Or(a.Code, a.Name))
	}
	return nil
}

func (a *Area) isDot() bool { return len(a.Shape) == 0 }

// polygons have three corners or more, are closed, and wind as RFC 7946 asks: outer rings anticlockwise, and holes clockwise.
func (a *Area) polygons() (all orb.MultiPolygon) {
	for _, polygon := range a.Shape {
		var wound orb.Polygon
		for i, ring := range polygon {
			if len(ring) < 3 || len(wound) == 0 && i > 0 {
				continue
			}
			if ring[0] != ring[len(ring)-1] {
				ring = append(slices.Clip(ring), ring[0])
			}
			if (ring.Orientation() == orb.CCW) != (i == 0) {
				ring = ring.Clone()
				ring.Reverse()
			}
			wound = append(wound, ring)
		}
		if len(wound) > 0 {
			all = append(all, wound)
		}
	}
	return all
}

func (a *Area) rings() (all []orb.Ring) {
	for _, polygon := range a.polygons() {
		all = append(all, polygon...)
	}
	return all
}

// mainland is the largest polygon, or nil.
func (a *Area) mainland() (largest orb.Polygon) {
	most := -1.0
	for _, polygon := range a.polygons() {
		if size := planar.Area(polygon); size > most {
			largest, most = polygon, size
		}
	}
	return largest
}

func boxOf(b orb.Bound) places.Box {
	const speck = 1e-6
	box := places.Box{West: math.Remainder(b.Left(), 360), South: b.Bottom(), East: math.Remainder(b.Right(), 360), North: b.Top()}
	if b.Right()-b.Left() >= 360 {
		box.West, box.East = -180, 180
	}
	return grow(box, speck, speck)
}

// boxes are around each polygon, or around the dot.
func (a *Area) boxes() (all []places.Box) {
	if a.isDot() {
		return []places.Box{boxOf(orb.Point{a.Point.Lon, a.Point.Lat}.Bound())}
	}
	for _, polygon := range a.polygons() {
		all = append(all, boxOf(polygon.Bound()))
	}
	return all
}

func areasIn(areas []Area, views ...places.Box) []Area {
	return slices.DeleteFunc(slices.Clone(areas), func(a Area) bool {
		return !slices.ContainsFunc(a.boxes(), func(box places.Box) bool {
			return slices.ContainsFunc(views, func(view places.Box) bool { return overlaps(box, view) })
		})
	})
}

// geometry is cut at the date line, as RFC 7946 asks.
func (a *Area) geometry() orb.Geometry {
	if a.isDot() {
		return orb.Point{a.Point.Lon, a.Point.Lat}
	}
	parts := orb.MultiPolygon{}
	for _, polygon := range a.polygons() {
		bound := polygon.Bound()
		for _, turn := range [...]float64{-360, 0, 360} {
			if bound.Left() >= turn+180 || bound.Right() <= turn-180 {
				continue
			}
			part := clip.Polygon(orb.Bound{Min: orb.Point{turn - 180, -90}, Max: orb.Point{turn + 180, 90}}, polygon.Clone())
			for _, ring := range part {
				for i := range ring {
					ring[i][0] -= turn
				}
			}
			if len(part) > 0 {
				parts = append(parts, part)
			}
		}
	}
	const perDegree = 1e6 // a tenth of a metre
	return orb.Round(parts, perDegree)
}

// fitAreas is a box around the bulk of the counts, and around the well-founded areas that lie near that.
// It takes in their whole country, or all areas, if that is not much more. Where there are no counts,
// it holds every area. ok is false if no area has a position.
func fitAreas(areas []Area) (view places.Box, ok bool) {
	const focus = 0.95
	var all []places.Box
	var counted []Cell
	for i := range areas {
		a := &areas[i]
		boxes := a.boxes()
		if all = append(all, boxes...); a.Count > 0 && len(boxes) > 0 {
			if !a.isDot() {
				boxes[0] = boxOf(a.mainland().Bound())
			}
			counted = append(counted, Cell{Box: boxes[0], Value: a.Count, Thin: a.Thin})
		}
	}
	if len(all) == 0 {
		return view, false
	}
	if len(counted) == 0 {
		return places.Enclose(all), true
	}
	core := bulk(counted, Linear, focus)
	near, kept := pad(core, extent(core)/8), []places.Box{core}
	for _, c := range counted {
		if !c.Thin && overlaps(c.Box, near) && extent(c.Box) < extent(core) {
			kept = append(kept, c.Box)
		}
	}
	heaviest := slices.MaxFunc(counted, func(a, b Cell) int { return cmp.Compare(a.Value, b.Value) })
	middle := geo.Point{Lat: (heaviest.South + heaviest.North) / 2, Lon: math.Remainder(heaviest.West+heaviest.Width()/2, 360)}
	var wholes []places.Box
	if country, err := places.ParseRegion(places.Country(middle)); err == nil {
		wholes = append(wholes, country.Heartland())
	}
	return completed(places.Enclose(kept), append(wholes, places.Enclose(all))), true
}

// completed widens a view to the first of some wholes, such as a country, of which it already shows much.
func completed(view places.Box, wholes []places.Box) places.Box {
	const mostGrowth = 2
	for _, whole := range wholes {
		if whole = places.Enclose([]places.Box{view, whole}); extent(whole) <= mostGrowth*extent(view) {
			return whole
		}
	}
	return view
}
