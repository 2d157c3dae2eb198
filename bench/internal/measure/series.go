// Package measure has the statistics and the system's figures that benchmarks need.
package measure

import "slices"

// Series is repeated measurements of one thing.
type Series []float64

// Median is the middle value, the mean of the middle two, or 0 if there is none.
func (s Series) Median() float64 {
	if len(s) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// Spread is half the range, as a share of the median.
func (s Series) Spread() float64 {
	median := s.Median()
	if median == 0 {
		return 0
	}
	return (slices.Max(s) - slices.Min(s)) / 2 / median
}

// Mean is the arithmetic mean, or 0 if there is no value.
func (s Series) Mean() (mean float64) {
	for _, value := range s {
		mean += value / float64(len(s))
	}
	return mean
}
