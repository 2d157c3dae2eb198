package kernels

import (
	"encoding/binary"
	"math/bits"
)

// MarkStringEnds marks where a JSON string ends or goes wrong: at an unescaped quote, a control character,
// and the backslash of a bad escape. The marks do not depend on where strings start, so they
// stay right after a broken record. It reuses the memory of m.
func MarkStringEnds(m Marks, data []byte) Marks {
	m = m.sizedFor(data)
	markStringEndsGo(m, data, markStringEnds(m, data[:len(data)&^(TextBlock-1)]))
	return m
}

// markStringEndsGo marks data from i on, which is not inside an escape.
func markStringEndsGo(m Marks, data []byte, i int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	clear(m[i/8:])
	m.mark(len(data))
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
			size = escapeSize(data[i:])
		}
		if c == '"' || c < ' ' || c == '\\' && size == 0 {
			m.mark(i)
		}
		i += max(1, size)
	}
}

// escapeSize returns the size of the escape that text starts with, or 0 if it is bad.
func escapeSize(text []byte) int {
	if len(text) < 2 {
		return 0
	}
	switch text[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	}
	if CodeUnit(text) >= 0 {
		return 6
	}
	return 0
}

// hexDigits holds each digit's value plus one, which leaves 0 for other bytes.
var hexDigits = [256]int8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}

// CodeUnit returns the value of the \u escape that text starts with, or a negative number.
func CodeUnit(text []byte) rune {
	if len(text) < 6 || string(text[:2]) != `\u` {
		return -1
	}
	return rune(hexDigits[text[2]]-1)<<12 | rune(hexDigits[text[3]]-1)<<8 | rune(hexDigits[text[4]]-1)<<4 | rune(hexDigits[text[5]]-1)
}
