package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of kernels.term.
const (
	termSize   = 16
	termWeight = 8
)

const cacheLine = 64

func (s isa) sumBytes() {
	s.sumRows("sumBytes", 1, map[int][]int{zmm: {256, 192, 128, 64, 32}, ymm: {64, 32}}[s.size])
}

func (s isa) sumWide() {
	s.sumRows("sumWide", 2, map[int][]int{zmm: {256, 128, 64, 32}, ymm: {64, 32}}[s.size])
}

// rowSum adds up rows two at a time: their values are interleaved as 16-bit
// words, so that one VPMADDWD weighs both. A block of columns stays in
// registers across all terms, in shuffled order, and is sorted out at the end.
type rowSum struct {
	isa
	valueBytes         int
	dst, base          Mem
	terms, termsEnd    reg.Register
	count              reg.Register
	column             reg.Register // as an offset into each row
	oddWords           reg.Register // an AVX-512 mask
	weights, evenBytes reg.VecPhysical
	a, b, c, d         reg.VecPhysical // scratch
}

func (s isa) sumRows(name string, valueBytes int, widths []int) {
	v := s.begin(name, "func(dst, base []int32, terms []struct{})")
	r := rowSum{
		isa: s, valueBytes: valueBytes,
		dst: start("dst"), base: start("base"), terms: start("terms").Base, count: length("terms"), column: GP64(),
		weights: v.next(), a: v.next(), b: v.next(), c: v.next(), d: v.next(),
	}
	left := length("dst")
	r.termsEnd = copyOf(r.count)
	IMUL3Q(U8(termSize), r.termsEnd, r.termsEnd)
	ADDQ(r.terms, r.termsEnd)
	XORQ(r.column, r.column)
	if valueBytes == 1 {
		r.evenBytes = v.filled(0x00ff00ff)
	}
	if s.size == zmm {
		r.oddWords = K()
		KMOVD(table("oddWords", 0xaaaaaaaa), r.oddWords)
	}
	inBlocks(left, widths, func(label string, width int) { r.block(v, label, width) })
}

func (r rowSum) block(v vectors, label string, width int) {
	sums := v.several(width * dword / r.size)
	for _, sum := range sums {
		r.xor(low(sum, xmm), low(sum, xmm), low(sum, xmm))
	}
	// With few sums, each VPDPWSSD would wait for the one before it.
	r.vnni = r.vnni && len(sums) >= 8
	add, store, group := r.addWords, r.storeWords, 2
	if r.valueBytes == 1 && width >= r.size {
		add, store, group = r.addBytes, r.storeBytes, 4
	}
	r.eachPair(label, func(first, second Mem) {
		for i := 0; i < len(sums); i += group {
			offset := i * r.size / dword * r.valueBytes
			add(first.Offset(offset), second.Offset(offset), sums[i:])
		}
	})
	for i := 0; i < len(sums); i += group {
		store(i*r.size, sums[i:])
	}
	advance(width*dword, r.dst, r.base)
	ADDQ(U32(width*r.valueBytes), r.column)
}

// eachPair runs body on every two rows, with their weights alternating in r.weights.
// If the count is odd, the first row is paired with itself at a weight of zero.
func (r rowSum) eachPair(label string, body func(first, second Mem)) {
	term := Mem{Base: copyOf(r.terms)}
	first, second, weight := GP64(), GP64(), GP32()
	TESTQ(U32(1), r.count)
	JZ(LabelRef(label + "more"))
	MOVQ(term, first)
	MOVQ(first, second)
	MOVWLZX(term.Offset(termWeight), weight)
	VMOVD(weight, low(r.weights, xmm))
	VPBROADCASTD(low(r.weights, xmm), r.weights)
	advance(termSize, term)
	JMP(LabelRef(label + "add"))

	Label(label + "pair")
	MOVQ(term, first)
	MOVQ(term.Offset(termSize), second)
	VPBROADCASTD(term.Offset(termWeight), r.weights)
	if r.size == zmm {
		VPBROADCASTW(term.Offset(termSize+termWeight), r.oddWords, r.weights)
	} else {
		VPBROADCASTW(term.Offset(termSize+termWeight), r.a)
		VPBLENDW(U8(0xaa), r.a, r.weights, r.weights)
	}
	advance(2*termSize, term)

	Label(label + "add")
	body(Mem{Base: first, Index: r.column, Scale: 1}, Mem{Base: second, Index: r.column, Scale: 1})

	Label(label + "more")
	CMPQ(term.Base, r.termsEnd)
	JB(LabelRef(label + "pair"))
}

