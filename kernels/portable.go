package kernels

import "math"

// These stand in for package math wherever a result reaches a model or an
// answer: math.Exp picks its code by CPU, and arm64 fuses the rest.

// Exp is e^x, to about 12 digits, and the same on every CPU.
func Exp(x float64) float64 {
	if !(x > -700) {
		return 0
	}
	if x > 700 {
		x = 700
	}
	twos := math.Floor(float64(x*math.Log2E) + 0.5)
	rest := x - float64(twos*math.Ln2)
	return float64(polynomial(rest, expTerms[:]) * math.Float64frombits(uint64(int64(twos)+1023)<<52))
}

// Log is the natural logarithm of a positive normal x, to about 12 digits, and the same on every CPU.
func Log(x float64) float64 {
	const halfRoot2 = 0x3fe6a09e667f3bcd
	twos := int64(math.Float64bits(x)-halfRoot2) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(twos)<<52)
	s := (m - 1) / (m + 1)
	return float64(float64(twos)*math.Ln2) + float64(s*polynomial(s*s, logTerms[:]))
}

// SinCos is the sine and cosine of an angle in degrees, and the same on every CPU.
func SinCos(degrees float64) (sin, cos float64) {
	quarters := math.Floor(float64(degrees/90) + 0.5)
	x := float64((degrees - float64(quarters*90)) * (math.Pi / 180))
	sin, cos = float64(x*polynomial(x*x, sinTerms[:])), polynomial(x*x, cosTerms[:])
	for range int(quarters) & 3 {
		sin, cos = cos, -sin
	}
	return sin, cos
}

// Dot is the inner product of two vectors, and the same on every CPU.
func Dot(a, b []float64) (sum float64) {
	for i, value := range a {
		sum += float64(value * b[i])
	}
	return sum
}

// Taylor coefficients, highest power first.
var (
	expTerms = [...]float64{1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}
	logTerms = [...]float64{2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2}
	sinTerms = [...]float64{1. / 6227020800, -1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1}
	cosTerms = [...]float64{1. / 479001600, -1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1}
)

func polynomial(x float64, terms []float64) float64 {
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = float64(sum*x) + term
	}
	return sum
}

// RoughLog is Log within 0.00002, for a positive normal x, in a third of the time.
func RoughLog(x float64) float64 {
	bits := math.Float32bits(float32(x))
	m := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	m2, t := m*m, &log2Terms
	low, high := t[0]+float32(t[1]*m), t[2]+float32(t[3]*m)+float32(t[4]*m2)
	return float64(float32(int32(bits>>23)-127)+float32(m*(low+float32(high*m2)))) * math.Ln2
}

// RoughExp is Exp to five digits, for x within ±80, and else that of the nearer bound.
func RoughExp(x float64) float64 {
	const shifter = 3 << 51 // adding it rounds to a whole number, which lands in the low bits
	if !(x > -80) {
		x = -80
	} else if x > 80 {
		x = 80
	}
	shifted := float64(x*math.Log2E) + shifter
	r := x - float64((shifted-shifter)*math.Ln2)
	r2 := float64(r * r)
	sum := 1 + r + float64(r2*(0.5+float64(r*(1./6))+float64(r2*(1./24+float64(r*(1./120))))))
	return float64(sum * math.Float64frombits((math.Float64bits(shifted)+1023)<<52))
}
