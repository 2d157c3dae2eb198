package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// findBlocks needs no vectors. It is assembly because Go guards every POPCNT with a call, which spills the loop's registers.
func findBlocks() {
	const sparseSize, lengthAt, weightAt = 32, 8, 24
	TEXT("findBlocksPOPCNT", NOSPLIT, "func(terms []struct{}, rows []struct{}, entry int, bit uint32, first, bytes int) (found int, weights int32)")
	out, row, left := start("terms"), start("rows"), length("rows")
	entryAt, first, bytes := Load(Param("entry"), GP64()), Load(Param("first"), GP64()), Load(Param("bytes"), GP64())
	bit, below, weights := GP32(), GP32(), GP32()
	Load(Param("bit"), bit)
	MOVL(bit, below)
	DECL(below)
	XORL(weights, weights)
	TESTQ(left, left)
	JZ(LabelRef("done"))
	countDown("row", left, 1, func() {
		data, offset, has, scratch := copyOf(row), GP64(), GP64(), GP64()
		MOVL(Mem{Base: data, Index: entryAt, Scale: 1}, has.As32())
		MOVL(Mem{Base: data, Index: entryAt, Scale: 1, Disp: 4}, offset.As32())
		MOVL(has.As32(), scratch.As32())
		ANDL(below, scratch.As32())
		POPCNTL(scratch.As32(), scratch.As32())
		ADDQ(scratch, offset)
		IMULQ(bytes, offset)
		ADDQ(first, offset)

		Comment("has becomes all ones if the block is stored and ends within the row")
		ANDL(bit, has.As32())
		NEGL(has.As32())
		SBBQ(has, has)
		LEAQ(Mem{Base: offset, Index: bytes, Scale: 1, Disp: -1}, scratch)
		CMPQ(scratch, Mem{Base: row.Base, Disp: lengthAt})
		SBBQ(scratch, scratch)
		ANDQ(scratch, has)

		ANDQ(has, offset)
		ADDQ(offset, data)
		PREFETCHT0(Mem{Base: data})
		MOVWLSX(Mem{Base: row.Base, Disp: weightAt}, scratch.As32())
		MOVQ(data, out)
		MOVL(scratch.As32(), out.Offset(8))
		ANDL(has.As32(), scratch.As32())
		ADDL(scratch.As32(), weights)
		ANDQ(U8(termSize), has)
		ADDQ(has, out.Base)
		advance(sparseSize, row)
	})
	Label("done")
	SUBQ(start("terms").Base, out.Base)
	SHRQ(U8(4), out.Base)
	Store(out.Base, Return("found"))
	Store(weights, Return("weights"))
	RET()
}
