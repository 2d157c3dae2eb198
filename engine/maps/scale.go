package maps

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/lucasb-eyer/go-colorful"
)

// Scale is how values turn into colours.
type Scale uint8

// The scales.
const (
	Linear Scale = iota // from 0 to the largest value
	Log                 // over the range of the values, up to six powers of ten
	Ratio               // diverging and logarithmic: blue below 1, red above
	Share               // diverging from 0 to 1: blue below a half, red above
)

var scaleNames = [...]string{Linear: "linear", Log: "log", Ratio: "ratio", Share: "share"}

func (s Scale) diverges() bool { return s == Ratio || s == Share }

// Range is the values at the ends of a scale. Maps with the same Range give a value the same colour.
type Range struct{ Low, High float64 }

// Check reports whether r is the zero value, or suits the scale.
func (r Range) Check(s Scale) error {
	var need string
	switch {
	case r == Range{}:
		return nil
	case !(r.Low >= 0 && r.Low < r.High && r.High <= math.MaxFloat32):
		need = "a low end of 0 or more, and a higher one"
	case s == Log && r.Low == 0:
		need = "a low end above 0, as it is logarithmic"
	case s == Ratio && (r.Low == 0 || r.Low >= 1 || r.High <= 1):
		need = "a ratio on each side of 1, such as 0.25,4"
	case s == Share && (r.Low >= 0.5 || r.High <= 0.5 || r.High > 1):
		need = "a share on each side of 0.5, such as 0.2,0.8"
	default:
		return nil
	}
	return fmt.Errorf("the scale from %g to %g needs %s", r.Low, r.High, need)
}

// ramp is a scale with its ends.
type ramp struct {
	scale     Scale
	percent   bool
	low, high float64
	// Whether some values lie beyond the ends.
	under, over bool
	colours     [256]color.RGBA
}

// ramp fits the figure's scale to the values that are not thin, if there are any. It is nil without values.
func (f *Figure) ramp(cells []Cell, areas []Area) *ramp {
	var all, firm []float64
	add := func(value float64, thin bool) {
		if all = append(all, value); !thin && (value > 0 || f.Scale.diverges()) {
			firm = append(firm, value)
		}
	}
	for _, c := range cells {
		add(c.Value, c.Thin)
	}
	for _, a := range areas {
		if !math.IsNaN(a.Value) {
			add(a.Value, a.Thin)
		}
	}
	if len(all) == 0 {
		return nil
	}
	if len(firm) == 0 {
		firm = all
	}
	ends := f.Range
	if ends == (Range{}) {
		if ends = f.Scale.fit(firm); len(cells) == 0 {
			ends = f.Scale.snug(ends, slices.Min(firm))
		}
	}
	r := &ramp{scale: f.Scale, percent: f.Percent, low: ends.Low, high: ends.High, under: slices.Min(all) < ends.Low, over: slices.Max(all) > ends.High}
	shade := sequential
	switch f.Scale {
	case Ratio:
		shade = diverging
	case Share: // most of such a map lies at the ends, where the darkest colours would hide the borders
		shade = func(t float64) colorful.Color { return diverging(0.16 + 0.68*t) }
	}
	for i := range r.colours {
		red, green, blue := shade(float64(i) / 255).Clamped().RGB255()
		r.colours[i] = color.RGBA{red, green, blue, 255}
	}
	return r
}

func (s Scale) fit(values []float64) Range {
	least, most := slices.Min(values), slices.Max(values)
	if most == 0 {
		least, most = 1, 1
	}
	switch s {
	case Log:
		if least == most {
			return Range{most, 10 * most}
		}
		return Range{max(least, most/1e6), most}
	case Ratio:
		limit := ratioLimit(values)
		return Range{1 / limit, limit}
	case Share:
		return Range{0, 1}
	}
	return Range{0, most}
}

// snug ends a fitted range at ticks, and starts it near the least value: rates and shares of areas differ little.
func (s Scale) snug(r Range, least float64) Range {
	switch {
	case s == Linear && least < r.High*0.999:
		step := roundUp((r.High - least) / 6)
		return Range{math.Floor(least/step) * step, math.Ceil(r.High/step) * step}
	case s == Log:
		return Range{1 / roundUp(1/r.Low), roundUp(r.High)}
	}
	return r
}

// ratioLimit is a power of two that covers all but the most extreme ratios.
func ratioLimit(ratios []float64) float64 {
	powers := []float64{1}
	for _, ratio := range ratios {
		if ratio > 0 {
			powers = append(powers, math.Abs(math.Log2(ratio)))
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
	switch {
	case r.scale == Linear:
		return (v - r.low) / (r.high - r.low)
	case r.scale == Log:
		low := math.Log2(r.low)
		return (math.Log2(v) - low) / (math.Log2(r.high) - low)
	case r.scale == Ratio && v < 1: // each half has its own pace, so that grey stays in the middle
		return 0.5 - math.Log2(v)/math.Log2(r.low)/2
	case r.scale == Ratio:
		return 0.5 + math.Log2(v)/math.Log2(r.high)/2
	case v < 0.5:
		return 0.5 - (0.5-v)/(0.5-r.low)/2
	}
	return 0.5 + (v-0.5)/(r.high-0.5)/2
}

func (r *ramp) colour(v float64) color.RGBA { return r.colours[int(r.position(v)*255+0.5)] }

// prominence orders cells that share a pixel.
func (r *ramp) prominence(v float64) float64 {
	if r.scale.diverges() {
		return math.Abs(r.position(v) - 0.5)
	}
	return v
}

// ticks are round values within the ramp.
func (r *ramp) ticks() []float64 {
	const mostSteps = 8.01
	var ticks []float64
	switch {
	case r.scale == Ratio && r.high < 2 && r.low > 0.5:
		ticks = []float64{r.low, 1, r.high}
	case r.scale == Ratio:
		low, high := math.Log2(r.low), math.Log2(r.high)
		for _, power := range multiples(1+min(1, math.Floor(max(-low, high)/4)), low, high) {
			ticks = append(ticks, math.Exp2(power))
		}
	case r.scale == Share:
		ticks = []float64{r.low, (r.low + 0.5) / 2, 0.5, (r.high + 0.5) / 2, r.high}
	case r.scale == Linear || r.high < 5*r.low:
		ticks = multiples(roundUp((r.high-r.low)/mostSteps), r.low, r.high)
	default:
		for power := math.Floor(math.Log10(r.low)); power <= math.Log10(r.high)+1; power++ {
			for _, lead := range [...]float64{1, 2, 5} {
				v := lead * math.Pow10(int(power))
				atEnd := math.Abs(v/r.low-1) < 0.001 || math.Abs(v/r.high-1) < 0.001
				if atEnd || v > r.low && v < r.high && (lead == 1 || r.high < 400*r.low) {
					ticks = append(ticks, v)
				}
			}
		}
	}
	return ticks
}

func (r *ramp) label(tick float64) string {
	label := number(tick)
	switch {
	case r.percent:
		label = number(100*tick) + "%"
	case r.scale == Ratio && tick < 1 && 1/tick == math.Round(1/tick):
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
	for i := math.Ceil(low/step - 1e-9); i <= high/step+1e-9 && len(all) < 100; i++ {
		all = append(all, i*step)
	}
	return all
}

// number prints a round value without the noise of its last bits.
func number(v float64) string {
	if v == 0 { // also -0
		return "0"
	}
	if math.Abs(v) < 1e-6 {
		return strconv.FormatFloat(v, 'g', 6, 64)
	}
	if v >= 1000 {
		return humanize.Commaf(math.Round(v))
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(v, 'f', 9, 64), "0"), ".")
}
