package places

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

const regionForms = "give country codes (US,CA), region codes (US-TX), a box (west,south,east,north) or a GeoJSON file"

// Region is a part of the globe.
type Region struct {
	shape interface {
		Contains(geo.Point) bool
		bounds() Box
	}
	heartland   Box
	fingerprint string
}

// ParseRegion reads comma-separated codes of countries and regions (US,CA-ON) in any case, a box as west,south,east,north,
// or the path of a GeoJSON file of polygons. A code takes in the sea up to about 100 km from land.
func ParseRegion(s string) (*Region, error) {
	if v, ok := numbers(s); ok {
		return boxRegion(s, v)
	}
	region, notCodes := codedRegion(s)
	if notCodes == nil {
		return region, nil
	}
	content, err := os.ReadFile(s)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(s, `./\`) {
		return nil, notCodes
	}
	if err != nil {
		return nil, fmt.Errorf("region: %w; %s", err, regionForms)
	}
	if region, err = polygonRegion(content); err != nil {
		return nil, fmt.Errorf("region %s: %w", s, err)
	}
	return region, nil
}

// Contains reports whether p is in the region.
func (r *Region) Contains(p geo.Point) bool { return p.Valid() && r.shape.Contains(p) }

// Bounds returns a box around every point of the region.
func (r *Region) Bounds() Box { return r.shape.bounds() }

// Heartland is the box that a map of the region should show. It leaves out a country's remote, thinly peopled parts.
func (r *Region) Heartland() Box { return r.heartland }

// Fingerprint identifies the region by its content, however that was spelled or wherever it was stored.
func (r *Region) Fingerprint() string { return r.fingerprint }

func fingerprint(kind string, content any) string {
	sum := sha256.Sum256(fmt.Append(nil, kind, content))
	return hex.EncodeToString(sum[:16])
}

func boxRegion(s string, v []float64) (*Region, error) {
	if len(v) != 4 {
		return nil, fmt.Errorf("region %q: a box is four numbers, west,south,east,north", s)
	}
	b := Box{v[0], v[1], v[2], v[3]}
	var fault string
	switch {
	case !(geo.Point{Lat: b.South, Lon: b.West}).Valid() || !(geo.Point{Lat: b.North, Lon: b.East}).Valid():
		fault = "longitudes must be numbers within ±180 and latitudes within ±90"
	case b.South > b.North:
		fault = "south lies north of north"
	case b.South == b.North || b.Width() == 0:
		fault = "the box has no area"
	case b.West > b.East && b.Width() > 270:
		fault = "west and east look swapped, since the box would cross the date line and go most of the way round"
	default:
		return &Region{shape: b, heartland: b, fingerprint: fingerprint("box", v)}, nil
	}
	return nil, fmt.Errorf("region %q: %s; the order is west,south,east,north", s, fault)
}

func (b Box) bounds() Box { return b }

//go:embed data/sea.bin
var sea atlas.Sea

// regionSet is the points whose nearest town is in one of some regions, but for the open sea.
type regionSet struct {
	has []bool // by RegionID
	box Box
}

func codedRegion(s string) (*Region, error) {
	set := &regionSet{has: make([]bool, RegionCount())}
	var codes []string
	var heartlands, boxes []Box
	for code := range strings.SplitSeq(s, ",") {
		code = strings.TrimSpace(code)
		codes = append(codes, strings.ToUpper(code))
		if c := countryCoded(code); c != &noCountry {
			heartlands = append(heartlands, c.heartland)
			for id := range set.has {
				set.has[id] = set.has[id] || RegionID(id).Country() == c.code
			}
		} else if id, ok := RegionByCode(code); ok {
			set.has[id], heartlands = true, append(heartlands, id.box(atlas.RegionHeartland))
		} else {
			return nil, unknownCode(code)
		}
	}
	for id, has := range set.has {
		if has {
			boxes = append(boxes, RegionID(id).box(atlas.RegionBounds))
		}
	}
	set.box = Enclose(append(boxes, heartlands...))
	slices.Sort(codes)
	return &Region{shape: set, heartland: Enclose(heartlands), fingerprint: fingerprint("countries", slices.Compact(codes))}, nil
}

func unknownCode(code string) error {
	if meant := countryCalled(code); meant != "" {
		return fmt.Errorf("region: %q is not an ISO 3166-1 alpha-2 code; for %s, use %s", code, CountryName(meant), meant)
	}
	var siblings []string
	for id := range RegionID(RegionCount()) {
		switch {
		case id.Code() == "":
		case strings.EqualFold(id.Name(), code), id.Country() == "US" && strings.EqualFold(id.Code()[3:], code):
			return fmt.Errorf("region: %q is not a code; for %s, use %s", code, id.Name(), id.Code())
		case strings.HasPrefix(strings.ToUpper(code), id.Country()+"-"):
			siblings = append(siblings, id.Code())
		}
	}
	if len(siblings) > 0 {
		slices.Sort(siblings)
		return fmt.Errorf("region: %q is not the code of a first-level region; that country has %s", code, strings.Join(siblings, ", "))
	}
	return fmt.Errorf("region: %q is not a country code; %s", code, regionForms)
}

func (s *regionSet) Contains(p geo.Point) bool {
	return s.box.Contains(p) && !sea.Far(p) && s.has[RegionAt(p)]
}

func (s *regionSet) bounds() Box { return s.box }
