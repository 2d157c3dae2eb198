package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"geokde/engine/geo"
	"geokde/engine/maps"
)

// DensityFigure maps how many documents lie where: by their estimates in what Locate wrote, or by their
// geotags in a training corpus. It counts those with neither in the summary's NoGeotag. It smooths only if asked to.
func DensityFigure(ctx context.Context, in Input, o FigureOptions) (*maps.Figure, Summary, error) {
	if err := o.Check(); err != nil {
		return nil, Summary{}, err
	}
	in.Geotags, in.NoText, in.Raw = true, true, in.Fields.Lat == "" && in.Fields.Lon == ""
	var density maps.Density
	summary, err := read(ctx, in, func() func(context.Context, []Document, *[]geo.Point) error { return collectPoints }, func(points *[]geo.Point) error {
		for _, p := range *points {
			density.Add(p)
		}
		return nil
	})
	if summary.NoGeotag = summary.Documents - density.Points(); err == nil && density.Points() == 0 {
		err = errors.New("nothing to map: no document has an estimate or a geotag; run geokde locate on the posts first, and map its output")
		if summary.Documents == 0 {
			err = errNoGeotags(summary)
		}
	}
	if err != nil {
		return nil, summary, err
	}
	f := o.figure("Where the documents are")
	f.Scale, f.Caption = maps.Log, "Documents with a position: "+humanize.Comma(density.Points())
	if o.SmoothKm == 0 {
		var degrees float64
		f.Cells, degrees = density.Cells(o.View)
		f.Legend = fmt.Sprintf("Documents per cell of %g°", degrees)
		return f, summary, nil
	}
	const shownRange = 3000
	masses := density.Masses()
	f.View = cmp.Or(o.View, maps.Surround(nil, 3*o.SmoothKm, masses.Fit(0.9)))
	smooth(f, masses, maps.NewKernel(o.SmoothKm, f.View), "Documents")
	f.Min = highest(f.Cells) / shownRange
	return f, summary, nil
}

func collectPoints(_ context.Context, docs []Document, points *[]geo.Point) error {
	*points = (*points)[:0]
	for i := range docs {
		if p, ok := positionOf(&docs[i]); ok {
			*points = append(*points, p)
		}
	}
	return nil
}

// positionOf prefers the estimate that was added to an original object, where the post's own geotag stands too.
func positionOf(doc *Document) (geo.Point, bool) {
	if bytes.Contains(doc.Raw, []byte(`"geokde"`)) {
		if row := gjson.GetBytes(doc.Raw, "geokde"); row.IsObject() {
			lat, lon := row.Get("lat"), row.Get("lon")
			return geo.Point{Lat: lat.Num, Lon: lon.Num}, lat.Type == gjson.Number && lon.Type == gjson.Number
		}
	}
	return doc.Geotag, doc.Geotagged
}
