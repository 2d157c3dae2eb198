package maps

import (
	"image"
	"image/color"
	"math"
)

// canvas is what a page is drawn on, in the page's units: pixels for a PNG, and elements for an SVG.
type canvas interface {
	// within draws only inside r.
	within(r rect, draw func())
	// fill paints polygons. Those that wind the other way are holes.
	fill(ink color.Color, polygons ...[]xy)
	// fillAround paints what the polygons leave of r.
	fillAround(ink color.Color, r rect, polygons ...[]xy)
	// hatch draws diagonal lines over polygons.
	hatch(ink color.Color, polygons ...[]xy)
	stroke(ink color.Color, width float64, lines ...[]xy)
	// blocks paints opaque rectangles, with no seam between neighbours.
	blocks(ink color.Color, all ...rect)
	// picture stretches an image over r, and interpolates between its pixels.
	picture(source *image.RGBA, r rect)
	// text draws one line, with at half way up its capitals.
	text(s style, text string, at xy, align float64)
	// label draws centred text with a white edge, to be read on any colour.
	label(s style, text string, at xy)
}

// Hatching has a line of hatchWidth every hatchStep, both measured along the page's width.
const hatchStep, hatchWidth = 9.0, 2.0

// xy is a position on the page, which is pageWidth wide whatever its size in pixels.
type xy struct{ x, y float64 }

func (p xy) plus(x, y float64) xy { return xy{p.x + x, p.y + y} }

type rect struct{ min, max xy }

func around(p xy, halfWidth, halfHeight float64) rect {
	return rect{p.plus(-halfWidth, -halfHeight), p.plus(halfWidth, halfHeight)}
}

// boundsOf is inside out when there is no point.
func boundsOf(polygons ...[]xy) rect {
	r := rect{xy{math.Inf(1), math.Inf(1)}, xy{math.Inf(-1), math.Inf(-1)}}
	for _, polygon := range polygons {
		for _, p := range polygon {
			r = rect{xy{min(r.min.x, p.x), min(r.min.y, p.y)}, xy{max(r.max.x, p.x), max(r.max.y, p.y)}}
		}
	}
	return r
}

func (r rect) size() xy { return xy{r.max.x - r.min.x, r.max.y - r.min.y} }

func (r rect) centre() xy { return xy{(r.min.x + r.max.x) / 2, (r.min.y + r.max.y) / 2} }

func (r rect) overlaps(o rect) bool {
	return r.min.x < o.max.x && o.min.x < r.max.x && r.min.y < o.max.y && o.min.y < r.max.y
}

func (r rect) holds(o rect) bool {
	return r.min.x <= o.min.x && o.max.x <= r.max.x && r.min.y <= o.min.y && o.max.y <= r.max.y
}

func (r rect) outline() []xy {
	return []xy{r.min, {r.max.x, r.min.y}, r.max, {r.min.x, r.max.y}, r.min}
}

// star has its corners alternately at radius and at dent times radius. A dent of 1 gives a regular polygon.
func star(centre xy, corners int, radius, dent float64) []xy {
	points := make([]xy, corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		r := radius
		if i%2 == 1 {
			r *= dent
		}
		points[i] = centre.plus(r*sin, -r*cos)
	}
	return points
}

// circle ends where it starts, so it can be stroked.
func circle(centre xy, radius float64) []xy {
	points := star(centre, 16+2*int(radius), radius, 1)
	return append(points, points[0])
}