// addWords adds one vector of words from each row. Of every eight columns,
// sums[0] gets the first four and sums[1] the rest.
func (r rowSum) addWords(first, second Mem, sums []reg.VecPhysical) {
	load := r.move
	if r.valueBytes == 1 {
		load = VPMOVZXBW
	}
	load(first, r.a)
	load(second, r.b)
	VPUNPCKLWD(r.b, r.a, r.c)
	VPUNPCKHWD(r.b, r.a, r.d)
	r.accumulate(r.c, sums[0])
	r.accumulate(r.d, sums[1])
}

// addBytes adds one vector of bytes from each row. Of every sixteen columns,
// the sums get the even and the odd ones of the first eight, then of the rest.
func (r rowSum) addBytes(first, second Mem, sums []reg.VecPhysical) {
	r.move(first, r.a)
	r.move(second, r.b)
	VPUNPCKLWD(r.b, r.a, r.c)
	VPUNPCKHWD(r.b, r.a, r.d)
	for i, mixed := range []reg.VecPhysical{r.c, r.d} {
		r.and(r.evenBytes, mixed, r.a)
		VPSRLW(U8(8), mixed, r.b)
		r.accumulate(r.a, sums[2*i])
		r.accumulate(r.b, sums[2*i+1])
	}
}

func (r rowSum) accumulate(pairs, sum reg.VecPhysical) {
	if r.vnni {
		VPDPWSSD(r.weights, pairs, sum)
		return
	}
	VPMADDWD(r.weights, pairs, pairs)
	VPADDD(pairs, sum, sum)
}

func (r rowSum) storeWords(offset int, sums []reg.VecPhysical) {
	r.zipLanes(sums[0], sums[1], r.a, r.b)
	for i, sum := range []reg.VecPhysical{r.a, r.b} {
		VPADDD(r.base.Offset(offset+i*r.size), sum, sum)
		r.move(sum, r.dst.Offset(offset+i*r.size))
	}
}

func (r rowSum) storeBytes(offset int, sums []reg.VecPhysical) {
	VPUNPCKLDQ(sums[1], sums[0], r.a)
	VPUNPCKHDQ(sums[1], sums[0], r.b)
	VPUNPCKLDQ(sums[3], sums[2], r.c)
	VPUNPCKHDQ(sums[3], sums[2], r.d)
	r.zipLanes(r.a, r.c, sums[0], sums[2])
	r.zipLanes(r.b, r.d, sums[1], sums[3])
	r.storeWords(offset, sums)
	r.storeWords(offset+2*r.size, sums[2:])
}

// zipLanes deals the 128-bit lanes of x and y in turn to front, then back.
func (s isa) zipLanes(x, y, front, back reg.VecPhysical) {
	if s.size == ymm {
		VPERM2I128(U8(0x20), y, x, front)
		VPERM2I128(U8(0x31), y, x, back)
		return
	}
	s.move(table("zipFront", 0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23), front)
	s.move(table("zipBack", 8, 9, 10, 11, 24, 25, 26, 27, 12, 13, 14, 15, 28, 29, 30, 31), back)
	VPERMI2D(y, x, front)
	VPERMI2D(y, x, back)
}

// prefetchRows ends each row with its last byte, wherever that falls, so that
// the number of steps is the same for all rows and the branch is predictable.
func prefetchRows() {
	TEXT("prefetchRows", NOSPLIT, "func(terms []struct{}, rowBytes int)")
	term, left, rowBytes := start("terms"), length("terms"), Load(Param("rowBytes"), GP64())
	TESTQ(left, left)
	JZ(LabelRef("done"))
	countDown("row", left, 1, func() {
		row, offset := copyOf(term), GP64()
		XORQ(offset, offset)
		Label("line")
		PREFETCHT0(Mem{Base: row, Index: offset, Scale: 1})
		ADDQ(U8(cacheLine), offset)
		CMPQ(offset, rowBytes)
		JL(LabelRef("line"))
		PREFETCHT0(Mem{Base: row, Index: rowBytes, Scale: 1, Disp: -1})
		advance(termSize, term)
	})
	Label("done")
	RET()
}

func prefetchAt() {
	TEXT("prefetchAt", NOSPLIT, "func(data []byte, offsets []uint64)")
	data, offsets, left := start("data"), start("offsets"), length("offsets")
	TESTQ(left, left)
	JZ(LabelRef("done"))
	countDown("line", left, 1, func() {
		PREFETCHT0(data.Idx(copyOf(offsets), 1))
		advance(8, offsets)
	})
	Label("done")
	RET()
}
