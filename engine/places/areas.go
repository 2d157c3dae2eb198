package places

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/tidwall/gjson"

	"geokde/engine/geo"
)

// Areas are the features of a GeoJSON file that have polygons, in its order.
type Areas struct {
	Features []Feature
	index    *polygons
}

// Feature is one of a user's own areas.
type Feature struct {
	Code       string // its id, or a property such as GEOID or code, or else its number from 1; no two are alike
	Name       string // a property such as name, or else Code
	Population int    // from a property such as population, or else 0
	Shape      orb.MultiPolygon
	Properties json.RawMessage // as the file has them; empty when it has none
}

// The properties that may hold a feature's code, name and population, in lower case and the likeliest first.
// The feature's own id goes by the empty name.
var (
	codeKeys       = patterns(`^geoid\d*$`, `^$`, `^(code|id)$`, `fips|^iso|code|cd$|_id$|^gid`, `^name$`, `name|nm$`)
	nameKeys       = patterns(`^name$`, `^name_?en$`, `^(nom|nome|nombre|naam|label|title)$`, `name|nm$`)
	populationKeys = patterns(`^(population|pop|pop_est)$`)
)

func patterns(expressions ...string) func() []*regexp.Regexp {
	return func() (all []*regexp.Regexp) {
		for _, e := range expressions {
			all = append(all, regexp.MustCompile(e))
		}
		return all
	}
}

// ReadAreas reads a GeoJSON file in longitude and latitude.
func ReadAreas(path string) (*Areas, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	areas := new(Areas)
	features, shapes, err := decodeGeoJSON(content)
	if err == nil {
		areas.index, err = newPolygons(shapes)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	table := propertiesOf(features)
	codes := table.column(codeKeys(), true)
	names, populations := table.column(nameKeys(), false), table.column(populationKeys(), false)
	for i, f := range features {
		code := cmp.Or(codes[i], strconv.Itoa(i+1))
		population := int(max(0, gjson.Parse(populations[i]).Int()))
		areas.Features = append(areas.Features, Feature{code, cmp.Or(names[i], code), population, shapes[i], f.Properties})
	}
	return areas, nil
}

// At returns the number of the first feature that holds p. It does not allocate.
func (a *Areas) At(p geo.Point) (feature int, ok bool) { return a.index.at(p) }

// Bounds returns a box around all features.
func (a *Areas) Bounds() Box { return a.index.box }

// properties are the features' texts and numbers, by key in lower case.
type properties struct {
	keys   []string // as they first come
	values map[string]map[int]string
	rows   int
}

func propertiesOf(features []*geoJSON) *properties {
	p := &properties{values: map[string]map[int]string{}, rows: len(features)}
	for row, f := range features {
		add := func(name, value gjson.Result) bool {
			if key := strings.ToLower(name.Str); value.Type == gjson.Number || value.Str != "" {
				if p.values[key] == nil {
					p.keys, p.values[key] = append(p.keys, key), map[int]string{}
				}
				p.values[key][row] = value.String()
			}
			return true
		}
		add(gjson.Result{}, gjson.ParseBytes(f.ID))
		if object := gjson.ParseBytes(f.Properties); object.IsObject() {
			object.ForEach(add)
		}
	}
	return p
}

// column returns the values of the first key that fits a pattern and, if asked, tells all features apart.
func (p *properties) column(patterns []*regexp.Regexp, distinct bool) map[int]string {
	for _, pattern := range patterns {
		for _, key := range p.keys {
			if pattern.MatchString(key) && (!distinct || len(slices.Compact(slices.Sorted(maps.Values(p.values[key])))) == p.rows) {
				return p.values[key]
			}
		}
	}
	return nil
}
