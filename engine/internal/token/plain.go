package token

import (
	"encoding/binary"
	"unicode/utf8"

	"geokde/format"
)

// Most words of any script are in normal form already, and can be keys where they lie.
// plainKinds remembers, for one goroutine, which characters of up to three bytes allow that.
type plainKinds [threeBytes + 1<<16]plainKind

// threeBytes is where the three-byte characters start, so that overlong forms share no entry with true ones.
const threeBytes = 1 << 11

type plainKind uint8

const (
	unseen plainKind = iota
	notPlain
	plainSeparator
	plainUnspaced
	plainLetter
	plainMark
	plainSigil
)

// splitPlain adds the words of the batch's bytes from start to end, for as long
// as they need no normalizing, and returns where the first that does begins.
func (s *splitter) splitPlain(b *Batch, start, end int) int {
	for start < end {
		first, at := s.plainAt(b.Bytes, start)
		next := first
		if first == plainSigil { // as if it were a letter, where one follows
			if next, _ = s.plainAt(b.Bytes, at); next != plainLetter {
				break
			}
			first = plainLetter
		}
		if first == plainLetter || first == plainUnspaced {
			for next = plainSeparator; at < end; {
				kind, after := s.plainAt(b.Bytes, at)
				if kind != first && (kind != plainMark || first != plainLetter) {
					next = kind
					break
				}
				at = after
			}
		}
		if next == notPlain || next == plainMark {
			break
		}
		if first == plainUnspaced {
			for ; start+6 < at; start += 3 {
				b.Keys = append(b.Keys, format.Span{Start: uint32(start), End: uint32(start + 6)})
			}
		}
		if first != plainSeparator {
			b.Keys = append(b.Keys, format.Span{Start: uint32(start), End: uint32(at)})
		}
		start = at
	}
	return start
}

// plainAt tells the kind of a character, and where it ends. The text goes on for four bytes.
func (s *splitter) plainAt(text []byte, at int) (plainKind, int) {
	x, size := binary.LittleEndian.Uint32(text[at:at+4]), 1
	index := x & 0x7f
	switch {
	case x&0xc0c0f0 == 0x8080e0:
		index, size = threeBytes+(x&0xf<<12|x>>2&0xfc0|x>>16&0x3f), 3
	case x&0xc0e0 == 0x80c0 && x&0x1e != 0:
		index, size = x&0x1f<<6|x>>8&0x3f, 2
	case x&0x80 != 0:
		return notPlain, at
	}
	if s.plain[index] == unseen {
		s.plain[index] = s.plainKindOf(text[at : at+size])
	}
	return s.plain[index], at + size
}

func (s *splitter) plainKindOf(encoded []byte) plainKind {
	const virama = 9 // marks of one class cannot be out of order
	r, size := utf8.DecodeRune(encoded)
	c := s.runes.of(r)
	var normal [utf8.UTFMax]byte
	binary.LittleEndian.PutUint32(normal[:], c.utf8)
	switch {
	case size != len(encoded):
		return notPlain
	case c.kind == separator:
		return plainSeparator
	case string(normal[:c.size]) != string(encoded) || s.posts && (c.composes || c.order != 0 && c.order != virama):
		return notPlain
	case c.kind == letter:
		return plainLetter
	case c.kind == sigil:
		return plainSigil
	case c.kind == mark:
		return plainMark
	case c.kind == unspaced && size == 3:
		return plainUnspaced
	default:
		return notPlain
	}
}
