package kernels

import (
	"math"
	"slices"
)

// StencilLanes is the granule of a stencil's width.
const StencilLanes = 8

// AddScaled adds scale·src to dst.
func AddScaled(dst, src []float32, scale float32) {
	addScaled(dst[:len(src)], whole(src), scale)
}

// AddOuter adds a separable stencil to a grid: across[x]·(down[y]·scale) at
// grid[y·stride+x]. len(across) is a positive multiple of StencilLanes, and at most stride.
func AddOuter(grid []float32, stride int, across, down []float32, scale float32) {
	if len(across) == 0 || len(across)%StencilLanes != 0 || len(across) > stride || len(down) == 0 ||
		stride|len(down) > math.MaxInt32 { // their product must not wrap
		panic("kernels: a stencil has the wrong shape")
	}
	addOuter(grid[:(len(down)-1)*stride+len(across)], stride, across, down, scale)
}

// Log2p1 sets dst to log2(1 + scale·src), within 0.00002. The products are
// finite and not negative. dst may be src.
func Log2p1(dst, src []float32, scale float32) {
	log2p1(dst[:len(src)], whole(src), scale)
}

// Multiply multiplies dst by another vector, value by value.
func Multiply(dst, by []float32) { multiply(whole(dst), by[:len(dst)]) }

// Quantize sets dst to scale·(src − the least of src), rounded, and at most 255. All are finite, and none is negative.
func Quantize(dst []byte, src []float32, scale float32) { quantize(dst[:len(src)], whole(src), scale) }

// Dot32 is the inner product of two vectors. It keeps a sum for each of Lanes positions, and adds those in halves.
func Dot32(a, b []float32) float64 {
	var sums [Lanes]float32
	dot32(&sums, whole(a), b[:len(a)])
	for half := Lanes / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[i+half]
		}
	}
	return float64(sums[0])
}

// The conversions below round each product, which stops the compiler from fusing it with the sum.

func addScaledGo(dst, src []float32, scale float32) {
	for i, value := range src {
		dst[i] += float32(value * scale)
	}
}

func addOuterGo(grid []float32, stride int, across, down []float32, scale float32) {
	for y, weight := range down {
		addScaledGo(grid[y*stride:], across, weight*scale)
	}
}

// log2Terms are the coefficients of m, m², … in log2(1+m) for m in [0, 1).
var log2Terms = [...]float32{1.44196547, -0.70966143, 0.41759159, -0.19626464, 0.04638330}

func log2p1Go(dst, src []float32, scale float32) {
	for i, value := range src {
		bits := math.Float32bits(float32(value*scale) + 1)
		exponent := float32(int32(bits>>23) - 127)
		m := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
		sum := float32(log2Terms[4] * m)
		for term := 3; term >= 0; term-- {
			sum = float32((sum + log2Terms[term]) * m)
		}
		dst[i] = exponent + sum
	}
}

func quantizeGo(dst []byte, src []float32, scale float32) {
	least := slices.Min(src)
	for i, value := range src {
		dst[i] = byte(min(float32((value-least)*scale)+0.5, 255))
	}
}

func dot32Go(sums *[Lanes]float32, a, b []float32) {
	for i, value := range a {
		sums[i%Lanes] += float32(value * b[i])
	}
}

func multiplyGo(dst, by []float32) {
	for i := range dst {
		dst[i] *= by[i]
	}
}
