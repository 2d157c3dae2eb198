package output

import (
	"encoding/binary"
	"math"
	"math/bits"

	"geokde/engine/geo"
)

// fixed is a number with a set count of decimals. Every format writes the same
// rounded value, and formatting an integer is far cheaper than a float.
type fixed struct {
	units    int32 // of the last decimal; at most seven digits
	decimals uint8 // 1 to 4, or 0 when the number is absent
}

// newFixed takes a whole number of units. NaN and infinity are absent.
func newFixed(units float64, decimals uint8) fixed {
	if math.Abs(units) < 1e7 {
		return fixed{int32(units), decimals}
	}
	return fixed{}
}

func degrees(x float64) fixed { return newFixed(math.RoundToEven(x*1e4), 4) }

func probability(p float64) fixed { return newFixed(math.RoundToEven(p*1e3), 3) }

// radius rounds up, so that the circle still covers what it claims.
func radius(km float64) fixed {
	const slack = 1e-9 // an exact tenth must not go up for its binary error
	return newFixed(math.Ceil((km-slack)*10), 1)
}

func (f fixed) absent() bool { return f.decimals == 0 }

func (f fixed) float() float64 { return float64(f.units) / math.Pow10(int(f.decimals)) }

// append writes nothing for an absent number. Signs and lengths vary at random
// from row to row, so it assembles the text in one word, without branching on them.
func (f fixed) append(out []byte) []byte {
	if f.absent() {
		return out
	}
	point := uint(56-8*f.decimals) & 63 // in bits
	digits := eightDigits(uint64(max(f.units, -f.units)))
	fraction := digits &^ (1<<point<<8 - 1)
	word := (digits^fraction)>>8 | fraction
	zeros := uint(bits.TrailingZeros64(word|1<<point>>8)) & 56
	word = word | 0x3030303030303030 ^ ('0'^'.')<<point

	out = append(out, '-')[:len(out)+int(uint32(f.units)>>31)]
	return binary.LittleEndian.AppendUint64(out, word>>zeros)[:len(out)+8-int(zeros/8)]
}

// eightDigits puts each digit of n < 1e8 in a byte, the first lowest. Each step halves all lanes at once.
func eightDigits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	n = high | (n-high*10000)<<32
	high = n * 10486 >> 20 & 0x0000007f0000007f // n / 100
	n = high | (n-high*100)<<16
	high = n * 103 >> 10 & 0x000f000f000f000f // n / 10
	return high | (n-high*10)<<8
}

// site is a point and its name as they are written. The zero value is absent.
type site struct {
	lat, lon       fixed
	place, country string
}

// row is an estimate as it is written: rounded, and blank where it says nothing.
type row struct {
	site
	confidence, radius fixed
	words              int
	top                []geo.Candidate
}

func (s *site) set(spot *geo.Spot) {
	s.lat, s.lon, s.place, s.country = degrees(spot.Lat), degrees(spot.Lon), spot.Place, spot.Country
}

func (r *row) set(e *geo.Estimate, top int) {
	*r = row{words: e.Words}
	if e.Rated {
		r.confidence = probability(e.Confidence)
	}
	if e.Placed {
		r.site.set(&e.Spot)
		r.top = e.Top[:min(top, len(e.Top))]
		if e.Rated {
			r.radius = radius(e.RadiusKm)
		}
	}
}

// candidate is absent past the end of the list.
func (r *row) candidate(rank int) (s site, p fixed) {
	if rank < len(r.top) {
		s.set(&r.top[rank].Spot)
		p = probability(r.top[rank].Probability)
	}
	return s, p
}
