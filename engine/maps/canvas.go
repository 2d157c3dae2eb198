package maps

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// xy is a position on the page, which is pageWidth wide whatever its size in pixels.
type xy struct{ x, y float64 }

func (p xy) plus(x, y float64) xy { return xy{p.x + x, p.y + y} }

type rect struct{ min, max xy }

func around(p xy, halfWidth, halfHeight float64) rect {
	return rect{p.plus(-halfWidth, -halfHeight), p.plus(halfWidth, halfHeight)}
}

func (r rect) overlaps(o rect) bool {
	return r.min.x < o.max.x && o.min.x < r.max.x && r.min.y < o.max.y && o.min.y < r.max.y
}

func (r rect) holds(o rect) bool {
	return r.min.x <= o.min.x && o.max.x <= r.max.x && r.min.y <= o.min.y && o.max.y <= r.max.y
}

func (r rect) outline() []xy {
	return []xy{r.min, {r.max.x, r.min.y}, r.max, {r.min.x, r.max.y}, r.min}
}

// canvas draws in the units of the page.
type canvas struct {
	image *image.RGBA
	zoom  float64 // pixels per unit
}

func (c canvas) pixels(r rect) image.Rectangle {
	round := func(v float64) int { return int(math.Round(v * c.zoom)) }
	return image.Rect(round(r.min.x), round(r.min.y), round(r.max.x), round(r.max.y))
}

// within returns a canvas that draws only inside r.
func (c canvas) within(r rect) canvas {
	c.image = c.image.SubImage(c.pixels(r)).(*image.RGBA)
	return c
}

// block fills whole pixels, so that neighbours leave no seam.
func (c canvas) block(r rect, ink color.Color) {
	draw.Draw(c.image, c.pixels(r), image.NewUniform(ink), image.Point{}, draw.Src)
}

// fill paints polygons. Those that wind the other way are holes.
func (c canvas) fill(ink color.Color, polygons ...[]xy) {
	c.copyFrom(image.NewUniform(ink), polygons...)
}

// copyFrom paints polygons with what source has at the same pixels.
func (c canvas) copyFrom(source image.Image, polygons ...[]xy) {
	var area image.Rectangle
	for _, polygon := range polygons {
		for _, p := range polygon {
			area = area.Union(c.pixels(rect{p, p}).Inset(-1))
		}
	}
	if area = area.Intersect(c.image.Rect); area.Empty() {
		return
	}
	r := vector.NewRasterizer(area.Dx(), area.Dy())
	for _, polygon := range polygons {
		to := r.MoveTo
		for _, p := range polygon {
			to(float32(p.x*c.zoom-float64(area.Min.X)), float32(p.y*c.zoom-float64(area.Min.Y)))
			to = r.LineTo
		}
		r.ClosePath()
	}
	r.Draw(c.image, area, source, area.Min)
}

func (c canvas) stroke(ink color.Color, width float64, lines ...[]xy) {
	var strips [][]xy
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			if length := math.Hypot(b.x-a.x, b.y-a.y); length > 0 {
				x, y := (b.y-a.y)/length*width/2, (a.x-b.x)/length*width/2
				strips = append(strips, []xy{a.plus(x, y), b.plus(x, y), b.plus(-x, -y), a.plus(-x, -y)})
			}
		}
	}
	c.fill(ink, strips...)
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
