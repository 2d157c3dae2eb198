package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"
)

// feature is an area as an atlas has it.
type feature struct {
	id, name     string
	shape, drawn orb.MultiPolygon // in full, and simplified; a polygon too small to draw is empty
}

func readJSON(path string, v any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// polygonsOf decodes the coordinates or arcs of a Polygon or MultiPolygon.
func polygonsOf[P any](kind string, content json.RawMessage) ([]P, error) {
	polygons := make([]P, 1)
	if kind == "Polygon" {
		return polygons, json.Unmarshal(content, &polygons[0])
	}
	err := json.Unmarshal(content, &polygons)
	return polygons, err
}

// readTopology reads one object of a TopoJSON file. Drawn outlines may stray by tolerance degrees.
func readTopology(path, object string, tolerance float64) ([]feature, error) {
	var topo struct {
		Transform struct{ Scale, Translate orb.Point }
		Arcs      []orb.LineString
		Objects   map[string]struct {
			Geometries []struct {
				Type, ID   string
				Arcs       json.RawMessage
				Properties struct{ Name string }
			}
		}
	}
	if err := readJSON(path, &topo); err != nil {
		return nil, err
	}
	// Simplifying arcs, not rings, keeps the two sides of a border together.
	simple := make([]orb.LineString, len(topo.Arcs))
	for i, arc := range topo.Arcs {
		var sum orb.Point
		for j, step := range arc {
			for axis := range sum {
				sum[axis] += step[axis]
				arc[j][axis] = float64(sum[axis]*topo.Transform.Scale[axis]) + topo.Transform.Translate[axis]
			}
		}
		simple[i] = simplify.DouglasPeucker(tolerance).LineString(arc.Clone())
	}
	var features []feature
	for _, g := range topo.Objects[object].Geometries {
		if g.Arcs == nil {
			continue
		}
		polygons, err := polygonsOf[[][]int](g.Type, g.Arcs)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, g.Properties.Name, err)
		}
		f := feature{id: g.ID, name: g.Properties.Name}
		for _, rings := range polygons {
			var full, drawn orb.Polygon
			for _, arcs := range rings {
				full = append(full, join(topo.Arcs, arcs))
				if ring := join(simple, arcs); len(ring) > 3 {
					drawn = append(drawn, ring)
				} else if len(polygons) == 1 { // it is all that the place has
					drawn = append(drawn, full[len(full)-1])
				}
			}
			f.shape, f.drawn = append(f.shape, full), append(f.drawn, drawn)
		}
		features = append(features, f)
	}
	return features, nil
}

// join makes a plane ring of arcs that lie on a sphere.
func join(arcs []orb.LineString, numbers []int) orb.Ring {
	var ring orb.Ring
	for _, n := range numbers {
		arc := arcs[max(n, ^n)].Clone()
		if n < 0 {
			arc.Reverse()
		}
		ring = append(ring[:max(0, len(ring)-1)], arc...)
	}
	for i := 1; i < len(ring); i++ {
		ring[i][0] += 360 * math.Round((ring[i-1][0]-ring[i][0])/360)
	}
	turn := 360 * math.Round(ring.Bound().Center().Lon()/360)
	for i := range ring {
		ring[i][0] -= turn
	}
	if first, last := ring[0], ring[len(ring)-1]; math.Abs(first[0]-last[0]) > 180 {
		const pastThePole = -90.005
		ring = append(ring, orb.Point{last[0], pastThePole}, orb.Point{first[0], pastThePole}, first)
	}
	return ring
}

func wrap(lon float64) float64 { return math.Remainder(lon, 360) }

// readFeatures reads the shapes of a GeoJSON FeatureCollection.
func readFeatures(path string) ([]feature, error) {
	var collection struct {
		Features []struct {
			Geometry *struct {
				Type        string
				Coordinates json.RawMessage
			}
		}
	}
	if err := readJSON(path, &collection); err != nil {
		return nil, err
	}
	var features []feature
	for _, f := range collection.Features {
		if f.Geometry == nil {
			continue
		}
		shape, err := polygonsOf[orb.Polygon](f.Geometry.Type, f.Geometry.Coordinates)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		features = append(features, feature{shape: shape})
	}
	return features, nil
}
