package places

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

const regionForms = "give country codes (US,CA), a box (west,south,east,north) or a GeoJSON file"

// Region is a part of the globe.
type Region struct {
	shape interface {
		Contains(geo.Point) bool
		bounds() Box
	}
	heartland   Box
	fingerprint string
}

// ParseRegion reads comma-separated country codes in any case, a box as west,south,east,north, or the path of
// a GeoJSON file of polygons. A country takes in the sea up to about 100 km from land.
func ParseRegion(s string) (*Region, error) {
	if v, ok := numbers(s); ok {
		return boxRegion(s, v)
	}
	region, notCodes := countryRegion(s)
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

// countrySet is indexed by a country's number.
type countrySet [len(countries)]bool

func countryRegion(s string) (*Region, error) {
	var set countrySet
	for code := range strings.SplitSeq(s, ",") {
		code = strings.TrimSpace(code)
		i, ok := countryNumber(code)
		if ok {
			set[i] = true
			continue
		}
		if meant := countryCalled(code); meant != "" {
			return nil, fmt.Errorf("region: %q is not an ISO 3166-1 alpha-2 code; for %s, use %s", code, CountryName(meant), meant)
		}
		return nil, fmt.Errorf("region: %q is not a country code; %s", code, regionForms)
	}
	var codes []string
	var heartlands []Box
	for i, c := range &countries {
		if set[i] {
			codes, heartlands = append(codes, c.code), append(heartlands, c.heartland)
		}
	}
	return &Region{shape: &set, heartland: Enclose(heartlands), fingerprint: fingerprint("countries", codes)}, nil
}

func (s *countrySet) Contains(p geo.Point) bool {
	row, col := atlas.Pixel(p)
	return !sea.Far(row, col) && s[raster.At(row, col)]
}

func (s *countrySet) bounds() Box {
	// Block by block from west to east, the rows that the countries reach.
	var reach [atlas.Cols / atlas.BlockSize]struct{ first, end int }
	for row := range atlas.Rows {
		for run := range raster.Runs(row) {
			for i := run.First / atlas.BlockSize; s[run.Country] && i*atlas.BlockSize < run.End; i++ {
				if sea.Far(row, i*atlas.BlockSize) {
					continue
				}
				if reach[i].end == 0 {
					reach[i].first = row
				}
				reach[i].end = row + 1
			}
		}
	}
	var strips []Box
	for i, rows := range &reach {
		if rows.end > 0 {
			sw := atlas.Centre(max(0, rows.first-1), (i*atlas.BlockSize+atlas.Cols-1)%atlas.Cols)
			ne := atlas.Centre(min(rows.end, atlas.Rows-1), (i+1)*atlas.BlockSize)
			strips = append(strips, Box{sw.Lon, sw.Lat, ne.Lon, ne.Lat})
		}
	}
	return Enclose(strips)
}
