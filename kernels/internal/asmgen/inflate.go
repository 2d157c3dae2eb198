package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// inflate follows inflateGo while both buffers have room to spare, and leaves to it whatever is no literal and no sound match.
func (s isa) inflate() {
	const longestCode, literalBits, distanceBits, valueShift, isSpecial, isLink = 15, 11, 9, 16, 1 << 15, 1 << 14
	const tableBytes = dword * (1<<literalBits + 288<<(longestCode-literalBits))
	const inputMargin, outputSlack = 16, 320
	v := s.begin("inflate", "func(out []byte, written int, in []byte, bit int, c *byte) (nowWritten, nextBit int)")
	inEnd, outEnd := AllocLocal(qword), AllocLocal(qword)
	address := func(p gotypes.Component) Mem { resolved, _ := p.Resolve(); return resolved.Addr }
	outStart, inStart := address(Param("out").Base()), address(Param("in").Base())
	limit := func(slice string, base Mem, margin uint32, to Mem) {
		last := length(slice)
		ADDQ(base, last)
		SUBQ(U32(margin), last)
		MOVQ(last, to)
	}
	limit("in", inStart, inputMargin, inEnd)
	limit("out", outStart, outputSlack, outEnd)
	literals := Mem{Base: Load(Param("c"), GP64())}
	out, in, skipped := Load(Param("written"), GP64()), Load(Param("bit"), GP64()), GP64()
	ADDQ(outStart, out)
	MOVQ(in, skipped)
	SHRQ(U8(3), in)
	ADDQ(inStart, in)

	// Only the low six bits of count are kept right, so that whole entries can be taken from it.
	bits, count, entry, x := zeroed(), zeroed(), GP64(), GP64()
	refill := func() {
		SHLXQ(count, Mem{Base: in}, x)
		ORQ(x, bits)
		MOVQ(count, x)
		NOTQ(x)
		ANDL(U8(56), x.As32())
		SHRL(U8(3), x.As32())
		ADDQ(x, in)
		ORQ(U8(56), count)
	}
	consume := func(entry reg.Register) {
		SHRXQ(entry, bits, bits)
		SUBQ(entry, count)
	}
	lookUp := func(table Mem, firstBits int) {
		MOVL(bits.As32(), entry.As32())
		ANDL(U32(1<<firstBits-1), entry.As32())
		MOVL(table.Idx(entry, dword), entry.As32())
	}
	followLink := func(table Mem, firstBits int) {
		TESTL(U32(isLink), entry.As32())
		JZ(LabelRef("done"))
		MOVL(bits.As32(), x.As32())
		ANDL(U32(1<<longestCode-1), x.As32())
		SHRL(U8(firstBits), x.As32())
		SHRL(U8(valueShift), entry.As32())
		ADDL(x.As32(), entry.As32())
		MOVL(table.Idx(entry, dword), entry.As32())
		TESTL(U32(isSpecial), entry.As32())
		JNZ(LabelRef("done"))
	}
	take := func() reg.GPVirtual {
		value := GP64()
		BZHIQ(entry, bits, value)
		consume(entry)
		RORXL(U8(8), entry.As32(), x.As32())
		SHRXQ(x, value, value)
		SHRL(U8(valueShift), entry.As32())
		ADDQ(entry, value)
		return value
	}
	refill()
	ANDQ(U8(7), skipped)
	consume(skipped)
	lookUp(literals, literalBits)

	Label("symbol")
	countBefore := copyOf(count)
	CMPQ(in, inEnd)
	JA(LabelRef("done"))
	CMPQ(out, outEnd)
	JA(LabelRef("done"))
	TESTL(U32(isSpecial), entry.As32())
	JNZ(LabelRef("longSymbol"))
	Label("decoded")
	TESTL(entry.As32(), entry.As32())
	JNS(LabelRef("match"))
	consume(entry)
	SHRL(U8(valueShift), entry.As32())
	MOVB(entry.As8(), Mem{Base: out})
	INCQ(out)
	lookUp(literals, literalBits)
	refill()
	JMP(LabelRef("symbol"))

	Label("match")
	size := take()
	lookUp(literals.Offset(tableBytes), distanceBits)
	TESTL(U32(isSpecial), entry.As32())
	JNZ(LabelRef("longDistance"))
	Label("distance")
	distance := take()
	from, to := copyOf(out), copyOf(out)
	SUBQ(distance, from)
	CMPQ(from, outStart)
	JL(LabelRef("done"))
	refill()
	lookUp(literals, literalBits)
	ADDQ(size, out)
	CMPQ(distance, U8(ymm))
	JB(LabelRef("near"))
	copyBy := func(label string, step int, move func(from, to Mem)) {
		Label(label)
		move(Mem{Base: from}, Mem{Base: to})
		advance(step, Mem{Base: from}, Mem{Base: to})
		CMPQ(to, out)
		JB(LabelRef(label))
		JMP(LabelRef("symbol"))
	}
	piece := v.next()
	copyBy("vectors", 2*ymm, func(from, to Mem) {
		for offset := 0; offset < 2*ymm; offset += ymm {
			s.move(from.Offset(offset), piece)
			s.move(piece, to.Offset(offset))
		}
	})
	Label("near")
	CMPQ(distance, U8(qword))
	JB(LabelRef("bytes"))
	copyBy("words", qword, func(from, to Mem) { MOVQ(from, x); MOVQ(x, to) })
	copyBy("bytes", 1, func(from, to Mem) { MOVBLZX(from, x.As32()); MOVB(x.As8(), to) })

	Label("longSymbol")
	followLink(literals, literalBits)
	JMP(LabelRef("decoded"))
	Label("longDistance")
	followLink(literals.Offset(tableBytes), distanceBits)
	JMP(LabelRef("distance"))

	Label("done")
	SUBQ(outStart, out)
	SUBQ(inStart, in)
	SHLQ(U8(3), in)
	ANDQ(U8(63), countBefore)
	SUBQ(countBefore, in)
	Store(out, ReturnIndex(0))
	Store(in, ReturnIndex(1))
	end()
}
