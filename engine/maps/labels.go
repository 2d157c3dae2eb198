package maps

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"geokde/engine/places"
)

const maxLabelWidth = 420

// symbols says how each kind of mark looks.
var symbols = [...]struct {
	corners      int
	radius, dent float64
	ink          color.RGBA
	textSize     float64
}{
	Estimate: {10, 19, 0.45, color.RGBA{0, 214, 190, 255}, 26},
	RunnerUp: {32, 8, 1, color.RGBA{255, 255, 255, 255}, 21},
	Word:     {4, 8, 1, color.RGBA{30, 110, 220, 255}, 22},
}

func (p *page) symbol(kind Kind, at xy) {
	s := symbols[kind]
	p.fill(color.White, star(at, s.corners, s.radius+2/s.dent+2, s.dent))
	p.fill(black, star(at, s.corners, s.radius+2/s.dent, s.dent))
	p.fill(s.ink, star(at, s.corners, s.radius, s.dent))
}

// labeller hands out room within a frame.
type labeller struct {
	frame rect
	taken []rect
}

// place finds free room for a label near a point: beside it if possible, else up to rings steps further out.
func (l *labeller) place(at xy, gap float64, size xy, rings int) (room rect, ok bool) {
	const step, diagonal = 22, math.Sqrt2 / 2
	for ring := range rings {
		distance := gap + step*float64(ring)
		for _, side := range [...]xy{{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}} {
			reach := distance
			if side.x != 0 && side.y != 0 {
				reach *= diagonal
			}
			room = around(at.plus(side.x*(reach+size.x/2), side.y*(reach+size.y/2)), size.x/2, size.y/2)
			if l.frame.holds(room) && !slices.ContainsFunc(l.taken, room.overlaps) {
				l.taken = append(l.taken, room)
				return room, true
			}
		}
	}
	return room, false
}

func (s style) box(text string) xy { return xy{s.width(text) + 10, 1.25 * s.size} }

// visibleMarks are those in view, in order of importance. A word that cannot be spelled is left out.
func (p *page) visibleMarks() []Mark {
	s := p.style(symbols[Word].textSize, wordInk)
	marks := slices.DeleteFunc(slices.Clone(p.figure.Marks), func(m Mark) bool {
		return !p.view.Contains(m.Point) || m.Kind == Word && !s.spells(m.Label)
	})
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.Kind, b.Kind) })
	return marks
}

func (p *page) drawMarks(marks []Mark) {
	for _, m := range marks {
		radius := symbols[m.Kind].radius + 3
		p.labels.taken = append(p.labels.taken, around(p.at(m.Point), radius, radius))
	}
	type label struct {
		style style
		text  string
		room  rect
	}
	var labels []label
	for _, m := range marks {
		s := p.style(symbols[m.Kind].textSize, black)
		if m.Kind == Word {
			s.ink = wordInk
		}
		at, gap := p.at(m.Point), symbols[m.Kind].radius+4
		for _, text := range s.lines(m.Label, maxLabelWidth, 1) {
			room, ok := p.labels.place(at, gap, s.box(text), 10)
			if !ok {
				continue
			}
			labels = append(labels, label{s, text, room})
			nearest := xy{max(room.min.x, min(room.max.x, at.x)), max(room.min.y, min(room.max.y, at.y))}
			if math.Hypot(nearest.x-at.x, nearest.y-at.y) > gap+1 {
				p.stroke(color.White, 3.5, []xy{at, nearest})
				p.stroke(s.ink, 1.5, []xy{at, nearest})
			}
		}
	}
	for _, m := range slices.Backward(marks) {
		p.symbol(m.Kind, p.at(m.Point))
	}
	for _, l := range labels {
		p.fill(plateInk, l.room.outline())
		p.text(l.style, l.text, l.room.centre(), alignCentre)
	}
}

// drawCities names a few large, well-spaced cities, for the reader's bearings.
func (p *page) drawCities() {
	const most, spacing, dot, leastPeople = 14, 110, 3, 1000
	if p.view.Width() > 150 {
		return
	}
	s := p.style(17, darkGrey)
	var named []rect
	largest := 0
	for _, id := range places.Largest(leastPeople) {
		city := places.TownAt(id)
		if len(named) == most || city.Population < largest/100 {
			break
		}
		if !p.view.Contains(city.Point) || !Drawable(city.Name) || places.Describe(city.Point).Place != city.Name {
			continue
		}
		largest = max(largest, city.Population)
		at := p.at(city.Point)
		crowded := slices.ContainsFunc(named, around(at, spacing, spacing/2).overlaps)
		if crowded || slices.ContainsFunc(p.labels.taken, around(at, 3*dot, 3*dot).overlaps) {
			continue
		}
		if room, ok := p.labels.place(at, dot+2, s.box(city.Name), 1); ok {
			named = append(named, around(at, dot, dot))
			p.labels.taken = append(p.labels.taken, around(at, dot, dot))
			p.fill(color.White, star(at, 16, dot+1.5, 1))
			p.fill(darkGrey, star(at, 16, dot, 1))
			p.label(s, city.Name, room.centre())
		}
	}
}
