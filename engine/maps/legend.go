package maps

import (
	"cmp"
	"image"
	"math"
	"slices"

	"geokde/engine/geo"
)

const credit = "Outlines: Natural Earth · Places: GeoNames (CC BY 4.0)"

func (p *page) drawLegend() {
	const width, height = 700, 20
	s, colours := p.style(19, darkGrey), p.colours
	bar := rect{min: xy{leftMargin, p.frame.max.y + 92}}
	bar.max = bar.min.plus(width, height)
	heading := p.style(21, black)
	p.paragraph(paragraph{heading, heading.lines(p.figure.Legend, mapWidth, 1)}, bar.min.y-heading.lineHeight()-6)
	shades := image.NewRGBA(image.Rect(0, 0, len(colours.colours), 1))
	for i, ink := range &colours.colours {
		shades.SetRGBA(i, 0, ink)
	}
	p.picture(shades, bar)
	p.stroke(grey, 1, bar.outline())
	free := math.Inf(-1) // where the last label ends
	for _, tick := range colours.ticks() {
		at, label := bar.min.plus(width*colours.position(tick), height), colours.label(tick)
		p.stroke(darkGrey, 1.2, []xy{at, at.plus(0, 7)})
		if half := s.width(label) / 2; at.x-half > free+8 {
			p.text(s, label, at.plus(0, 22), alignCentre)
			free = at.x + half
		}
	}
	for end, pole := range p.figure.Poles {
		for _, line := range heading.lines(pole, width/2, 1) {
			p.text(heading, line, bar.min.plus(float64(end)*width, height+22+polesHeight+2), float64(end))
		}
	}
}

// drawKey explains the hatching and the kinds of mark in use, and credits the data. The marks are in order of kind.
func (p *page) drawKey(marks []Mark) {
	const swatch, gap = 13, 12
	s := p.style(19, darkGrey)
	at := p.frame.max.plus(0, 102)
	entry := func(label string, radius float64, draw func(centre xy)) {
		p.text(s, label, at, alignRight)
		at.x -= s.width(label) + gap + radius
		draw(at)
		at.x -= radius + 2*gap
	}
	for i := len(marks) - 1; i >= 0; i-- {
		if kind := marks[i].Kind; i == 0 || marks[i-1].Kind != kind {
			entry(kindNames[kind], symbols[kind].radius, func(centre xy) { p.symbol(kind, centre) })
		}
	}
	thinDot := slices.ContainsFunc(p.areas, func(a Area) bool { return a.Thin && !math.IsNaN(a.Value) && a.isDot() })
	thinShape := slices.ContainsFunc(p.areas, func(a Area) bool { return a.Thin && !math.IsNaN(a.Value) && !a.isDot() })
	for _, label := range s.lines(cmp.Or(p.figure.ThinLabel, "thin evidence"), maxLabelWidth, 1) {
		if thinShape || slices.ContainsFunc(p.cells, func(c Cell) bool { return c.Thin }) {
			entry(label, swatch, func(centre xy) {
				outline := around(centre, swatch, swatch).outline()
				if thinShape {
					p.hatch(hatchInk, outline)
				} else {
					p.fill(grey, outline)
					p.hatch(paleHatchInk, outline)
				}
				p.stroke(grey, 1, outline)
			})
		} else if thinDot {
			entry(label, 2*leastDot, func(centre xy) { p.ring(grey, centre, 2*leastDot) })
		}
	}
	if most := p.mostInADot(); most > 1 {
		count := math.Pow10(int(math.Log10(most / 2)))
		radius := largestDot * math.Sqrt(count/most)
		entry(number(count)+" "+cmp.Or(p.figure.CountUnit, "posts"), radius, func(centre xy) {
			p.fill(seaInk, circle(centre, radius))
			p.stroke(darkGrey, 0.8, circle(centre, radius))
		})
	}
	p.text(p.style(15, grey), credit, xy{p.frame.max.x, p.sheet.max.y - 28}, alignRight)
}

func (p *page) drawAxes() {
	const tick = 6
	s := p.style(16, grey)
	p.stroke(darkGrey, 1.2, p.frame.outline())
	for _, lon := range multiples(degreeStep(170/p.perLon), p.view.West, p.view.West+p.view.Width()) {
		at := p.plane(lon, p.view.South)
		p.stroke(darkGrey, 1.2, []xy{at, at.plus(0, tick)})
		p.text(s, degrees(math.Remainder(lon, 360), "W", "E"), at.plus(0, tick+14), alignCentre)
	}
	for _, lat := range multiples(degreeStep(110/p.perLat), p.view.South, p.view.North) {
		at := p.plane(p.view.West, lat)
		p.stroke(darkGrey, 1.2, []xy{at, at.plus(-tick, 0)})
		p.text(s, degrees(lat, "S", "N"), at.plus(-tick-4, 0), alignRight)
	}
}

// degreeStep rounds up to a step that divides a half turn.
func degreeStep(least float64) float64 {
	if least > 20 {
		return 30 * math.Ceil(min(least, 90)/30)
	}
	return roundUp(least)
}

func degrees(v float64, negative, positive string) string {
	text := number(math.Abs(v)) + "°"
	switch {
	case v == 0 || text == "180°":
		return text
	case v < 0:
		return text + negative
	}
	return text + positive
}

// drawScaleBar is for views small enough to have one scale.
func (p *page) drawScaleBar() {
	if p.view.North-p.view.South > 35 || squeeze(p.view) < 0.3 {
		return
	}
	perKm := p.perLat / geo.Km(geo.Point{}, geo.Point{Lat: 1})
	km := roundUp(90 / perKm)
	left := xy{p.frame.min.x + 28, p.frame.max.y - 24}
	if len(p.insets) > 0 {
		left.x = p.frame.max.x - 28 - km*perKm
	}
	right := left.plus(km*perKm, 0)
	p.stroke(black, 2, []xy{left.plus(0, -8), left, right, right.plus(0, -8)})
	p.label(p.style(17, black), number(km)+" km", xy{(left.x + right.x) / 2, left.y - 17})
	p.labels.taken = append(p.labels.taken, rect{left.plus(-4, -30), right.plus(4, 4)})
}
