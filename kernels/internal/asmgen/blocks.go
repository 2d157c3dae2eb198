package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// findBlocks needs no vectors. It is assembly because Go guards every POPCNT with a call, which spills the loop's registers.
func findBlocks() {
	const sparseSize, lengthAt, weightAt = 32, 8, 24
	const rowsAhead = 16 // a long document's directories do not stay in the nearest cache
	TEXT("findBlocksPOPCNT", NOSPLIT, "func(terms []struct{}, rows []struct{}, absent *byte, entry int, bit uint32, first, bytes int)")
	out, row, at := start("terms"), start("rows"), length("rows")
	absent, entryAt := Load(Param("absent"), GP64()), Load(Param("entry"), GP64())
	first, bytes := Load(Param("first"), GP64()), Load(Param("bytes"), GP64())
	bit, upTo := GP64(), GP32()
	Load(Param("bit"), bit.As32())
	LEAL(Mem{Base: bit, Index: bit, Scale: 1, Disp: -1}, upTo)

	Comment("One index counts up to zero, from the ends of both lists")
	IMUL3Q(U8(termSize), at, at)
	out, row = out.Idx(at, 1), row.Idx(at, sparseSize/termSize)
	LEAQ(out, out.Base)
	LEAQ(row, row.Base)
	NEGQ(at)
	JZ(LabelRef("done"))

	Label("row")
	CMPQ(at, I32(-rowsAhead*termSize))
	JGE(LabelRef("last"))
	PREFETCHT0(Mem{Base: copyOf(row.Offset(rowsAhead * sparseSize)), Index: entryAt, Scale: 1})
	Label("last")
	data, mask, offset, weight := copyOf(row), GP32(), GP64(), GP32()
	entry := Mem{Base: data, Index: entryAt, Scale: 1}
	MOVL(entry, mask)
	ANDL(upTo, mask)
	POPCNTL(mask, offset.As32())
	ADDL(entry.Offset(4), offset.As32())
	IMULQ(bytes, offset)
	ADDQ(first, offset)
	Comment("The count took in the block itself, so this is where it ends")
	ADDQ(offset, data)
	SUBQ(bytes, data)
	CMPQ(offset, row.Offset(lengthAt))
	CMOVQHI(absent, data)
	CMPL(mask, bit.As32())
	CMOVQCS(absent, data)
	PREFETCHT0(Mem{Base: data})
	MOVWLSX(row.Offset(weightAt), weight)
	MOVQ(data, out)
	MOVL(weight, out.Offset(termWeight))
	ADDQ(U8(termSize), at)
	JL(LabelRef("row"))
	Label("done")
	RET()
}
