package maps

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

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

// WriteGeoJSON writes a FeatureCollection: a polygon for each cell, with its value and its colour as fill, and
// a point for each mark, with its label and kind. With a View, it holds only what is in that view.
func (f *Figure) WriteGeoJSON(w io.Writer) error {
	cells, err := f.shown()
	if err != nil {
		return err
	}
	if f.hasView() {
		cells = inView(cells, f.View)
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
	colours := newRamp(f.Scale, cells)
	for _, c := range cells {
		ink := colours.colour(c.Value)
		fill := fmt.Sprintf("#%02x%02x%02x", ink.R, ink.G, ink.B)
		if err := write(c.shape(), map[string]any{"value": c.Value, "fill": fill, "stroke-width": 0}); err != nil {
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
