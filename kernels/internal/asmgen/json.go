package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// ramp is the 64 bytes from first on.
func ramp(name string, first uint32) Mem {
	var words []uint32
	for i := uint32(0); i < textBlock; i += dword {
		words = append(words, (first+i)*everyByte+0x03020100)
	}
	return table(name, words...)
}

// The classes of kernels.jsonTables.
const scalarCode, hexDigit, escapable, punctuation = 0x0f, 0x10, 0x20, 0x40

// eachJSONBlock runs body on the bytes of each block and their classes. Spaces fill up the last.
func (s isa) eachJSONBlock(v *vectors, body func(bytes, class reg.VecPhysical)) {
	classes, space, lastASCII, bytes, class := v.several(2), v.filled(' '*everyByte), v.filled(0x7f*everyByte), v.next(), v.next()
	s.loadBlock(Mem{Base: Load(Param("t"), GP64())}, classes)
	data, left := start("data"), length("data")
	Label("block")
	CMPQ(left, U8(textBlock))
	JL(LabelRef("tail"))
	s.move(data, bytes)
	Label("loaded")
	VPMINUB(lastASCII, bytes, class)
	VPERMI2B(classes[1], classes[0], class)
	body(bytes, class)
	advance(textBlock, data)
	SUBQ(U8(textBlock), left)
	JMP(LabelRef("block"))

	Label("tail")
	TESTQ(left, left)
	JLE(LabelRef("done"))
	present, load := constant(1<<64-1), K()
	BZHIQ(left, present, present)
	KMOVQ(present, load)
	s.move(space, bytes)
	VMOVDQU8(data, load, bytes)
	JMP(LabelRef("loaded"))
}

func general(k reg.OpmaskVirtual) reg.GPVirtual {
	mask := GP64()
	KMOVQ(k, mask)
	return mask
}

// jsonStrings follows jsonStringsGo.
func (s isa) jsonStrings() {
	v := s.begin("jsonStrings", "func(masks []struct{}, data []byte, t *byte) (blocks int)")
	ones, x := v.filled(0xff*everyByte), v.next() // among the first sixteen, which VPCLMULQDQ reaches without a later extension
	each := func(c uint32) reg.VecPhysical { return v.filled(c * everyByte) }
	space, quote, backslash, letterU, hexBit, escapableBit := each(' '), each('"'), each('\\'), each('u'), each(hexDigit), each(escapable)
	masks, blocks, wasOutside, e := start("masks"), zeroed(), constant(1<<64-1), newEscapes()
	s.eachJSONBlock(&v, func(bytes, class reg.VecPhysical) {
		having := func(bit reg.VecPhysical) reg.GPVirtual { k := K(); VPTESTMB(bit, class, k); return general(k) }
		equal := func(to reg.VecPhysical) reg.GPVirtual { return s.matches([]reg.VecPhysical{bytes}, to, x, itself) }
		escaped := e.escaped(equal(backslash))
		quotes, outside := equal(quote), GP64()
		ANDNQ(quotes, escaped, quotes)
		Comment("A carry-less product with all ones is a running XOR")
		VMOVQ(quotes, low(x, xmm))
		VPCLMULQDQ(U8(0), low(ones, xmm), low(x, xmm), low(x, xmm))
		VMOVQ(low(x, xmm), outside)
		XORQ(wasOutside, outside)
		MOVQ(outside, masks)
		ANDNQ(quotes, outside, quotes)
		MOVQ(quotes, masks.Offset(maskBytes))
		MOVQ(outside, wasOutside)
		SARQ(U8(63), wasOutside)

		bad, controls := e.hexadecimal(escaped, equal(letterU)), K()
		ANDNQ(bad, having(hexBit), bad)
		ANDNQ(escaped, having(escapableBit), escaped)
		ORQ(escaped, bad)
		VPCMPUB(U8(1), space, bytes, controls) // less than
		ANDNQ(general(controls), outside, outside)
		ORQ(outside, bad)
		JNZ(LabelRef("done"))
		advance(2*maskBytes, masks)
		INCQ(blocks)
	})
	Label("done")
	Store(blocks, ReturnIndex(0))
	end()
}

