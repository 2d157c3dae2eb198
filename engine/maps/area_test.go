package maps

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"geokde/engine/geo"
	"geokde/engine/places"
)

func square(west, south, side float64) orb.Ring {
	return orb.Bound{Min: orb.Point{west, south}, Max: orb.Point{west + side, south + side}}.ToRing()
}

// inksAlong lists the colours on a parallel, over half a degree eastwards.
func (p *page) inksAlong(lat, lon float64) map[color.RGBA]bool {
	inks := map[color.RGBA]bool{}
	for i := range 100 {
		inks[p.inkAt(lat, lon+float64(i)/200)] = true
	}
	return inks
}

func TestAreasAreColouredAndThinOnesHatched(t *testing.T) {
	p := mustDraw(t, Figure{Width: 800, Areas: []Area{
		{Shape: orb.MultiPolygon{{square(20, 22, 3), square(21, 23, 1)}}, Value: 10}, // the hole winds the wrong way
		{Shape: orb.MultiPolygon{{square(23, 22, 3)}}, Value: 70},
		{Shape: orb.MultiPolygon{{square(26, 22, 3)}}, Value: 9000, Thin: true},
		{Shape: orb.MultiPolygon{{square(26, 25, 3)}}, Value: math.NaN()},
		{Point: geo.Point{Lat: 26, Lon: 22}, Value: 70, Count: 0},
	}})
	if c := p.colours; c.low != 10 || c.high != 70 || !c.over {
		t.Errorf("the scale is from %v to %v", c.low, c.high)
	}
	lowest, highest := p.colours.colours[0], p.colours.colours[255]
	for name, c := range map[string]struct{ got, want color.RGBA }{
		"the least": {p.inkAt(22.5, 20.5), lowest}, "its hole": {p.inkAt(23.5, 21.5), landInk},
		"no value": {p.inkAt(26, 27), landInk}, "the dot": {p.inkAt(26, 22), highest},
	} {
		if c.got != c.want {
			t.Errorf("%s is %v, want %v", name, c.got, c.want)
		}
	}
	if firm, thin := p.inksAlong(23, 24), p.inksAlong(23, 27); len(firm) != 1 || len(thin) < 2 || !firm[highest] || !thin[highest] {
		t.Errorf("firm %v, thin %v", firm, thin)
	}
}

func regionsOf(country string) (areas []Area) {
	for region, shape := range places.RegionOutlines() {
		if region.Country() == country {
			areas = append(areas, Area{Code: region.Code(), Shape: shape, Value: 1, Count: float64(region.Population())})
		}
	}
	return areas
}

func TestViewShowsACountryWhole(t *testing.T) {
	for country, want := range map[string]struct {
		edge   geo.Point
		insets int
	}{"US": {geo.Point{Lat: 44.9, Lon: -67}, 2}, "JP": {geo.Point{Lat: 44, Lon: 144}, 0}} {
		p, err := (&Figure{Areas: regionsOf(country)}).newPage(1, false)
		if err != nil || !p.view.Contains(want.edge) || p.view.Width() > 70 || len(p.insets) != want.insets {
			t.Errorf("%s: %+v with %d insets (%v)", country, p.view, len(p.insets), err)
		}
	}
}

func TestEveryCountryHasAGeometryOnTheGlobe(t *testing.T) {
	for code, shape := range places.CountryOutlines() {
		a := Area{Code: code, Shape: shape}
		if bound := a.geometry().Bound(); a.check() != nil || bound.IsEmpty() || bound.Left() < -180 || bound.Right() > 180 || bound.Bottom() < -90 {
			t.Errorf("%s: %v", code, bound)
		}
	}
}

func TestGeometryIsCutAtTheDateLine(t *testing.T) {
	clockwise := square(179, 0, 2)
	clockwise.Reverse()
	parts := (&Area{Shape: orb.MultiPolygon{{clockwise}, {{{0, 0}}}}}).geometry().(orb.MultiPolygon)
	if len(parts) != 2 || parts[0].Bound().Left() != 179 || parts[1].Bound().Right() != -179 || parts[0][0].Orientation() != orb.CCW {
		t.Errorf("got %v", parts)
	}
	if point, err := (&Area{Point: geo.Point{Lat: 1, Lon: 2}}).GeoJSON(); string(point) != `{"type":"Point","coordinates":[2,1]}` {
		t.Errorf("got %s, %v", point, err)
	}
}

func TestRegionBordersAppearWhenClose(t *testing.T) {
	if lines := project(box(-180, -58, 180, 78), xy{}, mapWidth).regionBorders(); len(lines) > 0 {
		t.Errorf("the world has %d", len(lines))
	}
	on := project(box(-112, 34, -106, 40), xy{}, mapWidth)
	corners := around(on.at(geo.Point{Lat: 37, Lon: -109.05}), 10, 10) // where four states meet
	if !slices.ContainsFunc(slices.Concat(on.regionBorders()...), func(p xy) bool { return corners.holds(rect{p, p}) }) {
		t.Error("no border reaches the Four Corners")
	}
}

func TestFixedRangeGivesAValueOneColour(t *testing.T) {
	for scale, ends := range map[Scale]Range{Linear: {0, 2}, Log: {0.01, 10}, Ratio: {0.5, 8}, Share: {0.2, 0.9}} {
		f := Figure{Scale: scale, Range: ends}
		one, other := f.ramp([]Cell{{Value: 0.7}}, nil), f.ramp([]Cell{{Value: 0.7}, {Value: 0.01}, {Value: 50}}, nil)
		if one.colour(0.7) != other.colour(0.7) || one.position(ends.Low) != 0 || one.position(ends.High) != 1 || !other.over {
			t.Errorf("%s: %+v", scaleNames[scale], ends)
		}
		if (Range{2, 1}).Check(scale) == nil || (Range{0, 2}).Check(scale) == nil && scale != Linear {
			t.Errorf("%s takes a range that does not suit it", scaleNames[scale])
		}
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const title = `</title><script>alert("東京")</script> & ]]>`
	f := Figure{
		Title: title, Caption: "\x1b\xff", Interpolated: true, Smoothed: true,
		Cells: []Cell{cell(10, 10, 1, 1), {Box: box(11, 10, 12, 11), Value: 2, Thin: true}},
		Marks: []Mark{{geo.Point{Lat: 10, Lon: 10}, "<b>大阪", Word}},
	}
	var out bytes.Buffer
	if err := f.WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	var elements, texts []string
	for decoder := xml.NewDecoder(&out); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
	slices.Sort(elements)
	if got := strings.Join(slices.Compact(elements), " "); got != "clipPath g image path pattern rect svg text title" {
		t.Errorf("elements: %s", got)
	}
	if !slices.Contains(texts, title) || !slices.Contains(texts, "<b>大阪") {
		t.Errorf("texts: %q", texts)
	}
}
