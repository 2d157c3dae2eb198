package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	textBlock = 64
	maskBytes = textBlock / 8
	everyByte = 0x01010101
)

// foldASCII looks bytes up in the complement of each set. VPSHUFB gives zero for
// a byte above ASCII, which thus counts as a member at no cost.
func (s isa) foldASCII() {
	v := s.begin("foldASCII", "func(masks [][2]uint64, text []byte, sets *[2][16]byte)")
	masks, text, left := start("masks"), start("text"), length("masks")
	sets := Mem{Base: Load(Param("sets"), GP64())}
	TESTQ(left, left)
	JZ(LabelRef("done"))
	complements, ones := v.several(2), v.filled(0xff*everyByte)
	for i, complement := range complements {
		s.fillLanes(sets.Offset(i*xmm), complement)
		s.xor(ones, complement, complement)
	}
	bitOfNibble, nibble := v.next(), v.filled(0x0f*everyByte)
	s.fillLanes(table("bitOfNibble", 0x08040201, 0x80402010, 0, 0), bitOfNibble)
	// Moving 'A' to the smallest signed byte lets one comparison find the capitals.
	shift, pastZ, caseBit := v.filled((0x80-'A')*everyByte), v.filled((0x80+26)*everyByte), v.filled(0x20*everyByte)
	bytes, bit, scratch := v.next(), v.next(), v.next()
	var zero reg.VecPhysical
	if s.size == ymm {
		zero = v.filled(0)
	}
	countDown("block", left, 1, func() {
		for offset := 0; offset < textBlock; offset += s.size {
			s.move(text.Offset(offset), bytes)
			VPADDB(shift, bytes, scratch)
			s.addWhereLess(scratch, pastZ, caseBit, bytes)
			s.move(bytes, text.Offset(offset))
			VPSRLW(U8(4), bytes, bit)
			s.and(nibble, bit, bit)
			VPSHUFB(bit, bitOfNibble, bit)
			for i, complement := range complements {
				VPSHUFB(bytes, complement, scratch)
				s.storeDisjoint(scratch, bit, zero, masks.Offset(i*maskBytes+offset/8))
			}
		}
		advance(textBlock, text)
		advance(2*maskBytes, masks)
	})
	Label("done")
	end()
}

// fillLanes loads the same 16 bytes into every 128-bit lane.
func (s isa) fillLanes(bytes Mem, register reg.VecPhysical) {
	if s.size == zmm {
		VBROADCASTI32X4(bytes, register)
	} else {
		VBROADCASTI128(bytes, register)
	}
}

// addWhereLess adds amount to the bytes where key, which it may overwrite, is less than limit.
func (s isa) addWhereLess(key, limit, amount, bytes reg.VecPhysical) {
	if s.size == zmm {
		less := K()
		VPCMPGTB(key, limit, less)
		VPADDB(amount, bytes, less, bytes)
		return
	}
	VPCMPGTB(key, limit, key)
	VPAND(amount, key, key)
	VPADDB(key, bytes, bytes)
}

// storeDisjoint stores a bit per byte, set where x, which it may overwrite, and y share no bit.
func (s isa) storeDisjoint(x, y, zero reg.VecPhysical, dst Mem) {
	if s.size == zmm {
		disjoint := K()
		VPTESTNMB(x, y, disjoint)
		KMOVQ(disjoint, dst)
		return
	}
	disjoint := GP32()
	VPAND(y, x, x)
	VPCMPEQB(zero, x, x)
	VPMOVMSKB(x, disjoint)
	MOVL(disjoint, dst)
}
