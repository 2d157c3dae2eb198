package output

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"geokde/engine/geo"
)

// fixed is a number with a set count of decimals. Every format writes the same
// rounded value, and formatting an integer is far cheaper than a float.
type fixed struct {
	whole    uint32
	fraction uint16 // in ten-thousandths
	decimals uint8  // 1 to 4, or 0 when the number is absent
	negative bool
}

const fixedScale = 10000

// newFixed takes a whole number of ten-thousandths. NaN and infinity are absent.
func newFixed(units float64, decimals uint8) fixed {
	if !(math.Abs(units) <= math.MaxInt32) {
		return fixed{}
	}
	n := uint32(int32(math.Abs(units)))
	return fixed{n / fixedScale, uint16(n % fixedScale), decimals, units < 0}
}

func degrees(x float64) fixed { return newFixed(math.RoundToEven(x*fixedScale), 4) }

func probability(p float64) fixed { return newFixed(math.RoundToEven(p*1000)*10, 3) }

// radius rounds up, so that the circle still covers what it claims.
func radius(km float64) fixed {
	const slack = 1e-9 // an exact tenth must not go up for its binary error
	return newFixed(math.Ceil((km-slack)*10)*1000, 1)
}

func (f fixed) absent() bool { return f.decimals == 0 }

func (f fixed) float() float64 {
	x := float64(f.whole*fixedScale+uint32(f.fraction)) / fixedScale
	if f.negative {
		return -x
	}
	return x
}

// append writes nothing for an absent number.
func (f fixed) append(out []byte) []byte {
	if f.absent() {
		return out
	}
	if f.negative {
		out = append(out, '-')
	}
	out = append(appendCount(out, int(f.whole)), '.')
	out = binary.LittleEndian.AppendUint32(out, fourDigits(uint32(f.fraction)))
	return out[:len(out)-4+int(f.decimals)]
}

// fourDigits spells n < 10000 in ASCII, with its first digit in the lowest byte.
func fourDigits(n uint32) uint32 {
	pairs := n/100 | n%100<<16
	tens := pairs * 103 >> 10 & 0x000f000f // both pairs divided by 10
	return tens | (pairs-tens*10)<<8 | 0x30303030
}

func appendCount(out []byte, n int) []byte {
	if uint(n) >= 10000 {
		return strconv.AppendInt(out, int64(n), 10)
	}
	digits := fourDigits(uint32(n))
	zeros := bits.TrailingZeros32(digits&0x0f0f0f0f|1<<24) / 8
	out = binary.LittleEndian.AppendUint32(out, digits>>(8*zeros))
	return out[:len(out)-zeros]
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
