// Package jsonscan picks values out of JSON in one pass, and checks all of its syntax on the way.
//
// Functions that parse return the position after the value. For bad syntax they
// return the complement of the position of the fault, which is negative.
//
// Where the CPU allows it, sound objects and arrays are read from an index of their tokens.
// The parser that goes byte by byte reads the rest, and alone says where a fault is.
package jsonscan

import (
	"encoding/binary"
	"math/bits"

	"geokde/kernels"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 512

// Scanner parses values within one buffer. The zero value is ready for Reset.
type Scanner struct {
	data    []byte
	index   index
	stops   kernels.Marks // where strings end or go wrong; empty until needed
	closers [MaxDepth]byte

	tooDeepAt int // where nesting last passed MaxDepth
}

// Reset turns s to data.
func (s *Scanner) Reset(data []byte) {
	s.data, s.stops, s.tooDeepAt = data, s.stops[:0], -1
	s.index.reset(data)
}

func (s *Scanner) markStops() {
	if len(s.stops) == 0 {
		s.stops = kernels.MarkStringEnds(s.stops, s.data)
	}
}

// at returns 0, which is valid nowhere, past the end of data.
func at(data []byte, i int) byte {
	if uint(i) < uint(len(data)) {
		return data[i]
	}
	return 0
}

func isSpace(c byte) bool { return c <= ' ' && uint64(1<<' '|1<<'\n'|1<<'\r'|1<<'\t')>>(c&63)&1 != 0 }

func skipSpace(data []byte, i int) int {
	for uint(i) < uint(len(data)) && isSpace(data[i]) {
		i++
	}
	return i
}

// Skip checks the value at i.
func (s *Scanner) Skip(i int) int {
	if token, ok := s.index.check(i); ok {
		return s.index.position(s.index.closers[token]) + 1
	}
	s.markStops()
	return s.index.passOver(s.skip(i, 0))
}

// skip is a state machine, so that nesting costs no calls.
func (s *Scanner) skip(i, depth int) int {
	data, stops, floor := s.data, s.stops, depth
	var c, closer byte

value:
	c = at(data, i)
	switch {
	case c == '"':
		if i = stops.Next(i + 1); at(data, i) != '"' {
			return ^i
		}
		i++
	case c == '{' || c == '[':
		if uint(depth) >= MaxDepth {
			s.tooDeepAt = i
			return ^i
		}
		if i = skipSpace(data, i+1); at(data, i) == c+2 {
			i++
			break
		}
		s.closers[depth], closer = closer, c+2 // in ASCII, a closing bracket is two after its opening one
		depth++
		if c == '{' {
			goto key
		}
		goto value
	case c == 'n' && hasWord(data, i, "null"), c == 't' && hasWord(data, i, "true"):
		i += 4
	case c == 'f' && hasWord(data, i+1, "alse"):
		i += 5
	case isSpace(c):
		i++
		goto value
	default:
		if i = skipScalar(data, i); i < 0 {
			return i
		}
	}

	for depth != floor {
		c = at(data, i)
		i++
		switch {
		case c == ',' && closer == '}':
			goto key
		case c == ',':
			goto value
		case c == closer:
			depth--
			closer = s.closers[depth]
		case !isSpace(c):
			return ^(i - 1)
		}
	}
	return i

key:
	if at(data, i) != '"' {
		if i = skipSpace(data, i); at(data, i) != '"' {
			return ^i
		}
	}
	if i = stops.Next(i + 1); at(data, i) != '"' {
		return ^i
	}
	if i++; at(data, i) != ':' {
		if i = skipSpace(data, i); at(data, i) != ':' {
			return ^i
		}
	}
	i++
	goto value
}

func hasWord(data []byte, i int, word string) bool {
	return i+4 <= len(data) && string(data[i:i+4]) == word
}

// skipScalar checks a number. A literal only gets here if it is misspelt or cut short.
func skipScalar(data []byte, i int) int {
	if at(data, i) == '-' {
		i++
	}
	if at(data, i) > '9' { // Python writes these, though JSON has none
		for _, word := range [...]string{"NaN", "Infinity"} {
			if end := i + len(word); end <= len(data) && string(data[i:end]) == word {
				return end
			} else if end > len(data) && string(data[i:]) == word[:len(data)-i] {
				return ^len(data)
			}
		}
	}
	if at(data, i) == '0' {
		i++
	} else if i = skipDigits(data, i); i < 0 {
		for i = ^i; at(data, i)-'a' < 26; {
			i++
		}
		return ^i
	}
	if at(data, i) == '.' {
		if i = skipDigits(data, i+1); i < 0 {
			return i
		}
	}
	if at(data, i)|0x20 != 'e' {
		return i
	}
	if i++; at(data, i) == '+' || at(data, i) == '-' {
		i++
	}
	return skipDigits(data, i)
}

func skipDigits(data []byte, i int) int {
	if at(data, i)-'0' > 9 {
		return ^i
	}
	for ; i+8 <= len(data); i += 8 { // ids are long
		const zeros, pastNine, highs = 0x3030303030303030, 0x7676767676767676, 0x8080808080808080
		w := binary.LittleEndian.Uint64(data[i:]) ^ zeros
		if others := (w | (w + pastNine)) & highs; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for at(data, i)-'0' <= 9 {
		i++
	}
	return i
}
