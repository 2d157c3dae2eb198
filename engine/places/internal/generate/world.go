package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"
	"golang.org/x/text/language"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

// outlineTolerance is how far, in degrees, a drawn outline may stray.
const outlineTolerance = 0.006

type world struct {
	lands    []land
	names    map[string]string // by code
	outlines []byte
}

// land is one polygon of a country. Longitudes run on past ±180 where it crosses the date line.
type land struct {
	orb.Polygon
	country string
}

// uncoded gives a country to the areas that have no ISO number. Disputed reefs and Siachen go to the nearest.
var uncoded = map[string]string{
	"Kosovo": "XK", "Somaliland": "SO", "Baikonur": "KZ", "USNB Guantanamo Bay": "CU", "Clipperton I.": "FR",
	"N. Cyprus": "CY", "Cyprus U.N. Buffer Zone": "CY", "Dhekelia": "CY", "Akrotiri": "CY",
	"Indian Ocean Ter.": "AU", "Coral Sea Is.": "AU",
}

// territory is an area that ISO 3166 assigns otherwise than Natural Earth does.
type territory struct {
	drawnAs, code, name      string
	west, south, east, north float64
}

var territories = []territory{
	{"FR", "GF", "French Guiana", -55, 1, -51, 7},
	{"FR", "GP", "Guadeloupe", -62, 15.5, -60, 17},
	{"FR", "MQ", "Martinique", -62, 14, -60, 15.2},
	{"FR", "RE", "Réunion", 55, -22, 56, -20},
	{"FR", "YT", "Mayotte", 44, -14, 46, -12},
	{"NL", "BQ", "Caribbean Netherlands", -69, 11, -62, 18},
	{"NO", "SJ", "Svalbard and Jan Mayen", 5, 74, 40, 82},
	{"NO", "SJ", "Svalbard and Jan Mayen", -10, 70, -7, 72},
	{"NO", "BV", "Bouvet Island", 2, -55, 5, -54},
	{"AU", "CX", "Christmas Island", 105, -11, 106, -10},
	{"AU", "CC", "Cocos Islands", 96, -13, 98, -11},
	{"NZ", "TK", "Tokelau", -173, -10, -171, -8},
	{"RU", "UA", "Ukraine", 32, 44, 36.66, 46.3},
	{"MA", "EH", "Western Sahara", -18, 20, -8, 27.66},
}

// isoCountry is the country at p, where Natural Earth draws drawnAs.
func isoCountry(drawnAs string, p geo.Point) string {
	for _, t := range territories {
		if t.drawnAs == drawnAs && t.west <= p.Lon && p.Lon <= t.east && t.south <= p.Lat && p.Lat <= t.north {
			return t.code
		}
	}
	return drawnAs
}

var spellOut = strings.NewReplacer(
	"Dem. Rep. ", "Democratic Republic of the ", "S. Geo. and the Is.", "South Georgia and the South Sandwich Islands",
	"Fr. S. ", "French Southern and ", "St. Vin. and Gren.", "Saint Vincent and the Grenadines",
	"U.S.", "United States", "Rep.", "Republic", "Is.", "Islands", "I.", "Island", "St. ", "Saint ", "St-", "Saint ",
	"S. ", "South ", "W. ", "Western ", "N. ", "Northern ", "Eq.", "Equatorial", "Fr.", "French", "Br.", "British",
	"Ter.", "Territory", "Herz.", "Herzegovina", "Barb.", "Barbuda", "Macedonia", "North Macedonia", "eSwatini", "Eswatini",
)

// topology is as much of TopoJSON as world-atlas uses.
type topology struct {
	Transform struct{ Scale, Translate orb.Point }
	Arcs      []orb.LineString
	Objects   struct {
		Countries struct {
			Geometries []struct {
				Type, ID   string
				Arcs       json.RawMessage
				Properties struct{ Name string }
			}
		}
	}
}

func readWorld(path string) (*world, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var topo topology
	if err := json.Unmarshal(content, &topo); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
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
		simple[i] = simplify.DouglasPeucker(outlineTolerance).LineString(arc.Clone())
	}

	w := &world{names: map[string]string{}}
	for _, g := range topo.Objects.Countries.Geometries {
		code := uncoded[g.Properties.Name]
		if region, err := language.ParseRegion(g.ID); err == nil {
			code = region.String()
		}
		if named := g.ID != "" || code == "XK"; named && w.names[code] == "" {
			w.names[code] = spellOut.Replace(g.Properties.Name)
		}
		polygons := make([][][]int, 1)
		if g.Type == "Polygon" {
			err = json.Unmarshal(g.Arcs, &polygons[0])
		} else {
			err = json.Unmarshal(g.Arcs, &polygons)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, g.Properties.Name, err)
		}
		for _, rings := range polygons {
			l := land{country: code}
			for _, arcs := range rings {
				l.Polygon = append(l.Polygon, join(topo.Arcs, arcs))
				if ring := join(simple, arcs); len(ring) > 3 {
					w.outlines = atlas.AppendRing(w.outlines, ring)
				}
			}
			if code != "" {
				w.lands = append(w.lands, l)
			}
		}
	}
	for _, t := range territories {
		w.names[t.code] = t.name
	}
	return w, nil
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
	if first, last := ring[0], ring[len(ring)-1]; math.Abs(first[0]-last[0]) > 180 {
		const pastThePole = -90.005
		ring = append(ring, orb.Point{last[0], pastThePole}, orb.Point{first[0], pastThePole}, first)
	}
	return ring
}

func wrap(lon float64) float64 { return math.Remainder(lon, 360) }

// heartland bounds the lands where a country's people live, and the chains of islands off them.
func (w *world) heartland(code string, towns []town) orb.Bound {
	const minShare, closeDegrees = 0.02, 1.5
	var parts []orb.Bound
	for _, l := range w.lands {
		if b := l.Bound(); isoCountry(l.country, atlas.PointOf(b.Center())) == code {
			parts = append(parts, b)
		}
	}
	if code == "AQ" {
		return orb.Bound{Min: orb.Point{-180, -90}, Max: orb.Point{180, -60}}
	}
	if len(towns) > 0 {
		parts = append(parts, orb.Point{towns[0].Lon, towns[0].Lat}.Bound().Pad(0.02))
	}
	heart := parts[len(parts)-1]
	for i, b := range parts { // to the same side of the date line
		turn := 360 * math.Round((heart.Center()[0]-b.Center()[0])/360)
		parts[i].Min[0], parts[i].Max[0] = b.Min[0]+turn, b.Max[0]+turn
	}
	for _, b := range parts {
		inside, all := 0, 0
		for _, t := range towns {
			all += t.population
			if b.Contains(orb.Point{t.Lon, t.Lat}) {
				inside += t.population
			}
		}
		if float64(inside) > minShare*float64(all) {
			heart = heart.Union(b)
		}
	}
	for before := (orb.Bound{}); before != heart; {
		before = heart
		for _, b := range parts {
			if heart.Pad(closeDegrees).Intersects(b) {
				heart = heart.Union(b)
			}
		}
	}
	return heart
}
