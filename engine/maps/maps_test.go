package maps

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/places"
)

func box(west, south, east, north float64) places.Box {
	return places.Box{West: west, South: south, East: east, North: north}
}

func cell(lat, lon, size, value float64) Cell {
	return Cell{Box: box(lon, lat, lon+size, lat+size), Value: value}
}

func mustDraw(t *testing.T, f Figure) *page {
	t.Helper()
	p, _, err := f.drawPixels()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *page) inkAt(lat, lon float64) color.RGBA {
	at := p.at(geo.Point{Lat: lat, Lon: lon})
	return p.canvas.(*pixelCanvas).image.RGBAAt(int(at.x*p.zoom), int(at.y*p.zoom))
}

func TestWorldShowsLandSeaAndTinyCells(t *testing.T) {
	cells := []Cell{cell(-10, -50, 0.01, 100), cell(-10, -50.01, 0.01, 1), cell(-25, 135, 0.01, 1)}
	p := mustDraw(t, Figure{Cells: cells, Scale: Log, View: box(-180, -90, 180, 90)})
	colours := p.colours.colours
	for name, c := range map[string]struct{ got, want color.RGBA }{
		"the peak, over its neighbour": {p.inkAt(-10, -50), colours[255]},
		"the lowest cell":              {p.inkAt(-25, 135), colours[0]},
		"Siberia":                      {p.inkAt(62, 100), landInk},
		"Chukotka":                     {p.inkAt(67.5, -178.5), landInk},
		"Antarctica":                   {p.inkAt(-82, 60), landInk},
		"the Caspian":                  {p.inkAt(38.5, 51.3), seaInk},
		"the Pacific":                  {p.inkAt(30, -140), seaInk},
	} {
		if c.got != c.want {
			t.Errorf("%s is %v, want %v", name, c.got, c.want)
		}
	}
}

func TestViewFitsTheBulkAcrossTheDateLine(t *testing.T) {
	p := mustDraw(t, Figure{Cells: []Cell{cell(-18, 177, 1, 500), cell(-14, -172, 1, 500), cell(50, 0, 1, 1)}})
	if p.view.Width() > 25 || p.view.West < p.view.East {
		t.Errorf("the view is %+v", p.view)
	}
	if west, east := p.inkAt(-17.1, 177.1), p.inkAt(-13.1, -171.1); west != east || west == seaInk {
		t.Errorf("the cells are %v and %v", west, east)
	}
}

func TestAKilometreIsAsLongEastAsNorth(t *testing.T) {
	p := project(box(5, 58, 15, 62), xy{}, mapWidth)
	middle := geo.Point{Lat: 60, Lon: 10}
	east := p.perLon / geo.Km(middle, geo.Point{Lat: 60, Lon: 11})
	north := p.perLat / geo.Km(middle, geo.Point{Lat: 61, Lon: 10})
	if math.Abs(east/north-1) > 0.01 {
		t.Errorf("%v east, %v north", east, north)
	}
}

func TestParseView(t *testing.T) {
	for name, c := range map[string]struct{ in, out geo.Point }{
		"South America": {geo.Point{Lat: -34, Lon: -58}, geo.Point{Lat: 40, Lon: -74}},
		"us":            {geo.Point{Lat: 25, Lon: -81}, geo.Point{Lat: 21, Lon: -158}},
		"ID":            {geo.Point{Lat: -3, Lon: 140}, geo.Point{Lat: 14, Lon: 121}},
		"0,0,2,2":       {geo.Point{Lat: 1, Lon: 1}, geo.Point{Lat: 3, Lon: 1}},
	} {
		if view, err := ParseView(name); err != nil || !view.Contains(c.in) || view.Contains(c.out) {
			t.Errorf("%s: %+v, %v", name, view, err)
		}
	}
	if _, err := ParseView("atlantis"); err == nil || !strings.Contains(err.Error(), "europe") {
		t.Errorf("got %v", err)
	}
}

func TestLabelsDoNotOverlap(t *testing.T) {
	marks := slices.Repeat([]Mark{{geo.Point{Lat: 48, Lon: 2}, "crowded", Word}}, 12)
	p := mustDraw(t, Figure{Marks: marks, View: box(-180, -60, 180, 80)})
	labels := p.labels.taken[len(marks):]
	if len(labels) != len(marks) {
		t.Fatalf("%d labels", len(labels))
	}
	for i, label := range labels {
		if slices.ContainsFunc(p.labels.taken[:len(marks)+i], label.overlaps) || !p.frame.holds(label) {
			t.Errorf("label %d is at %v", i, label)
		}
	}
}

