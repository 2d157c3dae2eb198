package count

import (
	"cmp"
	"context"
	"io"
	"math"

	"geokde/engine/internal/method"
	"geokde/engine/maps"
	"geokde/engine/output"
)

// Counts is a count's result. It needs the model no more.
type Counts struct {
	Total     int64     // the documents; under ByUser, an author once for each period
	Unknown   int64     // those in the rows of the area Unknown
	Elsewhere float64   // those expected in the rows of the area Elsewhere
	Undated   int64     // where there are periods, those without one
	Accounts  []Account // who each wrote much of an area

	options   Options
	byUser    bool
	partition *partition
	ledger    ledger
	spreader  method.Spreader
	portions  []portion
}

// Row is one area in one period.
type Row struct {
	Area
	Period    string  // as 2020, 2020-03 or 2020-03-02; empty for all time, and for posts without a time
	Expected  float64 // the sum of the documents' probabilities of being in the area
	Low, High float64 // a 90% interval for the true number
	Named     int64   // how many documents locate names so

	// With Word: the part of Expected that holds one, and its share with a 90% interval.
	WithWord, Share, ShareLow, ShareHigh float64

	id areaID
}

// NewTable is the layout of a count with these options. The path gives what format and compression leave open, and may be empty.
func NewTable(path string, format output.Format, compression output.Compression, o *Options) (*output.Table, error) {
	decimal := func(name string, decimals int) output.Column {
		return output.Column{Name: name, Type: output.Decimal, Decimals: decimals}
	}
	columns := []output.Column{
		{Name: "area", Type: output.Label},
		{Name: "name", Type: output.Label},
		{Name: "period", Type: output.Label},
		decimal("expected", 3), decimal("low", 3), decimal("high", 3),
		{Name: "named", Type: output.Int64},
		{Name: "population", Type: output.Int64},
	}
	if len(o.Word) > 0 {
		columns = append(columns, decimal("with_word", 3), decimal("share", 6), decimal("share_low", 6), decimal("share_high", 6))
	}
	return output.NewTable(path, format, compression, columns)
}

// Write writes the rows to w, which it does not close. As GeoJSON, each has its area's outline or point.
func (c *Counts) Write(ctx context.Context, w io.Writer, format output.Format, compression output.Compression) error {
	table, err := NewTable("", format, compression, &c.options)
	if err != nil {
		return err
	}
	return WriteTable(ctx, c, w, table)
}

// WriteTable is Write for a layout that was made ahead.
func WriteTable(ctx context.Context, c *Counts, w io.Writer, table *output.Table) (err error) {
	geometries := map[areaID][]byte{}
	written := table.Write(w, func(yield func(output.Row) bool) {
		var out output.Row
		for r := range c.Rows() {
			var population any
			if r.Population > 0 {
				population = r.Population
			}
			out.Values = append(out.Values[:0], r.Code, r.Name, r.Period, r.Expected, r.Low, r.High, r.Named, population)
			if len(c.options.Word) > 0 {
				out.Values = append(out.Values, r.WithWord, r.Share, r.ShareLow, r.ShareHigh)
			}
			if table.Format() == output.GeoJSON && r.id >= 0 && geometries[r.id] == nil {
				area := c.blankArea(r.id, &r.Area)
				geometries[r.id], err = area.GeoJSON()
			}
			if out.Geometry = geometries[r.id]; err != nil || ctx.Err() != nil || !yield(out) {
				return
			}
		}
	})
	return cmp.Or(err, written, ctx.Err())
}

func (c *Counts) blankArea(id areaID, a *Area) maps.Area {
	return maps.Area{Code: a.Code, Name: a.Name, Point: a.Point, Shape: c.partition.shape(id), Value: math.NaN()}
}
