package main

import (
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"golang.org/x/text/language"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

// outlineTolerance is how far, in degrees, a drawn outline may stray.
const outlineTolerance, regionTolerance = 0.006, 0.012

type world struct {
	lands    []land
	names    map[string]string // by code
	outlines map[string]orb.MultiPolygon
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

func readWorld(path string) (*world, error) {
	features, err := readTopology(path, "countries", outlineTolerance)
	if err != nil {
		return nil, err
	}
	w := &world{names: map[string]string{}, outlines: map[string]orb.MultiPolygon{}}
	for _, f := range features {
		code := uncoded[f.name]
		if region, err := language.ParseRegion(f.id); err == nil {
			code = region.String()
		}
		if named := f.id != "" || code == "XK"; named && w.names[code] == "" {
			w.names[code] = spellOut.Replace(f.name)
		}
		for i, polygon := range f.shape {
			country := isoCountry(code, atlas.PointOf(polygon.Bound().Center()))
			w.outlines[country] = append(w.outlines[country], f.drawn[i])
			if code != "" {
				w.lands = append(w.lands, land{polygon, country})
			}
		}
	}
	for _, t := range territories {
		w.names[t.code] = t.name
	}
	return w, nil
}

// shape returns the lands of a country.
func (w *world) shape(code string) (shape orb.MultiPolygon) {
	for _, l := range w.lands {
		if l.country == code {
			shape = append(shape, l.Polygon)
		}
	}
	return shape
}

// nearLand tells, for each block, whether it is on land or within about 100 km of a shore or a town.
func (w *world) nearLand(towns []*town) []bool {
	near := make([]bool, atlas.BlockRows*atlas.BlockColumns)
	shore := map[int]bool{}
	for _, t := range towns {
		shore[atlas.Block(t.Point)] = true
	}
	for _, l := range w.lands {
		crossings := map[int][]float64{}
		for _, ring := range l.Polygon {
			for i, b := range ring[1:] {
				a := ring[i]
				shore[atlas.Block(geo.Point{Lat: max(-90, a.Lat()), Lon: wrap(a.Lon())})] = true
				ay, by := (a.Lat()+90)*atlas.BlocksPerDegree-0.5, (b.Lat()+90)*atlas.BlocksPerDegree-0.5
				for y := math.Ceil(min(ay, by)); y < max(ay, by); y++ {
					crossings[int(y)] = append(crossings[int(y)], a.Lon()+(b.Lon()-a.Lon())*(y-ay)/(by-ay))
				}
			}
		}
		for row, lons := range crossings {
			slices.Sort(lons)
			for pair := range slices.Chunk(lons, 2) {
				for lon := pair[0]; lon < pair[1]; lon += 1.0 / atlas.BlocksPerDegree {
					near[atlas.Block(geo.Point{Lat: atlas.BlockCentre(row * atlas.BlockColumns).Lat, Lon: wrap(lon)})] = true
				}
			}
		}
	}
	const offshoreKm, rows, columns = 100, 4, 32
	for block := range shore {
		row, column := block/atlas.BlockColumns, block%atlas.BlockColumns
		for y := max(0, row-rows); y <= min(atlas.BlockRows-1, row+rows); y++ {
			for x := column - columns; x <= column+columns; x++ {
				other := y*atlas.BlockColumns + (x+atlas.BlockColumns)%atlas.BlockColumns
				near[other] = near[other] || geo.Km(atlas.BlockCentre(block), atlas.BlockCentre(other)) < offshoreKm
			}
		}
	}
	return near
}
