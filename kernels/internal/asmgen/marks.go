package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func zeroed() reg.GPVirtual {
	register := GP64()
	XORL(register.As32(), register.As32())
	return register
}

func constant(value uint64) reg.GPVirtual {
	register := GP64()
	MOVQ(U64(value), register)
	return register
}

// matches returns a bit for each byte of a block, set where the vector that compare returns equals to.
// The vector may be one of the block's own, or scratch.
func (s isa) matches(block []reg.VecPhysical, to, scratch reg.VecPhysical, compare func(reg.VecPhysical) reg.VecPhysical) reg.GPVirtual {
	mask := GP64()
	if s.size == zmm {
		equal := K()
		VPCMPEQB(to, compare(block[0]), equal)
		KMOVQ(equal, mask)
		return mask
	}
	high := GP64()
	for i, half := range []reg.GPVirtual{mask, high} {
		VPCMPEQB(to, compare(block[i]), scratch)
		VPMOVMSKB(scratch, half.As32())
	}
	SHLQ(U8(32), high)
	ORQ(high, mask)
	return mask
}

func itself(register reg.VecPhysical) reg.VecPhysical { return register }

func (s isa) loadBlock(data Mem, block []reg.VecPhysical) {
	for i, part := range block {
		s.move(data.Offset(i*s.size), part)
	}
}

func (s isa) markBytes() {
	v := s.begin("markBytes", "func(marks, data []byte, a, b, c byte)")
	marks, data, wanted := start("marks"), start("data"), v.several(3)
	for i, name := range []string{"a", "b", "c"} {
		param, _ := Param(name).Resolve()
		VPBROADCASTB(param.Addr, wanted[i])
	}
	block, least, x, zero := v.several(textBlock/s.size), v.next(), v.next(), v.filled(0)
	countDown("block", length("data"), textBlock, func() {
		s.loadBlock(data, block)
		MOVQ(s.matches(block, zero, x, func(bytes reg.VecPhysical) reg.VecPhysical {
			s.xor(wanted[0], bytes, least)
			for _, other := range wanted[1:] {
				s.xor(other, bytes, x)
				VPMINUB(x, least, least)
			}
			return least
		}), marks)
		advance(textBlock, data)
		advance(maskBytes, marks)
	})
	end()
}

func (s isa) countLines() {
	v := s.begin("countLines", "func(data []byte) (lines int, union uint64)")
	data, lines := start("data"), zeroed()
	block, x, union, lineFeed, topBit := v.several(textBlock/s.size), v.next(), v.filled(0), v.filled('\n'*everyByte), v.filled(0x80*everyByte)
	countDown("block", length("data"), textBlock, func() {
		s.loadBlock(data, block)
		for _, bytes := range block {
			s.or(bytes, union, union)
		}
		found := s.matches(block, lineFeed, x, itself)
		POPCNTQ(found, found)
		ADDQ(found, lines)
		advance(textBlock, data)
	})
	s.and(topBit, union, union)
	Store(lines, ReturnIndex(0))
	Store(s.matches([]reg.VecPhysical{union, union}, topBit, x, itself), ReturnIndex(1))
	end()
}

// escapes follows backslashes from block to block.
type escapes struct {
	oddBits  Mem
	first    reg.GPVirtual // 1 if the block's first byte is escaped
	firstHex reg.GPVirtual // which of its first bytes must be hexadecimal
}

func newEscapes() escapes {
	return escapes{table("oddBits", 0xaaaaaaaa, 0xaaaaaaaa), zeroed(), zeroed()}
}

// escaped returns the bytes that follow an escaping backslash. A subtraction carries
// through each run of backslashes, and the odd bits tell whether its length is odd.
func (e escapes) escaped(backslashes reg.GPVirtual) reg.GPVirtual {
	starts, escaped := GP64(), GP64()
	ANDNQ(backslashes, e.first, starts)
	LEAQ(Mem{Base: starts, Index: starts, Scale: 1}, escaped)
	ORQ(e.oddBits, escaped)
	SUBQ(starts, escaped)
	XORQ(e.oddBits, escaped)
	ORQ(e.first, backslashes)
	ANDQ(escaped, starts)
	XORQ(backslashes, escaped)
	SHRQ(U8(63), starts)
	MOVQ(starts, e.first)
	return escaped
}

// hexadecimal returns the four bytes after each \u. Where those overlap, it still returns the backslash among them.
func (e escapes) hexadecimal(escaped, letterU reg.GPVirtual) reg.GPVirtual {
	const nextFour = 0b11110
	digits := GP64()
	ANDQ(escaped, letterU)
	IMUL3Q(U8(nextFour), letterU, digits)
	ORQ(e.firstHex, digits)
	SHRQ(U8(60), letterU)
	IMUL3Q(U8(nextFour), letterU, e.firstHex)
	SHRQ(U8(4), e.firstHex)
	return digits
}

// markStringEnds returns the last start of a block that is outside any escape, and before the first bad one.
func (s isa) markStringEnds() {
	v := s.begin("markStringEnds", "func(marks, data []byte) int")
	marks, data, size := start("marks"), start("data"), length("data")
	block, classes, x, y, zero := v.several(textBlock/s.size), v.several(textBlock/s.size), v.next(), v.next(), v.filled(0)
	quote, backslash, letterU, control := v.filled('"'*everyByte), v.filled('\\'*everyByte), v.filled('u'*everyByte), v.filled(0x1f*everyByte)
	// A byte's class is the AND of an entry for each of its nibbles. Bits 0 to 3 say that it may follow
	// a backslash: "/ then \ then bfn then rtu. Bits 4 and 5 say that it is hexadecimal: 0-9 then A-F and a-f.
	lows, highs, lowNibble, hexBits := v.next(), v.next(), v.filled(0x0f*everyByte), v.filled(0x30*everyByte)
	s.fillLanes(table("lowNibbles", 0x303d3010, 0x10343838, 0x00001010, 0x01040002), lows)
	s.fillLanes(table("highNibbles", 0x10010000, 0x08240220, 0, 0), highs)
	without := func(bits reg.VecPhysical) reg.GPVirtual {
		return s.matches(classes, zero, x, func(class reg.VecPhysical) reg.VecPhysical { s.and(bits, class, x); return x })
	}
	at, safe, e := zeroed(), zeroed(), newEscapes()

	Label("block")
	s.loadBlock(data.Idx(at, 1), block)
	escaped := e.escaped(s.matches(block, backslash, x, itself))
	ends := s.matches(block, zero, x, func(bytes reg.VecPhysical) reg.VecPhysical {
		VPSUBUSB(control, bytes, x)
		s.xor(quote, bytes, y)
		VPMINUB(y, x, x)
		return x
	})
	ANDNQ(ends, escaped, ends)
	MOVQ(ends, marks)
	for i, bytes := range block {
		VPSRLW(U8(4), bytes, x)
		s.and(lowNibble, x, x)
		VPSHUFB(x, highs, x)
		VPSHUFB(bytes, lows, classes[i])
		s.and(x, classes[i], classes[i])
	}
	bad := e.hexadecimal(escaped, s.matches(block, letterU, x, itself))
	ANDQ(without(hexBits), bad)
	ANDQ(without(lowNibble), escaped)
	ORQ(escaped, bad)
	JNZ(LabelRef("done"))
	ADDQ(U8(textBlock), at)
	advance(maskBytes, marks)
	inEscape := copyOf(e.first)
	ORQ(e.firstHex, inEscape)
	CMOVQEQ(at, safe)
	CMPQ(at, size)
	JB(LabelRef("block"))
	Label("done")
	Store(safe, ReturnIndex(0))
	end()
}
