package output

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/internal/option"
	"geokde/engine/post"
)

// This file is the only one that knows the columns of a located post.

var standardColumns = []column{
	textColumn("id", func(r *row) []byte { return r.doc.ID }),
	latColumn,
	lonColumn,
	decimalColumn("confidence", 3, func(r *row) int64 { return probabilityIf(r.estimate.Rated, r.estimate.Confidence) }),
	decimalColumn("radius_km", 1, func(r *row) int64 { return when(r.estimate.Rated && r.estimate.Placed, radius(r.estimate.RadiusKm)) }),
	numberColumn("words", Int32, func(r *row) int64 { return int64(r.estimate.Words) }),
	labelColumn("place", func(r *row) string { return r.spot.Place }),
	labelColumn("country", func(r *row) string { return r.spot.Country }),
	numberColumn("retweet", Bool, func(r *row) int64 { return oneIf(r.doc.Retweet) }),
	labelColumn("region", func(r *row) string { return r.spot.Region }),
	decimalColumn("country_confidence", 3, func(r *row) int64 { return probabilityIf(r.estimate.Levelled, r.estimate.CountryConfidence) }),
	decimalColumn("region_confidence", 3, func(r *row) int64 { return probabilityIf(r.estimate.Levelled, r.estimate.RegionConfidence) }),
	decimalColumn("place_confidence", 3, func(r *row) int64 { return probabilityIf(r.estimate.Levelled, r.estimate.PlaceConfidence) }),
}

var (
	latColumn    = decimalColumn("lat", 4, func(r *row) int64 { return degrees(r.spot.Lat) })
	lonColumn    = decimalColumn("lon", 4, func(r *row) int64 { return degrees(r.spot.Lon) })
	postsColumn  = numberColumn("posts", Int32, func(r *row) int64 { return int64(r.estimate.Posts) })
	sourceColumn = labelColumn("source", func(r *row) string {
		switch {
		case r.estimate.FromGeotag:
			return "geotag"
		case r.estimate.Placed:
			return "model"
		}
		return ""
	})
)

// TimeColumn is the name in Options.Add that needs the documents' times read.
const TimeColumn = "time"

var addableColumns = []column{
	labelColumn("region_code", func(r *row) string { return r.spot.RegionCode }),
	labelColumn("district", func(r *row) string { return r.spot.District }),
	labelColumn("district_code", func(r *row) string { return r.spot.DistrictCode }),
	numberColumn("geonames_id", Int32, func(r *row) int64 { return when(r.spot.GeonamesID != 0, int64(r.spot.GeonamesID)) }),
	numberColumn(TimeColumn, Time, func(r *row) int64 { return when(r.doc.Timed, r.doc.Time) }),
	textColumn("author", func(r *row) []byte { return r.doc.User }),
}

// Addable lists the names that Options.Add takes.
func Addable() []string {
	names := make([]string, len(addableColumns))
	for i, c := range addableColumns {
		names[i] = c.Name
	}
	return names
}

// topKey names the list of candidates, and starts the names of their columns.
const topKey = "top"

func candidateColumns(rank int) []column {
	return []column{
		decimalColumn("lat", 4, func(r *row) int64 { return degrees(r.candidate(rank).Lat) }),
		decimalColumn("lon", 4, func(r *row) int64 { return degrees(r.candidate(rank).Lon) }),
		decimalColumn("probability", 3, func(r *row) int64 { return probability(r.candidate(rank).Probability) }),
		labelColumn("place", func(r *row) string { return r.candidate(rank).Place }),
		labelColumn("country", func(r *row) string { return r.candidate(rank).Country }),
	}
}

// estimateSchema lists the standard columns, then the optional ones, the candidates' and the kept fields.
func estimateSchema(o *Options) (schema, error) {
	s := schema{name: "estimates", head: slices.Clone(standardColumns)}
	if o.Posts {
		s.head = append(s.head, postsColumn)
	}
	if o.Source {
		s.head = append(s.head, sourceColumn)
	}
	for _, name := range o.Add {
		named := func(c column) bool { return c.Name == name }
		if slices.ContainsFunc(s.head, named) {
			continue
		}
		i := slices.IndexFunc(addableColumns, named)
		if i < 0 {
			return s, option.Errorf("{Add} %q is unknown: give %s; {Keep} copies a field of the input", name, strings.Join(Addable(), ", "))
		}
		s.head = append(s.head, addableColumns[i])
	}
	s.flat = slices.Clone(s.head)
	for rank := range o.Top {
		s.candidates = append(s.candidates, candidateColumns(rank))
		for _, c := range s.candidates[rank] {
			c.Name = fmt.Sprintf("%s%d_%s", topKey, rank+1, c.Name)
			s.flat = append(s.flat, c)
		}
	}

	// DuckDB, Spark and GDAL ignore letter case in column names.
	taken := map[string]bool{topKey: o.Top > 0}
	for _, c := range s.flat {
		taken[c.Name] = true
	}
	for i, name := range o.Keep {
		name = strings.ToValidUTF8(name, replacement)
		for taken[strings.ToLower(name)] {
			name = "input_" + name
		}
		taken[strings.ToLower(name)] = true
		s.tail = append(s.tail, textColumn(name, func(r *row) []byte { return r.kept(i) }))
	}
	s.flat = append(s.flat, s.tail...)
	return s, nil
}

// row is what columns take their cells from: a located post, or else a row of a Table.
type row struct {
	doc      *post.Document
	estimate *geo.Estimate
	spot     *geo.Spot // nowhere's, unless the estimate is placed
	top      []geo.Candidate

	cells    []cell
	geometry []byte
}

// nowhere leaves every cell empty.
var nowhere = geo.Candidate{Spot: geo.Spot{Point: geo.Point{Lat: math.NaN(), Lon: math.NaN()}}, Probability: math.NaN()}

func (r *row) set(doc *post.Document, e *geo.Estimate) {
	r.doc, r.estimate, r.spot, r.top = doc, e, &e.Spot, e.Top
	if !e.Placed {
		r.spot, r.top = &nowhere.Spot, nil
	}
}

func (r *row) candidate(rank int) *geo.Candidate {
	if rank < len(r.top) {
		return &r.top[rank]
	}
	return &nowhere
}

func (r *row) kept(i int) []byte {
	if i < len(r.doc.Kept) {
		return r.doc.Kept[i]
	}
	return nil
}
