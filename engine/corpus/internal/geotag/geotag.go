// Package geotag turns the many spellings of a post's position into a point.
package geotag

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/post"
)

// The longest diagonals of a box that counts by its centre. Some cities take in much
// open land, so a place that is marked as one is given more room.
const (
	maxCityKm  = 250
	maxOtherKm = 50
)

// ErrSwapped marks a position that would be valid the other way round.
var ErrSwapped = errors.New("latitude and longitude look swapped; name them with --lat-field and --lon-field")

// Fields holds what a record says about its position, as text. Any may be empty.
type Fields struct {
	Lat, Lon       []byte
	LonLat, LatLon []byte // two numbers, in any brackets
	Pair           []byte // likewise; longitude first, unless it says otherwise
	Box            []byte // the tagged place's corners, as longitude, latitude, ...
	PlaceType      []byte

	Unordered bool // set by Point if it has used Pair, and that did not show its order
}

// Point returns the exact position, or else the centre of a place no larger than a city.
func (f *Fields) Point() (p geo.Point, found bool, err error) {
	if p, err = f.exact(); err != nil {
		return geo.Point{}, false, err
	}
	if p == (geo.Point{}) {
		p = f.placeCentre()
	}
	return p, p != geo.Point{}, nil
}

func (f *Fields) exact() (p geo.Point, err error) {
	if !post.Missing(f.Lat) && !post.Missing(f.Lon) {
		if p.Lat, err = degrees(f.Lat, "latitude", 'N', 'S'); err != nil {
			return p, err
		}
		if p.Lon, err = degrees(f.Lon, "longitude", 'E', 'W'); err != nil {
			return p, err
		}
	}
	if p == (geo.Point{}) {
		p, _ = pair(f.LonLat, false)
	}
	if p == (geo.Point{}) {
		p, _ = pair(f.LatLon, true)
	}
	if p == (geo.Point{}) {
		var shown bool
		p, shown = pair(f.Pair, false)
		f.Unordered = !shown && p != geo.Point{}
	}
	switch {
	case p.Valid():
		return p, nil
	case geo.Point{Lat: p.Lon, Lon: p.Lat}.Valid():
		return p, fmt.Errorf("latitude %v is out of range: %w", p.Lat, ErrSwapped)
	}
	return p, fmt.Errorf("latitude %v, longitude %v is out of range; give degrees within ±90 and ±180", p.Lat, p.Lon)
}

func degrees(value []byte, axis string, positive, negative byte) (float64, error) {
	var buffer [40]byte
	number, sign := buffer[:0], 1.0
	for _, r := range string(value) {
		switch r {
		case ',':
			number = append(number, '.')
		case '−', '–':
			number = append(number, '-')
		case '°', ' ', '\u00a0':
		default:
			number = append(number, byte(min(r, 0xff)))
		}
	}
	if last := len(number) - 1; last > 0 && number[0] != '-' && number[last-1] <= '9' {
		switch number[last] {
		case negative:
			number, sign = number[:last], -1
		case positive:
			number = number[:last]
		}
	}
	x, err := strconv.ParseFloat(string(number), 64)
	if err != nil || math.IsNaN(x) {
		return 0, fmt.Errorf("%s %.40q is not a number; give decimal degrees, or leave it empty", axis, value)
	}
	return sign * x, nil
}

// pair reads two numbers, and ignores an altitude. Where the way they are written shows their order, that counts.
func pair(value []byte, latFirst bool) (p geo.Point, orderShown bool) {
	if len(value) == 0 {
		return p, false
	}
	lat, lon := bytes.Index(value, []byte("lat")), max(bytes.Index(value, []byte("lon")), bytes.Index(value, []byte("lng")))
	open := bytes.LastIndexAny(value, "[(")
	if orderShown = lat >= 0 && lon >= 0; orderShown {
		latFirst, open = lat < lon, -1
	} else {
		// Well-known text, and the GeoJSON that API v2 nests inside its geo object.
		keys := bytes.Count(value, []byte("coordinates"))
		if bytes.HasPrefix(value, []byte("POINT")) || keys > 1 {
			latFirst = false
		}
		orderShown = keys > 0 || bytes.HasPrefix(value, []byte("POINT"))
		if keys == 0 && bytes.Count(value, []byte("[")) > 2 {
			return p, false // a line or an outline
		}
		value = value[open+1:]
		if end := bytes.IndexAny(value, "])"); end >= 0 {
			value = value[:end]
		}
		if !bytes.Contains(value, []byte(`"$number`)) && len(bytes.Trim(value, "0123456789.-+eE,;| \t\r\n\"'")) > 0 {
			return p, false // a name or an id that happens to have digits
		}
	}
	var buffer [4]float64
	switch xs := numbers(buffer[:0], value); {
	case len(xs) != 2 && (len(xs) != 3 || open < 0):
		return p, false
	case latFirst:
		return geo.Point{Lat: xs[0], Lon: xs[1]}, orderShown
	default:
		return geo.Point{Lat: xs[1], Lon: xs[0]}, orderShown
	}
}

// numbers fills xs, up to its capacity, with the numbers in value.
func numbers(xs []float64, value []byte) []float64 {
	for at := 0; at < len(value) && len(xs) < cap(xs); at++ {
		if c := value[at]; c != '-' && (c < '0' || c > '9') {
			continue
		}
		start := at
		for at < len(value) && strings.IndexByte("0123456789.-+eE", value[at]) >= 0 {
			at++
		}
		if x, err := strconv.ParseFloat(string(value[start:at]), 64); err == nil {
			xs = append(xs, x)
		}
	}
	return xs
}

// CitySized reports whether a place of this type is a city or lies within one.
func CitySized(placeType []byte) bool {
	switch string(placeType) {
	case "city", "neighborhood", "poi":
		return true
	}
	return false
}

func (f *Fields) placeCentre() geo.Point {
	var buffer [11]float64
	xs := numbers(buffer[:0], f.Box)
	if len(xs) == 0 || len(xs)%2 != 0 {
		return geo.Point{}
	}
	if len(xs) == 8 && (xs[0] == xs[1] && xs[2] == xs[3] || xs[0] == xs[3] && xs[1] == xs[2]) && !bytes.Contains(f.Box, []byte("[[")) {
		xs = append(xs[:0], xs[0], xs[4], xs[2], xs[6]) // rtweet lists four longitudes, then four latitudes
	}
	low, high := geo.Point{Lat: xs[1], Lon: xs[0]}, geo.Point{Lat: xs[1], Lon: xs[0]}
	for i := 0; i < len(xs); i += 2 {
		corner := geo.Point{Lat: xs[i+1], Lon: xs[i]}
		if !corner.Valid() {
			return geo.Point{}
		}
		corner.Lon -= float64(360 * math.Round((corner.Lon-xs[0])/360)) // keeps a box across the date line in one piece
		low = geo.Point{Lat: min(low.Lat, corner.Lat), Lon: min(low.Lon, corner.Lon)}
		high = geo.Point{Lat: max(high.Lat, corner.Lat), Lon: max(high.Lon, corner.Lon)}
	}
	limit := float64(maxOtherKm)
	if CitySized(f.PlaceType) {
		limit = maxCityKm
	}
	if geo.Km(low, high) > limit {
		return geo.Point{}
	}
	return geo.Point{Lat: (low.Lat + high.Lat) / 2, Lon: math.Remainder((low.Lon+high.Lon)/2, 360)}
}
