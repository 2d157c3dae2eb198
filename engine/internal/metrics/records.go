package metrics

import "math"

// record is the 16 bytes of a document that medians and ranks need.
type record struct {
	errorKm, baselineKm float32
	confidence          float32 // unrated for a document without one
	covered             bool    // the truth is within the radius
}

const unrated = -1

// records is a list that grows by blocks, since one slice would hold several copies while it grows.
// It sorts surest first.
type records struct {
	blocks []*[blockSize]record
	n      int
}

const blockSize = 1 << 12

func (s *records) add(r record) {
	if s.n%blockSize == 0 {
		s.blocks = append(s.blocks, new([blockSize]record))
	}
	*s.at(s.n) = r
	s.n++
}

func (s *records) at(i int) *record   { return &s.blocks[uint(i)/blockSize][uint(i)%blockSize] }
func (s *records) Len() int           { return s.n }
func (s *records) Less(i, j int) bool { return s.at(i).confidence > s.at(j).confidence }
func (s *records) Swap(i, j int)      { *s.at(i), *s.at(j) = *s.at(j), *s.at(i) }

// span is the records from start up to end, of which there is at least one.
type span struct {
	*records
	start, end int
}

func (s span) mean(value func(*record) float64) (sum float64) {
	for i := s.start; i < s.end; i++ {
		sum += value(s.at(i))
	}
	return sum / float64(s.end-s.start)
}

func (s span) share(holds func(*record) bool) float64 {
	return s.mean(func(r *record) float64 { return float64(oneIf(holds(r))) })
}

func (s span) errors(km func(*record) float32) Errors {
	n := s.end - s.start
	return Errors{
		MeanKm:    s.mean(func(r *record) float64 { return float64(km(r)) }),
		MedianKm:  (s.smallest((n-1)/2, km) + s.smallest(n/2, km)) / 2,
		Within161: s.share(func(r *record) bool { return km(r) <= HitKm }),
	}
}

// smallest is the distance of the given rank, from 0. It is a radix select, which needs no copy to sort:
// the bits of floats that are not negative are in the same order as their values.
func (s span) smallest(rank int, km func(*record) float32) float64 {
	var found uint32
	for shift := 24; shift >= 0; shift -= 8 {
		var counts [256]int
		for i := s.start; i < s.end; i++ {
			if bits := math.Float32bits(km(s.at(i))) >> shift; bits>>8 == found {
				counts[uint8(bits)]++
			}
		}
		digit := 0
		for ; rank >= counts[digit]; digit++ {
			rank -= counts[digit]
		}
		found = found<<8 | uint32(digit)
	}
	return float64(math.Float32frombits(found))
}
