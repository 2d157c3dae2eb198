// Package marks sweeps a buffer for the bytes that a parser has to stop at, so that
// the parser can go from one to the next in a single step.
package marks

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Set has one bit for each byte of a buffer. The position just past the end is always marked.
type Set []byte

// Next returns the first marked position at or after i, which is at most the buffer's length.
func (s Set) Next(i int) int {
	for ; ; i += 56 {
		if word := binary.LittleEndian.Uint64(s[i>>3:i>>3+8]) >> (i & 7); word != 0 {
			return i + bits.TrailingZeros64(word)
		}
	}
}

func (s Set) mark(i int) { s[i>>3] |= 1 << (i & 7) }

func (s Set) sizedFor(data []byte) Set {
	const padding = 16 // Next loads whole words
	size := len(data)/8 + padding
	return slices.Grow(s[:0], size)[:size]
}

// Bytes marks every a, b and c in data. It reuses the memory of s.
func Bytes(s Set, data []byte, a, b, c byte) Set {
	s = s.sizedFor(data)
	s.finishBytes(data, byteBlocks(s, data, a, b, c), a, b, c)
	return s
}

func (s Set) finishBytes(data []byte, done int, wanted ...byte) {
	clear(s[done/8:])
	s.mark(len(data))
	for _, c := range wanted {
		for i := done; ; i++ {
			offset := bytes.IndexByte(data[i:], c)
			if offset < 0 {
				break
			}
			i += offset
			s.mark(i)
		}
	}
}
