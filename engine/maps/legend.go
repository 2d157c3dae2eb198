package maps

import (
	"math"

	"geokde/engine/geo"
)

const credit = "Outlines: Natural Earth · Places: GeoNames (CC BY 4.0)"

func (p *page) drawLegend(label string, colours *ramp) {
	const width, height = 700, 20
	s := p.style(19, darkGrey)
	bar := rect{min: xy{leftMargin, p.frame.max.y + 92}}
	bar.max = bar.min.plus(width, height)
	heading := p.style(21, black)
	p.paragraph(heading, heading.lines(label, width+100, 1), bar.min.y-heading.lineHeight()-6)
	for i, ink := range &colours.colours {
		p.block(rect{bar.min.plus(width*float64(i)/float64(len(colours.colours)), 0), bar.max}, ink)
	}
	p.stroke(grey, 1, bar.outline())
	for _, tick := range colours.ticks() {
		at := bar.min.plus(width*colours.position(tick), height)
		p.stroke(darkGrey, 1.2, []xy{at, at.plus(0, 7)})
		p.text(s, colours.label(tick), at.plus(0, 22), alignCentre)
	}
}

// drawKey explains the kinds of mark in use, and credits the data. The marks are in order of kind.
func (p *page) drawKey(marks []Mark) {
	s := p.style(19, darkGrey)
	at := p.frame.max.plus(0, 92)
	for i := len(marks) - 1; i >= 0; i-- {
		if kind := marks[i].Kind; i == 0 || marks[i-1].Kind != kind {
			p.text(s, kindNames[kind], at, alignRight)
			at.x -= s.width(kindNames[kind]) + symbols[kind].radius + 12
			p.symbol(kind, at)
			at.x -= 40
		}
	}
	p.text(p.style(15, grey), credit, p.frame.max.plus(0, 135), alignRight)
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
	right := left.plus(km*perKm, 0)
	p.stroke(black, 2, []xy{left.plus(0, -8), left, right, right.plus(0, -8)})
	p.label(p.style(17, black), number(km)+" km", xy{(left.x + right.x) / 2, left.y - 17})
	p.labels.taken = append(p.labels.taken, rect{left.plus(-4, -30), right.plus(4, 4)})
}
