package places

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"geokde/engine/geo"
)

// polygons tells which of some shapes holds a point. It is a tree of boxes around polygons, each of whose rings is a
// tree of boxes around runs of edges, so that it takes memory in proportion to the points.
type polygons struct {
	box   Box
	parts []part // the middle of a span is the root of its tree
}

type part struct {
	rings        []ring
	own, subtree orb.Bound
	shape        int
}

type ring struct {
	points orb.Ring    // closed
	boxes  []orb.Bound // the halves of node n are 2n+1 and 2n+2
}

const leafEdges = 16

func newPolygons(shapes []orb.MultiPolygon) (*polygons, error) {
	s := new(polygons)
	var boxes []Box
	for i, shape := range shapes {
		for _, polygon := range shape {
			p := part{shape: i}
			for _, points := range polygon {
				// Past ±180 is a common way to draw across the date line.
				if j := slices.IndexFunc(points, func(a orb.Point) bool { return math.Abs(a.Lat()) > 90 || math.Abs(a.Lon()) > 360 }); j >= 0 {
					return nil, fmt.Errorf("%v is not [longitude, latitude] in degrees; save the file in WGS 84 (EPSG:4326)", points[j])
				}
				if len(points) > 2 {
					p.rings = append(p.rings, newRing(points))
				}
			}
			if len(p.rings) == 0 {
				continue
			}
			b := p.rings[0].boxes[0]
			switch {
			case b.Top() == b.Bottom():
				continue
			case b.Right()-b.Left() >= 360:
				boxes = append(boxes, Box{-180, b.Bottom(), 180, b.Top()})
			default:
				boxes = append(boxes, Box{math.Remainder(b.Left(), 360), b.Bottom(), math.Remainder(b.Right(), 360), b.Top()})
			}
			p.own = b
			s.parts = append(s.parts, p)
		}
	}
	if len(boxes) == 0 {
		return nil, errors.New("it has no Polygon or MultiPolygon with an area; points and lines enclose nothing")
	}
	s.box = Enclose(boxes)
	arrange(s.parts, 0)
	return s, nil
}

func arrange(parts []part, axis int) {
	if len(parts) == 0 {
		return
	}
	slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(a.own.Center()[axis], b.own.Center()[axis]) })
	middle := len(parts) / 2
	root := &parts[middle]
	root.subtree = root.own
	for i := range parts {
		root.subtree = root.subtree.Union(parts[i].own)
	}
	arrange(parts[:middle], 1-axis)
	arrange(parts[middle+1:], 1-axis)
}

func newRing(points orb.Ring) ring {
	if points[0] != points[len(points)-1] {
		points = append(slices.Clip(points), points[0])
	}
	nodes := 1
	for edges := len(points) - 1; edges > leafEdges; edges = (edges + 1) / 2 {
		nodes = 2*nodes + 1
	}
	r := ring{points, make([]orb.Bound, nodes)}
	r.enclose(0, 0, len(points)-1)
	return r
}

func (r *ring) enclose(node, first, last int) orb.Bound {
	if middle := (first + last) / 2; last-first > leafEdges {
		r.boxes[node] = r.enclose(2*node+1, first, middle).Union(r.enclose(2*node+2, middle, last))
	} else {
		r.boxes[node] = r.points[first : last+1].Bound()
	}
	return r.boxes[node]
}

// crosses reports whether a ray going east from p crosses a run of edges an odd number of times.
func (r *ring) crosses(p orb.Point, node, first, last int) bool {
	straddles := func(a, b orb.Point) bool { return a.Lat() <= p.Lat() != (b.Lat() <= p.Lat()) }
	switch b, middle := &r.boxes[node], (first+last)/2; {
	case p.Lat() < b.Bottom() || p.Lat() >= b.Top() || p.Lon() >= b.Right():
		return false
	case p.Lon() < b.Left():
		return straddles(r.points[first], r.points[last])
	case last-first > leafEdges:
		return r.crosses(p, 2*node+1, first, middle) != r.crosses(p, 2*node+2, middle, last)
	}
	odd := false
	for i := first; i < last; i++ {
		south, north := r.points[i], r.points[i+1]
		if !straddles(south, north) {
			continue
		}
		if south.Lat() > north.Lat() {
			south, north = north, south
		}
		odd = odd != ((p.Lon()-south.Lon())*(north.Lat()-south.Lat()) < (p.Lat()-south.Lat())*(north.Lon()-south.Lon()))
	}
	return odd
}

// firstHolding returns the lowest number of a shape that holds p, or least when none is lower.
func firstHolding(parts []part, p orb.Point, least int) int {
	middle := len(parts) / 2
	if len(parts) == 0 || !parts[middle].subtree.Contains(p) {
		return least
	}
	if root := &parts[middle]; root.shape < least && root.own.Contains(p) {
		inside := false
		for i := range root.rings {
			r := &root.rings[i]
			inside = inside != r.crosses(p, 0, 0, len(r.points)-1)
		}
		if inside {
			least = root.shape
		}
	}
	return firstHolding(parts[middle+1:], p, firstHolding(parts[:middle], p, least))
}

// at returns the first shape that holds p.
func (s *polygons) at(p geo.Point) (shape int, ok bool) {
	if !s.box.Contains(p) {
		return 0, false
	}
	shape = firstHolding(s.parts, orb.Point{p.Lon, p.Lat}, math.MaxInt)
	if shape = firstHolding(s.parts, orb.Point{p.Lon - math.Copysign(360, p.Lon), p.Lat}, shape); shape == math.MaxInt {
		return 0, false
	}
	return shape, true
}

func (s *polygons) Contains(p geo.Point) bool {
	_, ok := s.at(p)
	return ok
}

func (s *polygons) bounds() Box { return s.box }
