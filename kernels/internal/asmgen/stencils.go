package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) addScaled() {
	v := s.begin("addScaled", "func(dst, src []float32, scale float32)")
	dst, src, scale, product := start("dst"), start("src"), v.filledParam("scale"), v.next()
	countDown("add", length("src"), lanes, func() {
		for offset := 0; offset < granule; offset += s.size {
			addProduct(dst.Offset(offset), src.Offset(offset), scale, product)
		}
		advance(granule, dst, src)
	})
	end()
}

// addOuter holds a block of across in registers while it runs down the grid.
func (s isa) addOuter() {
	v := s.begin("addOuter", "func(grid []float32, stride int, across, down []float32, scale float32)")
	grid, across, down, height := start("grid"), start("across"), start("down"), length("down")
	stride := Load(Param("stride"), GP64())
	SHLQ(U8(2), stride)
	scale, weight, product := v.filledParam("scale"), v.next(), v.next()
	inBlocks(length("across"), []int{64, 32, 24, 16, 8}, func(label string, width int) {
		scope := v
		var parts []reg.VecPhysical
		for offset := 0; offset < width*dword; offset += s.size {
			part := low(scope.next(), min(s.size, width*dword-offset))
			VMOVUPS(across.Offset(offset), part)
			parts = append(parts, part)
		}
		widest := int(parts[0].Size())
		row, next := Mem{Base: copyOf(grid.Base)}, Mem{Base: copyOf(down.Base)}
		countDown(label+"row", copyOf(height), 1, func() {
			VBROADCASTSS(next, low(weight, widest))
			VMULPS(low(scale, widest), low(weight, widest), low(weight, widest))
			for i, part := range parts {
				size := int(part.Size())
				addProduct(row.Offset(i*s.size), part, low(weight, size), low(product, size))
			}
			advance(dword, next)
			ADDQ(stride, row.Base)
		})
		advance(width*dword, grid, across)
	})
}

// addProduct rounds twice, as the Go twins do, where a fused multiply-add would round once.
func addProduct(dst Mem, values Op, scale, product reg.VecPhysical) {
	VMULPS(values, scale, product)
	VADDPS(dst, product, product)
	VMOVUPS(product, dst)
}

func (s isa) log2p1() {
	v := s.begin("log2p1", "func(dst, src []float32, scale float32)")
	dst, src, scale := start("dst"), start("src"), v.filledParam("scale")
	one, bias, fractionBits := v.filledFloat(1), v.filled(127), v.filled(1<<23-1)
	// Read from the twin's own array, so that the two cannot drift apart.
	coefficients := v.several(5)
	for i, coefficient := range coefficients {
		VBROADCASTSS(NewDataAddr(Symbol{Name: "·log2Terms"}, i*dword), coefficient)
	}
	m, exponent, sum := v.next(), v.next(), v.next()
	countDown("log", length("src"), lanes, func() {
		for offset := 0; offset < granule; offset += s.size {
			VMULPS(src.Offset(offset), scale, m)
			VADDPS(one, m, m)
			VPSRLD(U8(23), m, exponent)
			VPSUBD(bias, exponent, exponent)
			VCVTDQ2PS(exponent, exponent)
			s.and(fractionBits, m, m)
			s.or(one, m, m)
			VSUBPS(one, m, m)
			VMULPS(coefficients[4], m, sum)
			for term := 3; term >= 0; term-- {
				VADDPS(coefficients[term], sum, sum)
				VMULPS(m, sum, sum)
			}
			VADDPS(exponent, sum, sum)
			VMOVUPS(sum, dst.Offset(offset))
		}
		advance(granule, dst, src)
	})
	end()
}

func (s isa) quantize() {
	v := s.begin("quantize", "func(dst []byte, src []float32, scale float32)")
	least, other, x := v.next(), v.next(), v.next()
	src := start("src")
	VMOVUPS(src, least)
	countDown("least", length("src"), s.size/dword, func() {
		VMINPS(src, least, least)
		advance(s.size, src)
	})
	if s.size == zmm {
		VEXTRACTF64X4(U8(1), least, low(other, ymm))
		VMINPS(low(other, ymm), low(least, ymm), low(least, ymm))
	}
	VEXTRACTF128(U8(1), low(least, ymm), low(other, xmm))
	for _, swap := range []U8{0x4e, 0xb1} { // halves, and then neighbours
		VMINPS(low(other, xmm), low(least, xmm), low(least, xmm))
		VPERMILPS(swap, low(least, xmm), low(other, xmm))
	}
	VMINPS(low(other, xmm), low(least, xmm), low(least, xmm))
	VBROADCASTSS(low(least, xmm), least)

	dst, src, scale, half, most := start("dst"), start("src"), v.filledParam("scale"), v.filledFloat(0.5), v.filledFloat(255)
	countDown("round", length("src"), s.size/dword, func() {
		VMOVUPS(src, x)
		VSUBPS(least, x, x)
		VMULPS(scale, x, x)
		VADDPS(half, x, x)
		VMINPS(most, x, x)
		VCVTTPS2DQ(x, x)
		if s.size == zmm {
			VPMOVDB(x, dst)
		} else {
			VEXTRACTI128(U8(1), x, low(other, xmm))
			VPACKSSDW(low(other, xmm), low(x, xmm), low(x, xmm))
			VPACKUSWB(low(x, xmm), low(x, xmm), low(x, xmm))
			VMOVQ(low(x, xmm), dst)
		}
		advance(s.size, src)
		advance(s.size/dword, dst)
	})
	end()
}

// dot32 keeps the twin's Lanes sums, and stores them.
func (s isa) dot32() {
	v := s.begin("dot32", "func(sums *[32]float32, a, b []float32)")
	sums, product, a, b := v.several(granule/s.size), v.next(), start("a"), start("b")
	for _, sum := range sums {
		s.xor(sum, sum, sum)
	}
	countDown("add", length("a"), lanes, func() {
		for i, sum := range sums {
			VMOVUPS(a.Offset(i*s.size), product)
			VMULPS(b.Offset(i*s.size), product, product)
			VADDPS(product, sum, sum)
		}
		advance(granule, a, b)
	})
	out := Mem{Base: Load(Param("sums"), GP64())}
	for i, sum := range sums {
		VMOVUPS(sum, out.Offset(i*s.size))
	}
	end()
}

func (s isa) multiply() {
	v := s.begin("multiply", "func(dst, by []float32)")
	dst, by, product := start("dst"), start("by"), v.next()
	countDown("multiply", length("dst"), s.size/dword, func() {
		VMOVUPS(dst, product)
		VMULPS(by, product, product)
		VMOVUPS(product, dst)
		advance(s.size, dst, by)
	})
	end()
}
