package kernels

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"
)

// sweep visits 100,001 evenly spaced points, the same ones on every CPU.
func sweep(from, to float64, visit func(x float64)) {
	const steps = 100000
	for i := range steps + 1 {
		visit(from + (to-from)*float64(i)/steps)
	}
}

func near(t *testing.T, name string, x, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s(%v) = %v, want %v", name, x, got, want)
	}
}

func TestExpAccuracy(t *testing.T) {
	sweep(-699.9, 700, func(x float64) { near(t, "Exp", x, Exp(x), math.Exp(x), 1e-12*math.Exp(x)) })
	equal(t, "edges",
		[]float64{Exp(0), Exp(-700), Exp(math.Inf(-1)), Exp(math.NaN()), Exp(math.Inf(1))},
		[]float64{1, 0, 0, 0, Exp(700)})
}

func TestLogAccuracy(t *testing.T) {
	check := func(x float64) { near(t, "Log", x, Log(x), math.Log(x), 2e-12*math.Abs(math.Log(x))) }
	sweep(-708, 709, func(x float64) { check(math.Exp(x)) })
	sweep(0.5, 2, check)
	check(1)
	check(math.MaxFloat64)
}

func TestSinCosAccuracy(t *testing.T) {
	sweep(-720, 720, func(degrees float64) {
		sin, cos := SinCos(degrees)
		near(t, "sin", degrees, sin, math.Sin(degrees*math.Pi/180), 1e-12)
		near(t, "cos", degrees, cos, math.Cos(degrees*math.Pi/180), 1e-12)
	})
	for degrees, want := range map[float64][]float64{0: {0, 1}, 90: {1, 0}, 180: {0, -1}, -90: {-1, 0}} {
		sin, cos := SinCos(degrees)
		equal(t, "right angle", []float64{sin, cos}, want)
	}
}

// TestStoredBits fails on a CPU or compiler that fuses or reorders any operation.
// Changing a digest changes models and answers.
func TestStoredBits(t *testing.T) {
	for _, c := range []struct {
		name     string
		from, to float64
		function func(x float64) float64
		want     uint64
	}{
		{"Exp", -40, 40, Exp, 0xab58ddccaca263e1},
		{"Log", 0.001, 50, Log, 0x57de7e9aad20aa1a},
		{"sin", -360, 360, func(x float64) float64 { sin, _ := SinCos(x); return sin }, 0xb31982d348087954},
		{"cos", -360, 360, func(x float64) float64 { _, cos := SinCos(x); return cos }, 0xe9c6c35fa0c20774},
		{"Dot", -1, 1, func(x float64) float64 { return Dot([]float64{x, 0.3, x}, []float64{0.7, x, x}) }, 0x13f76be7d1f2cf91},
		{"stencils", 0, 9, throughStencils, 0xe25a7c6e149ed114},
	} {
		digest := fnv.New64a()
		sweep(c.from, c.to, func(x float64) { must(t, binary.Write(digest, binary.LittleEndian, c.function(x))) })
		if got := digest.Sum64(); got != c.want {
			t.Errorf("%s has digest %#x, want %#x", c.name, got, c.want)
		}
	}
}

// throughStencils passes x through the twin of every float kernel.
func throughStencils(x float64) float64 {
	values, sum := []float32{float32(x)}, []float32{0.1}
	addScaledGo(sum, values, 0.3)
	addOuterGo(sum, 1, values, values, 0.7)
	log2p1Go(sum, sum, 1.1)
	return float64(sum[0])
}

func TestRoughLogAndExp(t *testing.T) {
	for x := -79.0; x < 79; x += 0.0137 {
		if got := RoughExp(x); math.Abs(got/math.Exp(x)-1) > 1e-5 {
			t.Fatalf("RoughExp(%g) = %g", x, got)
		}
		if got := RoughLog(math.Exp(x)); math.Abs(got-x) > 2e-5 {
			t.Fatalf("RoughLog(e^%g) = %g", x, got)
		}
	}
	if low, high := RoughExp(math.NaN()), RoughExp(1e9); low != RoughExp(-80) || high != RoughExp(80) {
		t.Errorf("out of range: %g and %g", low, high)
	}
}
