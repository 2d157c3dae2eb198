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

	"geokde/engine/geo"
	"geokde/engine/internal/jsonscan"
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
		population, _ := strconv.ParseFloat(populations[i], 64) // 0 if it is no number
		if !(population > 0 && population < 1e12) {
			population = 0
		}
		areas.Features = append(areas.Features, Feature{code, cmp.Or(names[i], code), int(population), shapes[i], f.Properties})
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
	var scanner jsonscan.Scanner
	for row, f := range features {
		add := func(name, value []byte) {
			if text, _ := jsonscan.Scalar(value); len(text) > 0 {
				key := strings.ToLower(string(jsonscan.AppendUnescaped(nil, name)))
				if p.values[key] == nil {
					p.keys, p.values[key] = append(p.keys, key), map[int]string{}
				}
				p.values[key][row] = string(jsonscan.AppendUnescaped(nil, text))
			}
		}
		if add(nil, f.ID); scanner.IsStandardObject(f.Properties) {
			scanner.Members(jsonscan.Span{End: int32(len(f.Properties))}, func(name []byte, value jsonscan.Span) { add(name, scanner.Bytes(value)) })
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
