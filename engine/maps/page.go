package maps

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/clip"
	"github.com/paulmach/orb/simplify"

	"geokde/engine/places"
)

// The limits of a picture's width, in pixels.
const MinWidth, MaxWidth = 400, 8000

// The page, in its own units.
const (
	pageWidth    = 1600
	leftMargin   = 84
	mapWidth     = pageWidth - leftMargin - 36
	topMargin    = 26
	footerHeight = 170
	polesHeight  = 24 // of the legend's further line
	smallestCell = 4
)

var (
	black        = color.RGBA{20, 20, 24, 255}
	darkGrey     = color.RGBA{66, 68, 74, 255}
	grey         = color.RGBA{112, 116, 122, 255}
	plateInk     = color.NRGBA{255, 255, 255, 225}
	wordInk      = color.RGBA{12, 62, 150, 255}
	seaInk       = color.RGBA{226, 235, 241, 255}
	veilInk      = color.NRGBA{seaInk.R, seaInk.G, seaInk.B, 200}
	landInk      = color.RGBA{252, 252, 250, 255}
	casingInk    = color.NRGBA{255, 255, 255, 130} // shows borders on dark cells
	borderInk    = color.NRGBA{70, 76, 86, 170}
	hatchInk     = color.NRGBA{50, 52, 60, 150}
	paleHatchInk = color.NRGBA{255, 255, 255, 225}
	regionInk    = color.NRGBA{70, 76, 86, 85}
)

// page is a figure laid out as a picture.
type page struct {
	canvas
	projection
	figure    *Figure
	cells     []Cell // those to colour
	areas     []Area // those in view
	insets    []projection
	colours   *ramp // nil when nothing is coloured
	sheet     rect
	header    [2]paragraph
	labels    labeller
	zoom      float64 // pixels per unit
	anyScript bool
}

type paragraph struct {
	style style
	lines []string
}

func (f *Figure) width() int { return cmp.Or(f.Width, pageWidth) }

func (p *page) style(size float64, ink color.Color) style {
	s := newStyle(size, p.zoom, ink)
	s.anyScript = p.anyScript
	return s
}

func (f *Figure) newPage(zoom float64, anyScript bool) (*page, error) {
	if width := f.width(); width < MinWidth || width > MaxWidth {
		return nil, fmt.Errorf("map: a width of %d pixels is out of range: use %d to %d", width, MinWidth, MaxWidth)
	}
	cells, err := f.shown()
	if err != nil {
		return nil, err
	}
	p := &page{figure: f, zoom: zoom, anyScript: anyScript}
	title, caption := p.style(32, black), p.style(23, darkGrey)
	p.header = [...]paragraph{{title, title.lines(f.Title, mapWidth, 2)}, {caption, caption.lines(f.Caption, mapWidth, 3)}}
	top := topMargin + p.header[0].height() + p.header[1].height() + 12
	p.projection = project(f.view(cells), xy{leftMargin, math.Round(top)}, mapWidth)
	p.insets = insetsOf(p.projection, f.Areas)
	p.labels.frame = p.frame
	p.sheet = rect{max: xy{pageWidth, p.frame.max.y + footerHeight}}
	if f.Poles != [2]string{} {
		p.sheet.max.y += polesHeight
	}
	views := []places.Box{p.view}
	for _, inset := range p.insets {
		views = append(views, inset.view)
	}
	p.cells, p.areas = inView(cells, p.view), areasIn(f.Areas, views...)
	p.colours = f.ramp(p.cells, p.areas)
	return p, nil
}

func (p *page) draw(c canvas) {
	p.canvas = c
	p.blocks(color.White, p.sheet)
	p.paragraph(p.header[1], p.paragraph(p.header[0], topMargin))
	p.drawMap(p.projection)
	for _, inset := range p.insets {
		p.drawMap(inset)
		p.stroke(darkGrey, 1.2, inset.frame.outline())
		p.labels.taken = append(p.labels.taken, inset.frame)
	}
	if p.colours != nil {
		p.drawLegend()
	}
	p.drawAxes()
	p.drawScaleBar()
	marks := p.visibleMarks()
	p.drawMarks(marks)
	if len(p.areas) > 0 {
		p.nameAreas()
	} else {
		p.drawCities()
	}
	p.drawKey(marks)
}

// drawMap draws what lies in a frame, but for the text.
func (p *page) drawMap(on projection) {
	land := on.trace(places.Outlines(), p.zoom)
	borderWidth := max(0.55, 1.3-on.view.Width()/400)
	p.within(on.frame, func() {
		p.blocks(seaInk, on.frame)
		p.fill(landInk, land...)
		if len(p.cells) > 0 {
			if p.drawCells(on); p.figure.Smoothed {
				// Fading what a kernel has spilled offshore lets coasts stand out and islands still show.
				p.fillAround(veilInk, on.frame, land...)
			}
		}
		p.drawShapes(on)
		p.drawRegions(on, borderWidth)
		p.stroke(casingInk, 2.2*borderWidth, land...)
		p.stroke(borderInk, borderWidth, land...)
		p.drawDots(on)
	})
}

func (g paragraph) height() float64 { return g.style.lineHeight() * float64(len(g.lines)) }

// paragraph draws lines downwards from y, and returns where they end.
func (p *page) paragraph(g paragraph, y float64) float64 {
	for _, line := range g.lines {
		p.text(g.style, line, xy{leftMargin, y + g.style.lineHeight()/2}, alignLeft)
		y += g.style.lineHeight()
	}
	return y
}

// trace returns the parts of rings that are in view, with no more detail than pixels of the zoom show.
func (p projection) trace(rings []orb.Ring, zoom float64) (lines [][]xy) {
	const overhang = 4 // so that the edges that clipping adds are out of sight
	lon, lat := overhang/p.perLon, overhang/p.perLat
	thin := simplify.DouglasPeucker(0.3 / zoom / p.perLat)
	for _, ring := range rings {
		bound := ring.Bound()
		for _, turn := range turns {
			window := orb.Bound{
				Min: orb.Point{p.view.West - turn - lon, p.view.South - lat},
				Max: orb.Point{p.view.West - turn + p.view.Width() + lon, p.view.North + lat},
			}
			if !window.Intersects(bound) {
				continue
			}
			var line []xy
			for _, point := range thin.Ring(clip.Ring(window, ring.Clone())) {
				line = append(line, p.plane(point.Lon()+turn, point.Lat()))
			}
			if len(line) > 2 {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
