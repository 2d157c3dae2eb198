package kernels

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/segmentio/asm/ascii"
)

// Marks has one bit for each byte of a buffer, so that a parser can go from one byte that
// matters to the next in a single step. The position just past the end is always marked.
type Marks []byte

// Next returns the first marked position at or after i, which is at most the buffer's length.
func (m Marks) Next(i int) int {
	for ; ; i += 56 {
		if word := binary.LittleEndian.Uint64(m[i>>3:i>>3+8]) >> (i & 7); word != 0 {
			return i + bits.TrailingZeros64(word)
		}
	}
}

// Block returns the marks of the n-th 64 bytes.
func (m Marks) Block(n int) uint64 { return binary.LittleEndian.Uint64(m[8*n : 8*n+8]) }

func (m Marks) mark(i int) { m[i>>3] |= 1 << (i & 7) }

func (m Marks) sizedFor(data []byte) Marks {
	const padding = 16 // Next loads whole words
	return sized(m, len(data)/8+padding)
}

func sized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }

// MarkBytes marks every a, b and c in data. It reuses the memory of m.
func MarkBytes(m Marks, data []byte, a, b, c byte) Marks {
	m = m.sizedFor(data)
	markBytesGo(m, data, markBytes(m, data[:len(data)&^(TextBlock-1)], a, b, c), a, b, c)
	return m
}

// CountLines returns the number of line feeds in data. The same pass tells whether data is all ASCII.
func CountLines(data []byte) (lines int, allASCII bool) {
	done, lines, union := countLines(data[:len(data)&^(TextBlock-1)])
	rest := data[done:]
	return lines + bytes.Count(rest, []byte{'\n'}), union == 0 && ascii.Valid(rest)
}

// markBytesGo marks what follows the bytes that are done.
func markBytesGo(m Marks, data []byte, done int, wanted ...byte) {
	clear(m[done/8:])
	m.mark(len(data))
	for _, c := range wanted {
		for i := done; ; i++ {
			offset := bytes.IndexByte(data[i:], c)
			if offset < 0 {
				break
			}
			i += offset
			m.mark(i)
		}
	}
}
