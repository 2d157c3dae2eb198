package maps

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/paulmach/orb"
)

type feature struct {
	Type       string         `json:"type"`
	Geometry   geometry       `json:"geometry"`
	Properties map[string]any `json:"properties"`
}

type geometry struct {
	Type        string       `json:"type"`
	Coordinates orb.Geometry `json:"coordinates"`
}

// GeoJSON is the area's geometry object: a MultiPolygon, or the Point of an area without an outline.
func (a *Area) GeoJSON() ([]byte, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	g := a.geometry()
	return json.Marshal(geometry{g.GeoJSONType(), g})
}

// WriteGeoJSON writes a FeatureCollection: a feature for each cell and area, with its value and its colour as fill,
// and a point for each mark, with its label and kind. With a View, it holds only what is in that view.
func (f *Figure) WriteGeoJSON(w io.Writer) error {
	cells, areas, err := f.inView()
	if err != nil {
		return err
	}
	about, err := json.Marshal(map[string]string{
		"title": f.Title, "caption": f.Caption, "legend": f.Legend, "scale": scaleNames[f.Scale],
	})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // keeps its first error for Flush
	_, _ = fmt.Fprintf(out, `{"type":"FeatureCollection","figure":%s,"features":[`, about)
	separator := "\n"
	write := func(g orb.Geometry, properties map[string]any) error {
		line, err := json.Marshal(feature{"Feature", geometry{g.GeoJSONType(), g}, properties})
		if err == nil {
			_, err = fmt.Fprintf(out, "%s%s", separator, line)
		}
		separator = ",\n"
		return err
	}
	colours := f.ramp(cells, areas)
	for _, c := range cells {
		properties := map[string]any{"value": c.Value, "fill": hex(colours.colour(c.Value)), "stroke-width": 0}
		if c.Thin || f.Scale == Share {
			properties["thin"] = c.Thin
		}
		if err := write(c.shape(), properties); err != nil {
			return err
		}
	}
	for _, a := range areas {
		properties := map[string]any{"area": a.Code, "name": a.Name, "value": nil, "count": a.Count, "thin": a.Thin}
		if !math.IsNaN(a.Value) {
			properties["value"], properties["fill"] = a.Value, hex(colours.colour(a.Value))
		}
		if err := write(a.geometry(), properties); err != nil {
			return err
		}
	}
	for _, m := range f.Marks {
		if f.hasView() && !f.View.Contains(m.Point) {
			continue
		}
		if err := write(orb.Point{m.Lon, m.Lat}, map[string]any{"label": m.Label, "kind": kindNames[m.Kind]}); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("\n]}\n")
	return out.Flush()
}

// shape is cut at the date line, as RFC 7946 asks.
func (c Cell) shape() orb.Geometry {
	between := func(west, east float64) orb.Polygon {
		return orb.Bound{Min: orb.Point{west, c.South}, Max: orb.Point{east, c.North}}.ToPolygon()
	}
	if c.West > c.East {
		return orb.MultiPolygon{between(c.West, 180), between(-180, c.East)}
	}
	return between(c.West, c.East)
}
