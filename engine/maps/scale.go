package maps

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
)

// Scale is how values turn into colours.
type Scale uint8

// The scales.
const (
	Linear Scale = iota // from 0 to the largest value
	Log                 // over the range of the values, up to six powers of ten
	Ratio               // diverging and logarithmic: blue below 1, red above
)

var scaleNames = [...]string{Linear: "linear", Log: "log", Ratio: "ratio"}

// ramp is a scale fitted to some cells.
type ramp struct {
	scale     Scale
	low, high float64
	// Whether some values lie beyond the ends.
	under, over bool
	colours     [256]color.RGBA
}

func newRamp(scale Scale, cells []Cell) *ramp {
	r := &ramp{scale: scale}
	least, most := math.Inf(1), 0.0
	for _, c := range cells {
		least, most = min(least, c.Value), max(most, c.Value)
	}
	switch scale {
	case Linear:
		r.high = most
	case Log:
		r.low, r.high = max(least, most/1e6), most
		if r.low == r.high {
			r.high *= 10
		}
	case Ratio:
		r.high = ratioLimit(cells)
		r.low = 1 / r.high
	}
	r.under, r.over = least < r.low, most > r.high
	for i := range r.colours {
		t, shade := float64(i)/255, sequential
		if scale == Ratio {
			shade = diverging
		}
		red, green, blue := shade(t).Clamped().RGB255()
		r.colours[i] = color.RGBA{red, green, blue, 255}
	}
	return r
}

// ratioLimit is a power of two that covers all but the most extreme ratios.
func ratioLimit(cells []Cell) float64 {
	powers := []float64{1}
	for _, c := range cells {
		if c.Value > 0 {
			powers = append(powers, math.Abs(math.Log2(c.Value)))
		}
	}
	slices.Sort(powers)
	limit := int(max(1, min(8, math.Ceil(powers[len(powers)*95/100]))))
	if limit > 3 {
		limit += limit % 2 // so that both ends have a tick
	}
	return math.Exp2(float64(limit))
}

// sequential runs from pale yellow through red to dark violet, losing lightness at a steady rate.
func sequential(t float64) colorful.Color {
	return colorful.OkLch(0.91-0.61*t, 0.09+0.11*math.Sin(math.Pi*t), math.Mod(360+95-165*t, 360))
}

// diverging runs from blue through grey to red, equally light at equal distances from the middle.
func diverging(t float64) colorful.Color {
	away, hue := math.Abs(2*t-1), 255.0
	if t > 0.5 {
		hue = 27
	}
	return colorful.OkLch(0.9-0.48*away, 0.15*math.Sin(away*math.Pi*0.6), hue)
}

// position is where a value lies along the legend, from 0 to 1.
func (r *ramp) position(v float64) float64 {
	v = max(r.low, min(r.high, v))
	if r.scale == Linear {
		return v / r.high
	}
	return math.Log2(v/r.low) / math.Log2(r.high/r.low)
}

func (r *ramp) colour(v float64) color.RGBA { return r.colours[int(r.position(v)*255+0.5)] }

// prominence orders cells that share a pixel.
func (r *ramp) prominence(v float64) float64 {
	if r.scale == Ratio {
		return math.Abs(r.position(v) - 0.5)
	}
	return v
}

// ticks are round values within the ramp.
func (r *ramp) ticks() []float64 {
	var ticks []float64
	switch {
	case r.scale == Ratio:
		limit := int(math.Log2(r.high))
		step := 1 + min(1, limit/4)
		for power := -limit / step * step; power <= limit; power += step {
			ticks = append(ticks, math.Exp2(float64(power)))
		}
	case r.scale == Linear || r.high < 5*r.low:
		ticks = multiples(roundUp((r.high-r.low)/6), r.low, r.high)
	default:
		leads := []float64{1}
		if r.high < 400*r.low {
			leads = []float64{1, 2, 5}
		}
		for power := math.Floor(math.Log10(r.low)); power <= math.Log10(r.high)+1; power++ {
			for _, lead := range leads {
				if v := lead * math.Pow10(int(power)); v >= r.low*0.999 && v <= r.high*1.001 {
					ticks = append(ticks, v)
				}
			}
		}
	}
	return ticks
}

func (r *ramp) label(tick float64) string {
	label := number(tick)
	if r.scale == Ratio && tick < 1 {
		label = "1/" + number(1/tick)
	}
	switch at := r.position(tick); {
	case at < 0.001 && r.under:
		return "≤ " + label
	case at > 0.999 && r.over:
		return "≥ " + label
	}
	return label
}

// roundUp returns the next of 1, 2, 5, 10, 20 and so on, in either direction.
func roundUp(v float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, lead := range [...]float64{1, 2, 5} {
		if lead*power >= v {
			return lead * power
		}
	}
	return 10 * power
}

func multiples(step, low, high float64) []float64 {
	var all []float64
	for i := math.Ceil(low / step); i <= high/step+1e-9 && len(all) < 100; i++ {
		all = append(all, i*step)
	}
	return all
}

// number prints a round value without the noise of its last bits.
func number(v float64) string {
	if v != 0 && math.Abs(v) < 1e-6 {
		return strconv.FormatFloat(v, 'g', 6, 64)
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 9, 64), "0"), ".")
}
