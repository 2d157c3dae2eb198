package measure

import (
	"math"
	"slices"
	"testing"
)

func TestSeries(t *testing.T) {
	for _, c := range []struct {
		series               Series
		median, spread, mean float64
	}{
		{nil, 0, 0, 0},
		{Series{7}, 7, 0, 7},
		{Series{12, 8, 10}, 10, 0.2, 10},
		{Series{41, 1, 6, 4}, 5, 4, 13},
	} {
		before := slices.Clone(c.series)
		median, spread, mean := c.series.Median(), c.series.Spread(), c.series.Mean()
		if median != c.median || spread != c.spread || math.Abs(mean-c.mean) > 1e-12 {
			t.Errorf("%v: median %v, spread %v, mean %v; want %v, %v, %v", before, median, spread, mean, c.median, c.spread, c.mean)
		}
		if !slices.Equal(before, c.series) {
			t.Errorf("%v was reordered to %v", before, c.series)
		}
	}
}
