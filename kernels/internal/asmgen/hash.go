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

// homeLines hashes eight records at a time. Only AVX-512 multiplies 64-bit lanes.
func (s isa) homeLines() {
	const qword, recordSize, perVector, lineShift = 8, 16, 8, 6
	v := s.begin("homeLines", "func(offsets []uint64, records []struct{}, lines uint32)")
	offsets, records, lines := start("offsets"), start("records"), v.filledParam("lines")
	filled := func(value uint64) reg.VecPhysical {
		register := v.next()
		VPBROADCASTQ(table(fmt.Sprintf("bits%016x", value), uint32(value), uint32(value>>32)), register)
		return register
	}
	p1, p2, p3, p4, seeded := filled(prime1), filled(prime2), filled(prime3), filled(prime4), filled(prime5+recordSize)
	halves := []Mem{
		table("evenQwords", 0, 0, 2, 0, 4, 0, 6, 0, 8, 0, 10, 0, 12, 0, 14, 0),
		table("oddQwords", 1, 0, 3, 0, 5, 0, 7, 0, 9, 0, 11, 0, 13, 0, 15, 0),
	}
	front, hash, x := v.next(), v.next(), v.next()
	countDown("hash", length("records"), perVector, func() {
		s.move(records, front)
		s.move(seeded, hash)
		for _, half := range halves {
			s.move(half, x)
			VPERMI2Q(records.Offset(zmm), front, x)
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
		advance(perVector*qword, offsets)
		advance(perVector*recordSize, records)
	})
	end()
}
