package kernels

import (
	"encoding/binary"
	"math/bits"
)

// The sizes of DEFLATE (RFC 1951) and of its decoding tables.
const (
	longestCode  = 15
	literalBits  = 11 // index the first level of the table of literals and lengths
	distanceBits = 9

	// InflateInputSlack is how many bytes Inflate may load after its input, whatever they hold.
	InflateInputSlack = 8
	// InflateOutputSlack is the room that Inflate needs for one more symbol: the longest match, in whole vectors.
	InflateOutputSlack = 320
)

// An entry has in its low byte the bits of a code and of its extra bits, and in the next those of the code alone.
const (
	valueShift = 16
	isLiteral  = 1 << 31
	isSpecial  = 1 << 15 // the end of a block, a link, or no code
	isLink     = 1 << 14 // to a second level, which has an entry for every way to complete a longest code
	endOfBlock = isSpecial | 1<<valueShift
	noCode     = isSpecial
)

// HuffmanTable decodes one prefix code. Its entries are valid once a Set method has succeeded.
type HuffmanTable struct {
	entries [1<<literalBits + 288<<(longestCode-literalBits)]uint32
}

// BlockCodes are the two codes of a DEFLATE block.
type BlockCodes struct{ literals, distances HuffmanTable }

var literalSymbols, distanceSymbols, plainSymbols = func() (literals [288]uint32, distances [32]uint32, plain [19]uint32) {
	ranges := func(symbols []uint32, base uint32, perWidth int) {
		for i := range symbols {
			extra := uint32(max(0, i/perWidth-1))
			symbols[i] = base<<valueShift | extra
			base += 1 << extra
		}
	}
	for i := range uint32(256) {
		literals[i] = isLiteral | i<<valueShift
	}
	ranges(literals[257:285], 3, 4)
	literals[256], literals[285], literals[286], literals[287] = endOfBlock, 258<<valueShift, noCode, noCode
	ranges(distances[:30], 1, 2)
	distances[30], distances[31] = noCode, noCode
	copy(plain[:], literals[:])
	return literals, distances, plain
}()

// Set builds the codes from the length of each symbol's, and reports whether they are prefix codes.
func (c *BlockCodes) Set(literals, distances []byte) bool {
	return c.literals.set(literals, literalSymbols[:], literalBits) && c.distances.set(distances, distanceSymbols[:], distanceBits)
}

// lengthCodeBits is the longest code in the header of a block.
const lengthCodeBits = 7

// SetLengthCode builds the code in which a block's header gives the lengths of its other codes.
func (t *HuffmanTable) SetLengthCode(lengths *[19]byte) bool {
	return t.set(lengths[:], plainSymbols[:], lengthCodeBits)
}

// Symbol decodes the start of input after SetLengthCode. It returns the bits that it took.
func (t *HuffmanTable) Symbol(input uint64) (symbol byte, size int, ok bool) {
	entry := t.entries[input&(1<<lengthCodeBits-1)]
	return byte(entry >> valueShift), int(byte(entry)), entry&isLiteral != 0
}

// set allows an incomplete code only if it is empty or has one symbol of one bit, as zlib does.
func (t *HuffmanTable) set(lengths []byte, symbols []uint32, firstBits int) bool {
	var starts [longestCode + 2]int
	for _, length := range lengths {
		starts[length+1]++
	}
	used, room := len(lengths)-starts[1], 1<<longestCode
	for length := 1; length <= longestCode; length++ {
		room -= starts[length+1] << (longestCode - length)
	}
	if room != 0 && (used > 1 || used != starts[2]) {
		return false
	}
	for length := range longestCode + 1 {
		starts[length+1] += starts[length]
	}
	var sorted [len(literalSymbols)]uint16
	next := starts
	for symbol, length := range lengths {
		sorted[next[length]] = uint16(symbol)
		next[length]++
	}

	// Codes come with their first bit lowest, so the table of shorter ones is doubled for each further bit.
	t.entries[0] = noCode | 1
	code, free, secondSize, linked := uint16(0), 1<<firstBits, 1<<(longestCode-firstBits), -1
	for length := 1; length <= longestCode; length, code = length+1, code<<1 {
		if length <= firstBits {
			copy(t.entries[1<<(length-1):], t.entries[:1<<(length-1)])
		}
		for _, symbol := range sorted[starts[length]:starts[length+1]] {
			entry, index := symbols[symbol]+uint32(length<<8|length), int(bits.Reverse16(code)>>(16-length))
			if code++; length <= firstBits {
				t.entries[index] = entry
				continue
			}
			if first := index & (1<<firstBits - 1); first != linked {
				linked, t.entries[first] = first, isSpecial|isLink|uint32(free)<<valueShift
				free += secondSize
			}
			for i := free - secondSize + index>>firstBits; i < free; i += 1 << (length - firstBits) {
				t.entries[i] = entry
			}
		}
	}
	return true
}

// decode returns the entry that input starts with, its value with the extra bits added, and the bits that it took.
func (t *HuffmanTable) decode(input uint64, firstBits int) (entry uint32, value, size int) {
	if entry = t.entries[input&(1<<firstBits-1)]; entry&isLink != 0 {
		entry = t.entries[entry>>valueShift+uint32(input&(1<<longestCode-1)>>firstBits)]
	}
	return entry, int(entry>>valueShift) + int(input&(1<<(entry&63)-1)>>(entry>>8&63)), int(entry & 63)
}

// InflateStop says why Inflate returned.
type InflateStop int

// The reasons to stop.
const (
	BlockEnded InflateStop = iota
	OutputFull
	InputSpent
	Corrupt
)

// Inflate decodes the symbols of a block from a bit of in on, and appends to out within its capacity.
// Matches refer to out. The capacity of in exceeds its length by InflateInputSlack.
func (c *BlockCodes) Inflate(out, in []byte, bit int) (_ []byte, nextBit int, stop InflateStop) {
	_, _ = in[bit/8:], in[:len(in)+InflateInputSlack]
	written, bit := inflate(out[:cap(out)], len(out), in, bit, c)
	written, bit, stop = inflateGo(out[:cap(out)], written, in, bit, c)
	return out[:written], bit, stop
}

func inflateGo(out []byte, written int, in []byte, bit int, c *BlockCodes) (_, _ int, stop InflateStop) {
	end, padded := 8*len(in), in[:cap(in)]
	for written+InflateOutputSlack <= len(out) {
		input := binary.LittleEndian.Uint64(padded[bit>>3:]) >> (bit & 7) // a match takes 48 bits at most
		entry, length, size := c.literals.decode(input, literalBits)
		switch {
		case bit+size > end:
			return written, bit, InputSpent
		case entry&isLiteral != 0:
			out[written] = byte(length)
			written, bit = written+1, bit+size
			continue
		case entry&endOfBlock == endOfBlock:
			return written, bit + size, BlockEnded
		case entry&isSpecial != 0:
			return written, bit, Corrupt
		}
		entry, distance, more := c.distances.decode(input>>(size&63), distanceBits)
		switch size += more; {
		case bit+size > end:
			return written, bit, InputSpent
		case entry&isSpecial != 0 || distance > written:
			return written, bit, Corrupt
		}
		from := written - distance
		if length <= 16 && distance >= 16 {
			*(*[16]byte)(out[written:]) = [16]byte(out[from:])
		} else {
			for done := 0; done < length; {
				done += copy(out[written+done:written+length], out[from:written+done])
			}
		}
		written, bit = written+length, bit+size
	}
	return written, bit, OutputFull
}
