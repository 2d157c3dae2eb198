package places

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/paulmach/orb"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// geoJSON is any GeoJSON object. orb's own decoder panics on a null in a collection, and links in a database driver.
type geoJSON struct {
	Type                 string
	ID, Properties       json.RawMessage
	Coordinates          json.RawMessage
	Geometry             *geoJSON
	Features, Geometries []*geoJSON
}

// decodeGeoJSON returns the features of a collection that have polygons, or else the one object, and their shapes.
func decodeGeoJSON(content []byte) (features []*geoJSON, shapes []orb.MultiPolygon, err error) {
	object := new(geoJSON)
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		err = json.Unmarshal(content, object)
	}
	members := []*geoJSON{object}
	if object.Type == "FeatureCollection" {
		members = object.Features
	}
	for i := 0; i < len(members) && err == nil; i++ {
		var shape orb.MultiPolygon
		if shape, err = members[i].polygons(); len(shape) > 0 {
			features, shapes = append(features, members[i]), append(shapes, shape)
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("not valid GeoJSON: %w", err)
	}
	return features, shapes, nil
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

func polygonRegion(content []byte) (*Region, error) {
	_, shapes, err := decodeGeoJSON(content)
	if err != nil {
		return nil, err
	}
	index, err := newPolygons(shapes)
	if err != nil {
		return nil, err
	}
	return &Region{shape: index, heartland: index.box, fingerprint: fingerprint("polygons", slices.Concat(shapes...))}, nil
}
