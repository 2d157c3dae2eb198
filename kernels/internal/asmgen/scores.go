package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = granule / dword

// argMax finds the top score, then walks backwards to its first position. The
// walk does not stop early, because that branch would be mispredicted.
func (s isa) argMax() {
	v := s.begin("argMax", "func(scores []int32) (at int, top int32)")
	scores, position := start("scores"), length("scores")
	tops := v.several(granule / s.size)
	for i, top := range tops {
		s.move(scores.Offset(i*s.size), top)
	}
	left := copyOf(position)
	SUBQ(U8(lanes), left)
	JZ(LabelRef("reduce"))
	countDown("scan", left, lanes, func() {
		advance(granule, scores)
		for i, top := range tops {
			VPMAXSD(scores.Offset(i*s.size), top, top)
		}
	})
	Label("reduce")
	top := s.reduce(v, VPMAXSD, tops)

	bestMask, at := GP32(), GP64()
	XORL(bestMask, bestMask)
	XORQ(at, at)
	countDown("find", position, lanes, func() {
		mask := s.maskAtLeast(v, scores, top)
		TESTL(mask, mask)
		CMOVLNE(mask, bestMask)
		CMOVQNE(position, at)
		SUBQ(U32(granule), scores.Base)
	})
	TZCNTL(bestMask, bestMask)
	LEAQ(Mem{Base: at, Index: bestMask.As64(), Scale: 1, Disp: -lanes}, at)
	Store(at, Return("at"))
	returnLane(top, "top")
	end()
}

func (s isa) atLeast() {
	v := s.begin("atLeast", "func(mask []uint32, scores []int32, floor int32)")
	mask, scores, floor := start("mask"), start("scores"), v.filledParam("floor")
	countDown("compare", length("scores"), lanes, func() {
		MOVL(s.maskAtLeast(v, scores, floor), mask)
		advance(dword, mask)
		advance(granule, scores)
	})
	end()
}

// pickAtLeast makes a pick of each score, and packs those that pass. Only AVX-512 can compress.
func (s isa) pickAtLeast() {
	const pickSize, perVector = 8, 8
	v := s.begin("pickAtLeast", "func(dst []struct{}, scores []int32, floor int32) int")
	dst, scores, floor, n := start("dst"), start("scores"), v.filledParam("floor"), GP64()
	indices, step, picks, passed := v.next(), v.filled(perVector), v.next(), K()
	VPSLLQ(U8(32), floor, floor)
	VPSRLQ(U8(32), step, step)
	VPMOVZXDQ(table("firstIndices", 0, 1, 2, 3, 4, 5, 6, 7), indices)
	XORQ(n, n)
	countDown("pick", length("scores"), lanes, func() {
		for offset := 0; offset < granule; offset += perVector * dword {
			count := GP64()
			VPMOVZXDQ(scores.Offset(offset), picks)
			VPSLLQ(U8(32), picks, picks)
			VPCMPQ(U8(5), floor, picks, passed) // not less
			VPORQ(indices, picks, picks)
			VPCOMPRESSQ_Z(picks, passed, picks)
			s.move(picks, dst.Idx(n, pickSize))
			KMOVB(passed, count.As32())
			POPCNTL(count.As32(), count.As32())
			ADDQ(count, n)
			VPADDQ(step, indices, indices)
		}
		advance(granule, scores)
	})
	Store(n, ReturnIndex(0))
	end()
}

func (s isa) exp2() {
	v := s.begin("exp2", "func(dst, scores []int32, top int32) (total int32)")
	dst, scores, top := start("dst"), start("scores"), v.filledParam("top")
	constant, linear, square := v.filled(1<<14), v.filled(10974), v.filled(2782)
	total, below, value := v.next(), v.next(), v.next()
	s.xor(total, total, total)
	countDown("raise", length("scores"), lanes, func() {
		for offset := 0; offset < granule; offset += s.size {
			VPSUBD(scores.Offset(offset), top, below)
			// The other factor's upper word is zero, so only the fraction takes part.
			VPMULHUW(square, below, value)
			VPSUBD(value, linear, value)
			VPMULHUW(value, below, value)
			VPSUBD(value, constant, value)
			VPSRLD(U8(16), below, below)
			VPSRLVD(below, value, value)
			s.move(value, dst.Offset(offset))
			VPADDD(value, total, total)
		}
		advance(granule, dst, scores)
	})
	returnLane(s.reduce(v, VPADDD, []reg.VecPhysical{total}), "total")
	end()
}

// reduce combines all lanes of all parts, and leaves the result in every lane of the first.
func (s isa) reduce(v vectors, combine func(...Op), parts []reg.VecPhysical) reg.VecPhysical {
	for half := len(parts) / 2; half > 0; half /= 2 {
		for i := range half {
			combine(parts[i+half], parts[i], parts[i])
		}
	}
	const swapHalves, swapNeighbours = U8(0x4e), U8(0xb1)
	all, swapped := parts[0], v.next()
	for _, order := range []U8{swapHalves, swapNeighbours} {
		VPSHUFD(order, all, swapped)
		combine(swapped, all, all)
		if s.size == zmm {
			VSHUFI32X4(order, all, all, swapped)
			combine(swapped, all, all)
		}
	}
	if s.size == ymm {
		VPERMQ(swapHalves, all, swapped)
		combine(swapped, all, all)
	}
	return all
}

// maskAtLeast returns a bit for each score of a granule, set if it reaches floor.
func (s isa) maskAtLeast(v vectors, scores Mem, floor reg.VecPhysical) reg.Register {
	mask := GP32()
	if s.size == zmm {
		const lessOrEqual = U8(2)
		front, back := K(), K()
		VPCMPD(lessOrEqual, scores, floor, front)
		VPCMPD(lessOrEqual, scores.Offset(zmm), floor, back)
		KUNPCKWD(front, back, front)
		KMOVD(front, mask)
		return mask
	}
	under := v.several(granule / ymm)
	for i, part := range under {
		VPCMPGTD(scores.Offset(i*ymm), floor, part)
	}
	VPACKSSDW(under[1], under[0], under[0])
	VPACKSSDW(under[3], under[2], under[2])
	VPACKSSWB(under[2], under[0], under[0])
	s.move(table("packedOrder", 0, 4, 1, 5, 2, 6, 3, 7), under[1])
	VPERMD(under[0], under[1], under[0])
	VPMOVMSKB(under[0], mask)
	NOTL(mask)
	return mask
}

func returnLane(register reg.VecPhysical, name string) {
	value := GP32()
	VMOVD(low(register, xmm), value)
	Store(value, Return(name))
}
