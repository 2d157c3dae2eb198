package places

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"geokde/engine/geo"
)

// polygons is a union of polygons, with edges sorted into bands of latitude so that a test meets few of them.
type polygons struct {
	box   Box
	bands [][]edge // each in order of polygon
}

type edge struct {
	south, north orb.Point
	polygon      int
}

func polygonRegion(content []byte) (*Region, error) {
	parts, err := decodeGeoJSON(content)
	if err != nil {
		return nil, fmt.Errorf("not valid GeoJSON: %w", err)
	}
	var edges []edge
	var boxes []Box
	for i, polygon := range parts {
		for _, ring := range polygon {
			for j, a := range ring {
				// Past ±180 is a common way to draw across the date line.
				if math.Abs(a.Lat()) > 90 || math.Abs(a.Lon()) > 360 {
					return nil, fmt.Errorf("%v is not [longitude, latitude] in degrees; save the file in WGS 84 (EPSG:4326)", a)
				}
				if b := ring[(j+1)%len(ring)]; a.Lat() < b.Lat() {
					edges = append(edges, edge{a, b, i})
				} else if a.Lat() > b.Lat() {
					edges = append(edges, edge{b, a, i})
				}
			}
		}
		if b := polygon.Bound(); b.Right()-b.Left() >= 360 {
			boxes = append(boxes, Box{-180, b.Bottom(), 180, b.Top()})
		} else if !b.IsEmpty() {
			boxes = append(boxes, Box{math.Remainder(b.Left(), 360), b.Bottom(), math.Remainder(b.Right(), 360), b.Top()})
		}
	}
	if len(edges) == 0 || len(boxes) == 0 {
		return nil, errors.New("it has no Polygon or MultiPolygon with an area; points and lines enclose nothing")
	}
	shape := &polygons{box: Enclose(boxes), bands: make([][]edge, min(len(edges), 2048))}
	for _, e := range edges {
		for band := shape.band(e.south.Lat()); band <= shape.band(e.north.Lat()); band++ {
			shape.bands[band] = append(shape.bands[band], e)
		}
	}
	return &Region{shape: shape, heartland: shape.box, fingerprint: fingerprint("polygons", parts)}, nil
}

// geoJSON is any GeoJSON object. orb's own decoder panics on a null in a collection, and links in a database driver.
type geoJSON struct {
	Type                 string
	Coordinates          json.RawMessage
	Geometry             *geoJSON
	Features, Geometries []*geoJSON
}

func decodeGeoJSON(content []byte) (orb.MultiPolygon, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	var object geoJSON
	if err := json.Unmarshal(content, &object); err != nil {
		return nil, err
	}
	return object.polygons()
}

func (g *geoJSON) polygons() (all orb.MultiPolygon, err error) {
	if g == nil {
		return nil, nil
	}
	switch g.Type {
	case "Polygon":
		all = orb.MultiPolygon{nil}
		err = json.Unmarshal(g.Coordinates, &all[0])
	case "MultiPolygon":
		err = json.Unmarshal(g.Coordinates, &all)
	case "Feature", "FeatureCollection", "GeometryCollection":
		for _, member := range slices.Concat(g.Features, g.Geometries, []*geoJSON{g.Geometry}) {
			part, err := member.polygons()
			if err != nil {
				return nil, err
			}
			all = append(all, part...)
		}
	case "Point", "MultiPoint", "LineString", "MultiLineString":
	default:
		err = fmt.Errorf("unknown type %q", g.Type)
	}
	return all, err
}

func (s *polygons) bounds() Box { return s.box }

func (s *polygons) band(lat float64) int {
	return max(0, min(len(s.bands)-1, int((lat-s.box.South)/(s.box.North-s.box.South)*float64(len(s.bands)))))
}

func (s *polygons) Contains(p geo.Point) bool {
	return s.box.Contains(p) && (s.encloses(p.Lat, p.Lon) || s.encloses(p.Lat, p.Lon-math.Copysign(360, p.Lon)))
}

// encloses reports whether a ray going east crosses some polygon's edges an odd number of times.
func (s *polygons) encloses(lat, lon float64) bool {
	inside, polygon := false, 0
	for _, e := range s.bands[s.band(lat)] {
		if e.polygon != polygon && inside {
			break
		}
		polygon = e.polygon
		if e.south.Lat() <= lat && lat < e.north.Lat() &&
			(lon-e.south.Lon())*(e.north.Lat()-e.south.Lat()) < (lat-e.south.Lat())*(e.north.Lon()-e.south.Lon()) {
			inside = !inside
		}
	}
	return inside
}