// jsonTokens follows jsonTokensGo. It needs VBMI2 to pack the bytes that a mask picks.
func (s isa) jsonTokens() {
	v := s.begin("jsonTokens", "func(starts []uint32, kinds []byte, doubts, masks []struct{}, data []byte, t *byte) (tokens, doubted int)")
	tables, allowed, bits := Mem{Base: Load(Param("t"), GP64())}, v.several(2), v.next()
	s.loadBlock(tables.Offset(2*zmm), allowed)
	s.fillLanes(tables.Offset(4*zmm), bits)
	codeBits, punctuationBit := v.filled(scalarCode*everyByte), v.filled(punctuation*everyByte)
	x, y, codes, earlier := v.next(), v.next(), v.next(), v.filled(0)
	offsets, back1, back2, base, step := v.next(), v.next(), v.next(), v.filled(0), v.filled(textBlock)
	s.move(ramp("ramp", 0), offsets)
	s.move(ramp("rampBack1", textBlock-1), back1)
	s.move(ramp("rampBack2", textBlock-2), back2)
	starts, kinds, doubts, masks := start("starts"), start("kinds"), start("doubts"), start("masks")
	n, doubted, count := zeroed(), zeroed(), GP64()
	storeStarts := func(quarter int) {
		from := y
		if quarter > 0 {
			VEXTRACTI32X4(U8(quarter), y, low(x, xmm))
			from = x
		}
		VPMOVZXBD(low(from, xmm), x)
		VPADDD(base, x, x)
		s.move(x, starts.Idx(n, dword).Offset(quarter*zmm))
	}
	s.eachJSONBlock(&v, func(bytes, class reg.VecPhysical) {
		outside, quotes, picked, follows, scalars, unexpected := K(), K(), K(), K(), K(), K()
		KMOVQ(masks, outside)
		KMOVQ(masks.Offset(maskBytes), quotes)
		VPTESTMB(punctuationBit, class, outside, picked)
		KORQ(quotes, picked, picked)
		s.and(codeBits, class, codes)
		VMOVDQU8_Z(codes, outside, codes)
		s.move(back1, x)
		VPERMI2B(codes, earlier, x)
		VPERMT2B(codes, back2, earlier)
		VPSLLW(U8(4), earlier, y)
		s.move(codes, earlier)
		VPTESTMB(x, x, follows)
		s.or(x, y, y)
		VPERMI2B(allowed[1], allowed[0], y)
		VPSHUFB(codes, bits, x)
		VPTESTNMB(x, y, follows, unexpected)
		VPTESTMB(codes, codes, scalars)
		KANDNQ(scalars, follows, scalars)
		KORQ(scalars, picked, picked)
		POPCNTQ(general(picked), count)

		VPCOMPRESSB_Z(bytes, picked, x)
		s.move(x, kinds.Idx(n, 1))
		VPCOMPRESSB_Z(offsets, picked, y)
		storeStarts(0)
		storeStarts(1)
		CMPQ(count, U8(textBlock/2))
		JA(LabelRef("dense"))
		Label("stored")
		KORTESTQ(unexpected, unexpected)
		JNZ(LabelRef("doubt"))
		Label("next")
		ADDQ(count, n)
		VPADDD(step, base, base)
		advance(2*maskBytes, masks)
	})

	Label("dense")
	storeStarts(2)
	storeStarts(3)
	JMP(LabelRef("stored"))

	Label("doubt")
	entry := doubts.Idx(doubted, qword)
	MOVL(n.As32(), entry)
	MOVL(n.As32(), entry.Offset(dword))
	ADDL(count.As32(), entry.Offset(dword))
	INCQ(doubted)
	JMP(LabelRef("next"))

	Label("done")
	Store(n, ReturnIndex(0))
	Store(doubted, ReturnIndex(1))
	end()
}
