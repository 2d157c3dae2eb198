package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// markStops returns one bit for each byte of data, set where a string ends or goes wrong: at
// an unescaped quote, a control character, the backslash of a bad escape, and past the end.
func markStops(stops, data []byte) []byte {
	const padding = 16 // nextStop loads whole words
	size := len(data)/8 + padding
	stops = slices.Grow(stops[:0], size)[:size]
	done := markBlocks(stops, data)
	clear(stops[done/8:])
	markFrom(stops, data, done)
	stops[len(data)/8] |= 1 << (len(data) % 8)
	return stops
}

// markFrom marks data from i on, which is not inside an escape.
func markFrom(stops, data []byte, i int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i < len(data) {
		if i+8 <= len(data) {
			w := binary.LittleEndian.Uint64(data[i:])
			quotes, backslashes := w^('"'*ones), w^('\\'*ones)
			special := ((quotes - ones) | (backslashes - ones) | (w - ' '*ones)) &^ w & highs
			if special == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(special) / 8
		}
		c, size := data[i], 0
		if c == '\\' {
			size = escapeSize(data, i)
		}
		if c == '"' || c < ' ' || c == '\\' && size == 0 {
			stops[i/8] |= 1 << (i % 8)
		}
		i += max(1, size)
	}
}

// escapeSize returns the size of the escape at i, or 0 if it is bad.
func escapeSize(data []byte, i int) int {
	switch at(data, i+1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		if hex4(data, i+2) >= 0 {
			return 6
		}
	}
	return 0
}

// hex4 returns the value of the four hexadecimal digits at i, or -1.
func hex4(data []byte, i int) (r rune) {
	if i+4 > len(data) {
		return -1
	}
	for _, c := range data[i : i+4] {
		if c-'0' > 9 && (c|0x20)-'a' > 5 {
			return -1
		}
		r = r<<4 | rune(c&15+9*(c>>6))
	}
	return r
}
