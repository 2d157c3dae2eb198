package maps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// widestRegion is how many degrees a fitted view may span before it shows the whole world.
const widestRegion = 200

// The peopled latitudes.
const worldSouth, worldNorth = -58, 78

var namedViews = [...]struct {
	name                     string
	west, south, east, north float64
}{
	{"world", -180, worldSouth, 180, worldNorth},
	{"africa", -19, -35, 52, 38},
	{"asia", 26, -11, 150, 56},
	{"europe", -12, 35, 42, 70},
	{"north-america", -168, 7, -52, 72},
	{"south-america", -82, -56, -34, 13},
	{"latin-america", -118, -56, -34, 33},
	{"oceania", 112, -48, -170, 0},
	{"middle-east", 25, 12, 63, 42},
	{"east-asia", 97, 18, 146, 50},
	{"south-asia", 60, 5, 98, 37},
	{"southeast-asia", 92, -11, 141, 24},
	{"balkans", 13, 36, 30, 47},
}

// ViewNames lists the names that ParseView knows.
func ViewNames() []string {
	var names []string
	for _, v := range &namedViews {
		names = append(names, v.name)
	}
	return names
}

// ParseView reads one of ViewNames, or whatever places.ParseRegion reads. "" gives the view that fits the data.
// The view of a places.Region is its Heartland.
func ParseView(s string) (places.Box, error) {
	if s == "" {
		return places.Box{}, nil
	}
	for _, v := range &namedViews {
		if strings.EqualFold(v.name, strings.ReplaceAll(s, " ", "-")) {
			return places.Box{West: v.west, South: v.south, East: v.east, North: v.north}, nil
		}
	}
	region, err := places.ParseRegion(s)
	if err != nil {
		return places.Box{}, fmt.Errorf("%w; a view can also be %s", err, strings.Join(ViewNames(), ", "))
	}
	return region.Heartland(), nil
}

// view is the area that a picture must show.
func (f *Figure) view(cells []Cell) places.Box {
	if f.hasView() {
		return pad(f.View, 0.02*extent(f.View))
	}
	if box, ok := fitAreas(f.Areas); ok && len(cells) == 0 {
		if !f.Areas[0].isDot() && len(f.Marks) == 0 && box.Width() <= widestRegion {
			return pad(box, 0.03*extent(box))
		}
		const leastMarginKm = 20
		return Surround(f.Marks, leastMarginKm, box)
	}
	if len(cells) == 0 {
		return Surround(f.Marks, 0)
	}
	return Surround(f.Marks, 2*(cells[0].North-cells[0].South)*kmPerDegree, bulk(cells, f.Scale, mostOfIt))
}

// Surround is a view of the marks and boxes, of which there is at least one, with a margin of leastKm or more.
func Surround(marks []Mark, leastKm float64, boxes ...places.Box) places.Box {
	margin := leastKm / kmPerDegree
	for _, m := range marks {
		boxes = append(boxes, places.Box{West: m.Lon, South: m.Lat, East: m.Lon, North: m.Lat})
		margin = max(margin, 0.5)
	}
	b := places.Enclose(boxes)
	if b.Width() > widestRegion {
		return places.Box{West: -180, South: min(worldSouth, b.South), East: 180, North: max(worldNorth, b.North)}
	}
	return pad(b, max(margin, 0.13*extent(b)))
}

// mostOfIt is the share of the total that a fitted view usually holds.
const mostOfIt = 0.99

// bulk is a box around the cells that hold a share of the total, in each direction.
func bulk(cells []Cell, scale Scale, share float64) places.Box {
	type weighed struct {
		places.Box
		weight float64
	}
	all := make([]weighed, len(cells))
	var total float64
	for i, c := range cells {
		all[i] = weighed{c.Box, c.Value}
		if scale.diverges() {
			all[i].weight = 1
		}
		total += all[i].weight
	}
	// narrow keeps the shortest stretch that holds the share. With turn > 0 it may wrap around.
	narrow := func(position func(places.Box) float64, turn float64) {
		slices.SortFunc(all, func(a, b weighed) int { return cmp.Compare(position(a.Box), position(b.Box)) })
		n := len(all)
		if turn > 0 {
			all = slices.Repeat(all, 2)
		}
		at := func(i int) float64 { return position(all[i].Box) + turn*float64(i/n) }
		best, shortest, sum, end := all[:n], math.Inf(1), 0.0, 0
		for first := range n {
			for ; end < min(len(all), first+n) && sum < share*total; end++ {
				sum += all[end].weight
			}
			if sum >= share*total && at(end-1)-at(first) < shortest {
				best, shortest = all[first:end], at(end-1)-at(first)
			}
			sum -= all[first].weight
		}
		all, total = best, share*total
	}
	narrow(func(b places.Box) float64 { return b.West }, 360)
	narrow(func(b places.Box) float64 { return b.South }, 0)
	boxes := make([]places.Box, len(all))
	for i, c := range all {
		boxes[i] = c.Box
	}
	return places.Enclose(boxes)
}

// squeeze is the length of a degree of longitude in the middle of b, in degrees of latitude.
func squeeze(b places.Box) float64 { return math.Cos((b.South + b.North) / 2 * math.Pi / 180) }

// extent is the longer side of b, in degrees of latitude.
func extent(b places.Box) float64 { return max(b.Width()*squeeze(b), b.North-b.South) }

func pad(b places.Box, degrees float64) places.Box { return grow(b, degrees/squeeze(b), degrees) }

// grow adds to each side of b, as far as the globe goes.
func grow(b places.Box, lon, lat float64) places.Box {
	b.South, b.North = max(-90, b.South-lat), min(90, b.North+lat)
	if b.Width()+2*lon >= 360 {
		b.West, b.East = -180, 180
	} else {
		b.West, b.East = math.Remainder(b.West-lon, 360), math.Remainder(b.East+lon, 360)
	}
	return b
}

func overlaps(a, b places.Box) bool {
	startsIn := func(a, b places.Box) bool { return math.Mod(a.West-b.West+360, 360) < b.Width() }
	return a.South < b.North && b.South < a.North && (startsIn(a, b) || startsIn(b, a))
}

func inView(cells []Cell, view places.Box) []Cell {
	return slices.DeleteFunc(cells, func(c Cell) bool { return !overlaps(c.Box, view) })
}

// projection is equirectangular, true to scale along the middle parallel of its view.
type projection struct {
	view           places.Box
	frame          rect
	perLon, perLat float64
}

// project fills the given width, and widens or heightens the view until it suits a page.
func project(view places.Box, topLeft xy, width float64) projection {
	const flattest, tallest = 0.36, 0.8
	across, up := view.Width()*squeeze(view), view.North-view.South
	view = grow(view, max(0, up/tallest-across)/squeeze(view)/2, max(0, across*flattest-up)/2)
	p := projection{view: view, perLon: width / view.Width()}
	height := math.Round(min(width, (view.North-view.South)*p.perLon/squeeze(view)))
	p.perLat = height / (view.North - view.South)
	p.frame = rect{topLeft, topLeft.plus(width, height)}
	return p
}

// plane places a position without wrapping its longitude.
func (p projection) plane(lon, lat float64) xy {
	return p.frame.min.plus((lon-p.view.West)*p.perLon, (p.view.North-lat)*p.perLat)
}

// at places a point of the view.
func (p projection) at(point geo.Point) xy {
	return p.plane(p.view.West+math.Mod(point.Lon-p.view.West+360, 360), point.Lat)
}

// turns are the shifts of longitude at which a shape may appear.
var turns = [...]float64{-360, 0, 360, 720}
