package figure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"geokde/engine/geo"
	"geokde/engine/internal/jsonscan"
	"geokde/engine/maps"
	"geokde/engine/post"
)

// CheckDocuments is Check for a map of documents, so that a wrong option costs no reading.
func (o *Options) CheckDocuments() error { return o.check(maps.Log) }

// Documents maps how many documents lie where, of which there is at least one. It smooths only if asked to.
func Documents(density *maps.Density, o Options) (*maps.Figure, error) {
	const focus, shownRange = 0.9, 3000
	f, err := o.Start("Where the documents are", maps.Log)
	if err != nil {
		return nil, err
	}
	f.Caption = "Documents with a position: " + humanize.Comma(density.Points())
	if o.SmoothKm != 0 {
		masses := density.Masses()
		f.View = cmp.Or(o.View, maps.Surround(nil, 3*o.SmoothKm, masses.Fit(focus)))
		smooth(f, masses, maps.NewKernel(o.SmoothKm, f.View), "Documents")
		blankTail(f, shownRange)
		return f, nil
	}
	cellsOf := density.Cells
	if o.Scale != (maps.Range{}) { // counts compare only between cells of one size
		cellsOf = density.CellsByView
	}
	var degrees float64
	f.Cells, degrees = cellsOf(o.View)
	f.Legend = fmt.Sprintf("Documents per cell of %g°", degrees)
	return f, nil
}

// Positions replaces points with those of the documents that have one.
func Positions(_ context.Context, docs []post.Document, points *[]geo.Point) error {
	*points = (*points)[:0]
	var scanner jsonscan.Scanner
	for i := range docs {
		if p, ok := positionOf(&scanner, &docs[i]); ok {
			*points = append(*points, p)
		}
	}
	return nil
}

// positionOf prefers the estimate that was added to an original object, where the post's own geotag stands too.
func positionOf(s *jsonscan.Scanner, doc *post.Document) (geo.Point, bool) {
	if bytes.Contains(doc.Raw, []byte(`"geokde"`)) {
		if span := s.Member(doc.Raw, "geokde"); s.Kind(span) == '{' {
			row := s.Bytes(span)
			lat, errLat := strconv.ParseFloat(string(s.Bytes(s.Member(row, "lat"))), 64)
			lon, errLon := strconv.ParseFloat(string(s.Bytes(s.Member(row, "lon"))), 64)
			return geo.Point{Lat: lat, Lon: lon}, errLat == nil && errLon == nil && math.Abs(lat) <= 90 && math.Abs(lon) <= 180
		}
	}
	return doc.Geotag, doc.Geotagged
}
