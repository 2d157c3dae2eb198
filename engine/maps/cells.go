package maps

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
)

// rects are where a cell lies in the frame: twice, if the view goes round the globe and cuts it.
func (p projection) rects(all []rect, c *Cell) []rect {
	for _, turn := range turns {
		if r := (rect{p.plane(c.West+turn, c.North), p.plane(c.West+turn+c.Width(), c.South)}); r.overlaps(p.frame) {
			all = append(all, r)
		}
	}
	return all
}

func (p *page) drawCells(on projection) {
	var thin thinParts
	for i := range p.cells {
		if c := &p.cells[i]; c.Thin {
			for _, r := range on.rects(nil, c) {
				thin.addBlock(p.colours.colour(c.Value), r)
			}
		}
	}
	if p.figure.Interpolated {
		p.drawSurface(on)
	} else {
		p.drawBlocks(on)
	}
	thin.hatch(p.canvas)
}

// drawBlocks enlarges cells that would be too small to see, and draws the most prominent last.
func (p *page) drawBlocks(on projection) {
	cells := slices.Clone(p.cells)
	slices.SortStableFunc(cells, func(a, b Cell) int {
		return cmp.Compare(p.colours.prominence(a.Value), p.colours.prominence(b.Value))
	})
	var alike []rect
	for i := range cells {
		alike = on.rects(alike, &cells[i])
		ink := p.colours.colour(cells[i].Value)
		if i+1 < len(cells) && p.colours.colour(cells[i+1].Value) == ink {
			continue
		}
		for j, r := range alike {
			x, y := max(0, smallestCell-r.size().x)/2, max(0, smallestCell-r.size().y)/2
			alike[j] = rect{r.min.plus(-x, -y), r.max.plus(x, y)}
		}
		p.blocks(ink, alike...)
		alike = alike[:0]
	}
}

// drawSurface makes an image with one pixel for each cell of the grid, and stretches it over the frame.
func (p *page) drawSurface(on projection) {
	const finest = 0.5 // units of the page; this bounds the image
	first := &p.cells[0]
	pixel := xy{max(finest, first.Width()*on.perLon), max(finest, (first.North-first.South)*on.perLat)}
	corner, frame := on.plane(first.West, first.North), on.frame
	origin := corner.plus(math.Floor((frame.min.x-corner.x)/pixel.x)*pixel.x, math.Floor((frame.min.y-corner.y)/pixel.y)*pixel.y)
	columns, rows := math.Ceil((frame.max.x-origin.x)/pixel.x), math.Ceil((frame.max.y-origin.y)/pixel.y)
	surface := image.NewRGBA(image.Rect(0, 0, int(columns), int(rows)))
	var rects []rect
	for i := range p.cells {
		rects = on.rects(rects[:0], &p.cells[i])
		for _, r := range rects {
			at := r.centre()
			surface.SetRGBA(int((at.x-origin.x)/pixel.x), int((at.y-origin.y)/pixel.y), p.colours.colour(p.cells[i].Value))
		}
	}
	p.picture(surface, rect{origin, origin.plus(columns*pixel.x, rows*pixel.y)})
}

// thinParts gathers what is to be hatched: in a dark ink over light colours, and in white over dark ones.
type thinParts struct{ light, dark [][]xy }

func (t *thinParts) over(ink color.RGBA) *[][]xy {
	if color.GrayModel.Convert(ink).(color.Gray).Y < 125 {
		return &t.dark
	}
	return &t.light
}

func (t *thinParts) add(ink color.RGBA, polygons ...[]xy) {
	parts := t.over(ink)
	*parts = append(*parts, polygons...)
}

// addBlock joins r to the block before it where they make one rectangle, which keeps an SVG small.
func (t *thinParts) addBlock(ink color.RGBA, r rect) {
	if parts := *t.over(ink); len(parts) > 0 {
		if last := boundsOf(parts[len(parts)-1]); last.min.y == r.min.y && last.max.y == r.max.y && math.Abs(last.max.x-r.min.x) < 1e-6 {
			parts[len(parts)-1] = rect{last.min, r.max}.outline()
			return
		}
	}
	t.add(ink, r.outline())
}

func (t *thinParts) hatch(c canvas) {
	c.hatch(color.NRGBA{50, 52, 60, 150}, t.light...)
	c.hatch(color.NRGBA{255, 255, 255, 200}, t.dark...)
}
