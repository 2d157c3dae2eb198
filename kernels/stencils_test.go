package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomFloats are not negative, and some of them or of their products are subnormal.
func randomFloats(random *rand.Rand, count int) []float32 {
	return generate(count, func() float32 {
		return withEdges(random, random.Float32(), 0, 1, 3, 1e-20, 1e-39, math.SmallestNonzeroFloat32, 1e15)
	})
}

func equalBits(t *testing.T, what string, got, want []float32) {
	t.Helper()
	bits := func(values []float32) (bits []uint32) {
		for _, value := range values {
			bits = append(bits, math.Float32bits(value))
		}
		return bits
	}
	equal(t, what, bits(got), bits(want))
}

func TestAddScaled(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range vectorLengths {
			for _, scale := range []float32{0, 0.37, -1.9, 1e-20, math.MaxFloat32} {
				src, want := guarded(t, randomFloats(random, n), atEnd), randomFloats(random, n)
				got := guarded(t, want, atEnd)
				AddScaled(got, src, scale)
				addScaledGo(want, src, scale)
				equalBits(t, "sums", got, want)
			}
		}
	})
}

func TestAddOuter(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for width := StencilLanes; width <= 160; width += StencilLanes {
			for _, height := range []int{1, 2, 9, 20} {
				stride, scale := width+random.IntN(3)*7, random.Float32()-0.5
				across, down := guarded(t, randomFloats(random, width), atEnd), guarded(t, randomFloats(random, height), atEnd)
				want := randomFloats(random, (height-1)*stride+width)
				got := guarded(t, want, atEnd)
				AddOuter(got, stride, across, down, scale)
				addOuterGo(want, stride, across, down, scale)
				equalBits(t, fmt.Sprintf("%dx%d", width, height), got, want)
			}
		}
	})
}

func TestLog2p1(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range append([]int{4096}, vectorLengths...) {
			for _, scale := range []float32{0, 1, 0.37, 100, 1e-20, 3e23} {
				src := guarded(t, randomFloats(random, n), atEnd)
				got, want := guarded(t, make([]float32, n), atEnd), make([]float32, n)
				log2p1Go(want, src, scale)
				Log2p1(got, src, scale)
				equalBits(t, "logarithms", got, want)
				Log2p1(src, src, scale)
				equalBits(t, "logarithms in place", src, want)
			}
		}
	})
}

func TestLog2p1Accuracy(t *testing.T) {
	const count = 1 << 20
	src, logs := make([]float32, count), make([]float32, count)
	for i := range src {
		src[i] = math.Float32frombits(uint32(i) * (math.Float32bits(math.MaxFloat32) / count))
	}
	Log2p1(logs, src, 1)
	for i, got := range logs {
		if want := math.Log2(1 + float64(src[i])); math.Abs(float64(got)-want) > 0.00002 {
			t.Fatalf("log2(1 + %g) = %.7f, want %.7f", src[i], got, want)
		}
	}
	equalBits(t, "log2(1)", logs, []float32{0})
}

func BenchmarkStencils(b *testing.B) {
	const stride = 360
	src, dst := slices.Repeat([]float32{0.5}, 4096), make([]float32, 150*stride)
	for _, n := range []int{32, 256, 4096} {
		benchmarkISAs(b, fmt.Sprint("AddScaled/", n), func() { AddScaled(dst, src[:n], 0.3) })
		benchmarkISAs(b, fmt.Sprint("Log2p1/", n), func() { Log2p1(dst, src[:n], 0.3) })
	}
	for _, c := range []struct{ width, height int }{{8, 8}, {16, 16}, {24, 20}, {152, 150}} {
		benchmarkISAs(b, fmt.Sprintf("AddOuter/%dx%d", c.width, c.height), func() {
			AddOuter(dst[3:], stride, src[:c.width], src[:c.height], 0.3)
		})
	}
}

func TestQuantizeMultiplyAndDot32(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range vectorLengths {
			values := make([]float32, n)
			for i := range values {
				values[i] = 1 + 20*random.Float32()
			}
			src := guarded(t, values, atEnd)
			for _, scale := range []float32{0, 1, 16, 5e7} {
				got, want := guarded(t, make([]byte, n), atEnd), make([]byte, n)
				quantizeGo(want, src, scale)
				if Quantize(got, src, scale); !slices.Equal(got, want) || slices.Min(got) != 0 {
					t.Fatalf("at a scale of %g: got %v, want %v", scale, got, want)
				}
			}
			squares, wanted := guarded(t, slices.Clone(values), atEnd), slices.Clone(values)
			Multiply(squares, src)
			multiplyGo(wanted, src)
			equalBits(t, "products", squares, wanted)
			var got, want [Lanes]float32
			dot32(&got, src, values)
			dot32Go(&want, src, values)
			equalBits(t, "sums", got[:], want[:])
			exact := 0.0
			for _, value := range values {
				exact += float64(value) * float64(value)
			}
			if sum := Dot32(src, values); math.Abs(sum/exact-1) > 1e-5 {
				t.Fatalf("got %g, want %g", sum, exact)
			}
		}
	})
}
