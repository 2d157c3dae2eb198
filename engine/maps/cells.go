package maps

import (
	"cmp"
	"image"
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
	if p.figure.Interpolated {
		p.drawSurface(on)
	} else {
		p.drawBlocks(on)
	}
	p.hatch(paleHatchInk, on.thinRuns(p.cells)...) // in one ink, since a change of ink would look like a border
}

// thinRuns joins the thin cells that follow each other in a row, which keeps an SVG small.
func (p projection) thinRuns(cells []Cell) (outlines [][]xy) {
	var last rect
	for i := range cells {
		if !cells[i].Thin {
			continue
		}
		for _, r := range p.rects(nil, &cells[i]) {
			if len(outlines) > 0 && last.min.y == r.min.y && last.max.y == r.max.y && math.Abs(last.max.x-r.min.x) < 1e-6 {
				r.min, outlines = last.min, outlines[:len(outlines)-1]
			}
			last, outlines = r, append(outlines, r.outline())
		}
	}
	return outlines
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
