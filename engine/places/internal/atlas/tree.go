package atlas

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"geokde/engine/geo"
)

// Site is a point that competes for its surroundings. A heavier one reaches further.
type Site struct {
	geo.Point
	Weight uint16
	Label  uint32 // what the site stands for; the tree only hands it back
}

// Tree is a priority k-d tree of sites. A subtree is its heaviest site, then the lower half of the others, then
// the upper half. A node is latitude, longitude and the split between the halves (int32, in units), the label
// (uint32), the weight (uint16) and the axis of the split (uint8).
type Tree []byte

const (
	nodeSize       = 19
	unitsPerDegree = 1000
	halfTurn       = 180 * unitsPerDegree
	kmPerUnit      = geo.EarthRadiusKm * math.Pi / halfTurn

	// Closer than blur (5 km), distance hardly counts, since the point is itself a guess.
	blur = 45
	// Beyond reach (30 km), distance counts for much more than weight.
	reach = 270
)

// position is latitude and longitude in units.
type position [2]int64

func positionOf(p geo.Point) position {
	return position{int64(math.Round(p.Lat * unitsPerDegree)), int64(math.Round(p.Lon * unitsPerDegree))}
}

// AppendTree appends the tree of sites to t, and reorders sites.
func AppendTree(t Tree, sites []Site) Tree {
	if len(sites) == 0 {
		return t
	}
	low, high := positionOf(sites[0].Point), positionOf(sites[0].Point)
	for i, s := range sites {
		for axis, v := range positionOf(s.Point) {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
		if s.Weight > sites[0].Weight {
			sites[0], sites[i] = s, sites[0]
		}
	}
	axis := 0
	if high[1]-low[1] > high[0]-low[0] {
		axis = 1
	}
	root, rest := sites[0], sites[1:]
	slices.SortStableFunc(rest, func(a, b Site) int {
		return cmp.Compare(positionOf(a.Point)[axis], positionOf(b.Point)[axis])
	})
	var split int64
	if len(rest) > 0 {
		split = positionOf(rest[len(rest)/2].Point)[axis]
	}
	at := positionOf(root.Point)
	for _, v := range []uint32{uint32(at[0]), uint32(at[1]), uint32(split), root.Label} {
		t = binary.LittleEndian.AppendUint32(t, v)
	}
	t = append(binary.LittleEndian.AppendUint16(t, root.Weight), uint8(axis))
	return AppendTree(AppendTree(t, rest[:len(rest)/2]), rest[len(rest)/2:])
}

// Best returns the label of the site with the strongest claim to p, and roughly its distance.
// Among sites of equal weight that is the nearest. The tree must not be empty.
func (t Tree) Best(p geo.Point) (label uint32, km float64) {
	s := search{from: positionOf(p), cost: math.Inf(1)}
	// Bhaskara's cosine, in integers so that every CPU agrees.
	lat2 := s.from[0] * s.from[0]
	s.cos = (halfTurn*halfTurn - 4*lat2) << 16 / (halfTurn*halfTurn + lat2)
	s.visit(t, position{})

	lon := s.from[1]
	if lon > 0 {
		s.from[1] -= 2 * halfTurn
	} else {
		s.from[1] += 2 * halfTurn
	}
	s.visit(t, position{0, halfTurn - max(lon, -lon)}) // across the date line
	return s.label, math.Sqrt(float64(s.squared)) * kmPerUnit
}

type search struct {
	from    position
	cos     int64 // of the latitude, times 1<<16
	cost    float64
	squared int64
	label   uint32
}

// visit searches a subtree whose sites are all at least gap away.
func (s *search) visit(t Tree, gap position) {
	if len(t) == 0 {
		return
	}
	weight := binary.LittleEndian.Uint16(t[16:])
	if cost(s.square(gap), weight) >= s.cost {
		return
	}
	squared := s.square(position{t.int(0) - s.from[0], t.int(4) - s.from[1]})
	if c := cost(squared, weight); c < s.cost {
		s.cost, s.squared, s.label = c, squared, binary.LittleEndian.Uint32(t[12:])
	}
	axis, rest := t[18], t[nodeSize:]
	middle := len(rest) / nodeSize / 2 * nodeSize
	near, far, beyond := rest[:middle], rest[middle:], t.int(8)-s.from[axis]
	if beyond < 0 {
		near, far, beyond = far, near, -beyond
	}
	s.visit(near, gap)
	gap[axis] = max(gap[axis], beyond)
	s.visit(far, gap)
}

func (s *search) square(d position) int64 {
	east := max(d[1], -d[1]) * s.cos >> 16
	return d[0]*d[0] + east*east
}

// cost adds no floats, so there is nothing for a CPU to fuse.
func cost(squared int64, weight uint16) float64 {
	return float64(squared+blur*blur) * float64(squared+reach*reach) / float64(weight)
}

func (t Tree) int(offset int) int64 { return int64(int32(binary.LittleEndian.Uint32(t[offset:]))) }
