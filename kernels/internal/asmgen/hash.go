package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The constants of XXH64.
const (
	prime1 = 0x9e3779b185ebca87
	prime2 = 0xc2b2ae3d27d4eb4f
	prime3 = 0x165667b19e3779f9
	prime4 = 0x85ebca77c2b2ae63
	prime5 = 0x27d4eb2f165667c5
)

const qword, recordSize, recordsAtOnce = 8, 16, 8

// filledWide returns a register with the same 64 bits in every lane.
func (v *vectors) filledWide(bits uint64) reg.VecPhysical {
	register := v.next()
	VPBROADCASTQ(table(fmt.Sprintf("bits%016x", bits), uint32(bits), uint32(bits>>32)), register)
	return register
}

// loadHalves loads the Low (0) or the High (1) of eight records.
func loadHalves(v vectors, records Mem, half uint32, register reg.VecPhysical) {
	var order []uint32
	for i := range uint32(recordsAtOnce) {
		order = append(order, 2*i+half, 0)
	}
	front := v.next()
	VMOVDQU64(records, front)
	VMOVDQU64(table(fmt.Sprint("halves", half), order...), register)
	VPERMI2Q(records.Offset(zmm), front, register)
}

// homeLines hashes eight records at a time. Only AVX-512 multiplies 64-bit lanes.
func (s isa) homeLines() {
	const lineShift = 6
	v := s.begin("homeLines", "func(offsets []uint64, records []struct{}, lines uint32)")
	offsets, records, lines := start("offsets"), start("records"), v.filledParam("lines")
	p1, p2, p3, p4 := v.filledWide(prime1), v.filledWide(prime2), v.filledWide(prime3), v.filledWide(prime4)
	seeded, hash, x := v.filledWide(prime5+recordSize), v.next(), v.next()
	countDown("hash", length("records"), recordsAtOnce, func() {
		s.move(seeded, hash)
		for half := range uint32(2) {
			loadHalves(v, records, half, x)
			VPMULLQ(p2, x, x)
			VPROLQ(U8(31), x, x)
			VPMULLQ(p1, x, x)
			VPXORQ(x, hash, hash)
			VPROLQ(U8(27), hash, hash)
			VPMULLQ(p1, hash, hash)
			VPADDQ(p4, hash, hash)
		}
		for i, shift := range []U8{33, 29, 32} {
			VPSRLQ(shift, hash, x)
			VPXORQ(x, hash, hash)
			if i < 2 {
				VPMULLQ([]reg.VecPhysical{p2, p3}[i], hash, hash)
			}
		}
		Comment("The top 32 bits of hash times lines, from its two halves")
		VPMULUDQ(lines, hash, x)
		VPSRLQ(U8(32), x, x)
		VPSRLQ(U8(32), hash, hash)
		VPMULUDQ(lines, hash, hash)
		VPADDQ(x, hash, hash)
		VPSRLQ(U8(32), hash, hash)
		VPSLLQ(U8(lineShift), hash, hash)
		s.move(hash, offsets)
		advance(recordsAtOnce*qword, offsets)
		advance(recordsAtOnce*recordSize, records)
	})
	end()
}

// probe turns the lines of eight records on their side, so that each lane has one record's to itself.
func (s isa) probe() {
	const missing, slotShift = 1<<32 - 1, 4
	v := s.begin("probe", "func(found []struct{}, unsure []uint32, table []byte, offsets []uint64, records []struct{}, valueBits uint64) int")
	found, unsure, lines, offsets, records := start("found"), start("unsure"), start("table"), start("offsets"), start("records")
	last, n := length("table"), GP64()
	SUBQ(U8(cacheLine), last)
	XORQ(n, n)
	lastLine, value, notFound, step, indices := v.next(), v.next(), v.filledWide(missing), v.filled(recordsAtOnce), v.next()
	VPBROADCASTQ(last, lastLine)
	VPBROADCASTQ(Load(Param("valueBits"), GP64()), value)
	VMOVDQU(table("firstIndices", 0, 1, 2, 3, 4, 5, 6, 7), low(indices, ymm))
	countDown("probe", length("records"), recordsAtOnce, func() {
		v := v
		words := v.several(cacheLine / qword)
		for i, line := range words {
			offset := copyOf(offsets.Offset(i * qword))
			CMPQ(offset, last)
			CMOVQHI(last, offset)
			s.move(lines.Idx(offset, 1), line)
		}
		words = transpose(&v, words)
		lows, highs, ids, x := v.next(), v.next(), v.next(), v.next()
		loadHalves(v, records, 0, lows)
		loadHalves(v, records, 1, highs)
		VPMINUQ(offsets, lastLine, x)
		VPSRLQ(U8(slotShift), x, x)
		s.move(x, ids)

		alike, same, full, slotHighs := K(), K(), K(), words[1]
		VPTESTMQ(words[7], words[7], full)
		VPCMPEQQ(words[0], lows, alike)
		for slot := 1; slot < cacheLine/recordSize; slot++ {
			VPCMPEQQ(words[2*slot], lows, same)
			VMOVDQA64(words[2*slot+1], same, slotHighs)
			VPADDQ_BCST(table(fmt.Sprint("slot", slot), uint32(slot), 0), x, same, ids)
			KORB(same, alike, alike)
		}
		VPANDNQ(slotHighs, value, x)
		VPCMPEQQ(x, highs, alike, same)
		VPANDQ(slotHighs, value, slotHighs)
		s.move(notFound, x)
		VPORQ(slotHighs, ids, same, x)
		s.move(x, found)

		count := GP64()
		KORB(alike, full, full)
		KANDNB(full, same, full)
		VPCOMPRESSD_Z(low(indices, ymm), full, low(x, ymm))
		s.move(low(x, ymm), unsure.Idx(n, dword))
		KMOVB(full, count.As32())
		POPCNTL(count.As32(), count.As32())
		ADDQ(count, n)
		VPADDD(step, indices, indices)
		advance(recordsAtOnce*qword, found, offsets)
		advance(recordsAtOnce*recordSize, records)
	})
	Store(n, ReturnIndex(0))
	end()
}

// transpose turns eight rows of eight 64-bit lanes into columns, and overwrites the rows.
func transpose(v *vectors, rows []reg.VecPhysical) []reg.VecPhysical {
	const evenPairs, oddPairs = U8(0x88), U8(0xdd)
	columns := v.several(len(rows))
	for i := range 4 {
		VPUNPCKLQDQ(rows[2*i+1], rows[2*i], columns[i])
		VPUNPCKHQDQ(rows[2*i+1], rows[2*i], columns[i+4])
	}
	for range 2 {
		rows, columns = columns, rows
		for i := range 4 {
			VSHUFI64X2(evenPairs, rows[2*i+1], rows[2*i], columns[i])
			VSHUFI64X2(oddPairs, rows[2*i+1], rows[2*i], columns[i+4])
		}
	}
	return columns
}
