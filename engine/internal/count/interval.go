package count

import (
	"math"

	"geokde/kernels"
)

// z90 is the half-width of a 90% interval, in standard deviations.
const z90 = 1.6448536269514722

// These were chosen on held-out posts of the public stream, with the starter.
const (
	// dispersion multiplies the variance by chance, since the posts of an author or a bot err together.
	dispersion = 3
	// The model's errors: the standard deviation of the logarithm of the factor that the unsure part of a count is off by.
	countryError, regionError, fineError = 0.6, 0.5, 0.7
)

// unsure is Σ p(1−p) over the documents: the variance of the true count if every probability is right.
// Only the squares of the likeliest areas are summed, so it errs upwards.
func (t *tally) unsure() float64 { return max(0, t.expected-t.squares) }

// interval is for the true count among so many documents. The unsure part varies by chance, and is off by a factor.
func (t *tally) interval(modelError, documents float64) (low, high float64) {
	unsure := t.unsure()
	chance := z90 * math.Sqrt(dispersion*unsure)
	below, above := unsure*(1-kernels.Exp(-z90*modelError)), unsure*(kernels.Exp(z90*modelError)-1)
	return max(0, t.expected-hypot(chance, below)), min(max(documents, t.expected), t.expected+hypot(chance, above))
}

// hypot gives the same bits on every CPU.
func hypot(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

// shareInterval is Wilson's, widened by the model's error.
func (t *tally) shareInterval(overall float64) (low, high float64) {
	n, share := t.expected, t.withWord/t.expected
	const z2 = z90 * z90
	middle, half := (t.withWord+z2/2)/(n+z2), z90/(n+z2)*math.Sqrt(float64(t.withWord*max(0, 1-share))+z2/4)
	blur := math.Abs(share-overall) * t.unsure() / n
	return max(0, share-hypot(share-middle+float64(half), blur)), min(1, share+hypot(middle+float64(half)-share, blur))
}
