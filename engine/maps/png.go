package maps

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"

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
	smallestCell = 4
)

var (
	black     = color.RGBA{20, 20, 24, 255}
	darkGrey  = color.RGBA{66, 68, 74, 255}
	grey      = color.RGBA{112, 116, 122, 255}
	plateInk  = color.NRGBA{255, 255, 255, 225}
	wordInk   = color.RGBA{12, 62, 150, 255}
	seaInk    = color.RGBA{226, 235, 241, 255}
	landInk   = color.RGBA{252, 252, 250, 255}
	casingInk = color.NRGBA{255, 255, 255, 90} // shows borders on dark cells
	borderInk = color.NRGBA{70, 76, 86, 170}
)

// page is a picture being drawn.
type page struct {
	canvas
	projection
	labels labeller
}

func (p *page) style(size float64, ink color.Color) style { return newStyle(size, p.zoom, ink) }

// WritePNG draws the figure.
func (f *Figure) WritePNG(w io.Writer) error {
	p, err := f.draw()
	if err != nil {
		return err
	}
	return png.Encode(w, p.image)
}

func (f *Figure) draw() (*page, error) {
	width := cmp.Or(f.Width, pageWidth)
	if width < MinWidth || width > MaxWidth {
		return nil, fmt.Errorf("map: a width of %d pixels is out of range: use %d to %d", width, MinWidth, MaxWidth)
	}
	cells, err := f.shown()
	if err != nil {
		return nil, err
	}
	p := &page{canvas: canvas{zoom: float64(width) / pageWidth}}
	title, caption := p.style(32, black), p.style(23, darkGrey)
	titleLines, captionLines := title.lines(f.Title, mapWidth, 2), caption.lines(f.Caption, mapWidth, 3)
	header := title.lineHeight()*float64(len(titleLines)) + caption.lineHeight()*float64(len(captionLines))
	p.projection = project(f.view(cells), xy{leftMargin, math.Round(topMargin + header + 12)}, mapWidth)
	p.labels.frame = p.frame

	sheet := rect{max: xy{pageWidth, p.frame.max.y + footerHeight}}
	p.image = image.NewRGBA(p.pixels(sheet))
	p.block(sheet, color.White)
	y := p.paragraph(title, titleLines, topMargin)
	p.paragraph(caption, captionLines, y)

	cells = inView(cells, p.view)
	land := p.outlines()
	inside := p.within(p.frame)
	inside.block(p.frame, seaInk)
	inside.fill(landInk, land...)
	if len(cells) > 0 {
		colours := newRamp(f.Scale, cells)
		if p.drawCells(cells, colours); f.Smoothed {
			p.veilSea(land)
		}
		p.drawLegend(f.Legend, colours)
	}
	borderWidth := max(0.55, 1.3-p.view.Width()/400)
	inside.stroke(casingInk, 2.2*borderWidth, land...)
	inside.stroke(borderInk, borderWidth, land...)
	p.drawAxes()
	p.drawScaleBar()
	marks := visibleMarks(f.Marks, p.view)
	p.drawMarks(marks)
	p.drawCities()
	p.drawKey(marks)
	return p, nil
}

// veilSea fades what a kernel has spilled offshore, so that coasts stand out and islands still show.
func (p *page) veilSea(land [][]xy) {
	unveiled := *p.image
	unveiled.Pix = slices.Clone(unveiled.Pix)
	inside := p.within(p.frame)
	inside.fill(color.NRGBA{seaInk.R, seaInk.G, seaInk.B, 200}, p.frame.outline())
	inside.copyFrom(&unveiled, land...)
}

// paragraph draws lines downwards from y, and returns where they end.
func (p *page) paragraph(s style, lines []string, y float64) float64 {
	for _, line := range lines {
		p.text(s, line, xy{leftMargin, y + s.lineHeight()/2}, alignLeft)
		y += s.lineHeight()
	}
	return y
}

// outlines returns the countries in view.
func (p *page) outlines() (land [][]xy) {
	const overhang = 4 // so that the edges that clipping adds are out of sight
	lon, lat := overhang/p.perLon, overhang/p.perLat
	thin := simplify.DouglasPeucker(0.3 / p.zoom / p.perLat)
	for _, ring := range places.Outlines() {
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
			land = append(land, line)
		}
	}
	return land
}

func (p *page) drawCells(cells []Cell, colours *ramp) {
	slices.SortStableFunc(cells, func(a, b Cell) int {
		return cmp.Compare(colours.prominence(a.Value), colours.prominence(b.Value))
	})
	inside := p.within(p.frame)
	for _, c := range cells {
		for _, turn := range turns {
			r := rect{p.plane(c.West+turn, c.North), p.plane(c.West+turn+c.Width(), c.South)}
			if r.overlaps(p.frame) {
				x, y := max(0, smallestCell-(r.max.x-r.min.x))/2, max(0, smallestCell-(r.max.y-r.min.y))/2
				inside.block(rect{r.min.plus(-x, -y), r.max.plus(x, y)}, colours.colour(c.Value))
			}
		}
	}
}