func TestOnlyDrawableTextIsDrawn(t *testing.T) {
	s := newStyle(20, 1, black)
	for text, want := range map[string]string{
		"Việt Ελλάδα\nМосква":   "Việt Ελλάδα Москва",
		"cafe\u0301 🤣 ok\u200f": "café ok",
		"to 東京 に and مرحبا":     "to […] and […]",
		"שלום สวัสดี":           "",
	} {
		if got := strings.Join(s.lines(text, 1000, 1), ""); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	lines := s.lines(strings.Repeat("Wide words ", 100), 300, 2)
	if len(lines) != 2 || !strings.HasSuffix(lines[1], "…") || max(s.width(lines[0]), s.width(lines[1])) > 300 {
		t.Errorf("wrapped as %q", lines)
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		scale     Scale
		low, high float64
		want      string
	}{
		{Linear, 0.1, 0.33, "0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3"},
		{Log, 1, 1500, "1, 10, 100, 1,000"},
		{Log, 1, 1, "1, 2, 5, 10"},
		{Log, 1e-30, 1, "≤ 0.000001, 0.00001, 0.0001, 0.001, 0.01, 0.1, 1"},
		{Ratio, 0, 3, "≤ 1/4, 1/2, 1, 2, 4"},
	} {
		r := (&Figure{Scale: c.scale}).ramp([]Cell{{Value: c.low}, {Value: c.high}}, nil)
		var labels []string
		for _, tick := range r.ticks() {
			labels = append(labels, r.label(tick))
		}
		if got := strings.Join(labels, ", "); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestLightnessFallsEvenly(t *testing.T) {
	lightness := func(t float64) float64 { l, _, _ := sequential(t).Clamped().OkLab(); return l }
	for i := range 10 {
		at := float64(i) / 10
		if fall := lightness(at) - lightness(at+0.1); fall < 0.05 || fall > 0.07 {
			t.Errorf("from %v it falls by %v", at, fall)
		}
	}
}

func TestEdgeCasesStillDraw(t *testing.T) {
	for name, f := range map[string]Figure{
		"a mark at the pole": {Marks: []Mark{{Point: geo.Point{Lat: 90, Lon: 180}}}},
		"ratios of zero":     {Cells: []Cell{cell(0, 0, 1, 0)}, Scale: Ratio},
		"a tiny value":       {Cells: []Cell{cell(0, 0, 1, 5e-324)}},
		"an empty view":      {Cells: []Cell{cell(0, 0, 1, 1)}, View: box(50, 50, 50.001, 50.001)},
	} {
		f.Width = 400
		var out bytes.Buffer
		if err := f.WritePNG(&out); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if size, err := png.DecodeConfig(&out); err != nil || size.Width != 400 || size.Height > 500 {
			t.Errorf("%s: %+v, %v", name, size, err)
		}
	}
}

func TestBadFiguresAreRefused(t *testing.T) {
	good := []Cell{cell(0, 0, 1, 1)}
	for want, f := range map[string]Figure{
		"finite value":   {Cells: []Cell{cell(0, 0, 1, math.NaN())}},
		"needs an area":  {Cells: []Cell{cell(90, 0, 1, 1)}},
		"needs a point":  {Marks: []Mark{{Point: geo.Point{Lat: 91}}}},
		"not an area":    {Cells: good, View: box(0, 5, 1, 4)},
		"unknown scale":  {Cells: good, Scale: 9},
		"nothing to map": {Cells: good, Min: 2},
	} {
		for _, err := range []error{f.WritePNG(io.Discard), f.WriteGeoJSON(io.Discard)} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestGeoJSON(t *testing.T) {
	f := Figure{
		Cells: []Cell{cell(10, 170, 1, 2), {Box: box(179, 0, -179, 1), Value: 3}, cell(0, 171, 1, 0), cell(0, 0, 1, 5)},
		Marks: []Mark{{geo.Point{Lat: 10, Lon: 170}, `"東京"`, Word}, {}},
		View:  box(160, -20, -160, 20),
	}
	var out bytes.Buffer
	if err := f.WriteGeoJSON(&out); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Features []struct {
			Geometry   json.RawMessage
			Properties map[string]any
		}
	}
	if err := json.Unmarshal(out.Bytes(), &got); err != nil || len(got.Features) != 3 {
		t.Fatalf("%v in %s", err, &out)
	}
	for i, want := range []struct {
		geometry, property string
		value              any
	}{
		{`{"type":"Polygon","coordinates":[[[170,10],[171,10],[171,11],[170,11],[170,10]]]}`, "value", 2.0},
		{`{"type":"MultiPolygon","coordinates":[[[[179,0],[180,0],[180,1],[179,1],[179,0]]],[[[-180,0],[-179,0],[-179,1],[-180,1],[-180,0]]]]}`, "value", 3.0},
		{`{"type":"Point","coordinates":[170,10]}`, "label", `"東京"`},
	} {
		if f := got.Features[i]; string(f.Geometry) != want.geometry || f.Properties[want.property] != want.value {
			t.Errorf("feature %d is %s, %v", i, f.Geometry, f.Properties)
		}
	}
	_, closed := io.Pipe()
	if err := errors.Join(closed.Close(), f.WriteGeoJSON(closed)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("writing to a closed pipe gave %v", err)
	}
}

func TestDensityKeepsEveryPointInBoundedMemory(t *testing.T) {
	var d Density
	for i := range 1001 {
		for j := range 601 {
			d.Add(geo.Point{Lat: float64(j)*180/600 - 90, Lon: float64(i)*360/1000 - 180})
		}
	}
	d.Add(geo.Point{Lat: math.NaN()})
	cells, degrees := d.Cells(places.Box{})
	var total float64
	for _, c := range cells {
		if total += c.Value; !hasArea(c.Box) {
			t.Fatalf("%+v is off the globe", c)
		}
	}
	if total != 1001*601 || d.Points() != 1001*601 || len(d.bins) > maxBins || degrees != 1 {
		t.Errorf("%v of %d points in %d bins, shown at %v°", total, d.Points(), len(d.bins), degrees)
	}
}

func TestDensityOfACityIsFineAndEven(t *testing.T) {
	var d Density
	for i := range 400 {
		d.Add(geo.Point{Lat: float64(4060+i/20) / 100, Lon: float64(-7410+i%20) / 100})
	}
	if cells, degrees := d.Cells(places.Box{}); len(cells) != 400 || degrees != 0.01 {
		t.Errorf("%d cells of %v°", len(cells), degrees)
	}
}
