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
	orderedMark // plain in a script without spaces, unless another mark follows and may have to change places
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
		if first == plainUnspaced {
			if at = s.plainPairs(b, start, end); at == start {
				break
			}
			start = at
			continue
		}
		if first == plainLetter {
			for next = plainSeparator; at < end; {
				kind, after := s.plainAt(b.Bytes, at)
				if kind != plainLetter && kind != plainMark {
					next = kind
					break
				}
				at = after
			}
		}
		if next == notPlain || next == plainMark || next == orderedMark {
			break
		}
		if first != plainSeparator {
			b.Keys = append(b.Keys, format.Span{Start: uint32(start), End: uint32(at)})
		}
		start = at
	}
	return start
}

// plainPairs is addPairs for a run without spaces that begins at start. It returns
// where the run ends, or start if it needs normalizing.
func (s *splitter) plainPairs(b *Batch, start, end int) int {
	text, keys := b.Bytes, b.Keys
	first, second, at := start, start, start+3
	for last := plainUnspaced; at < end; at += 3 {
		kind := unseen
		if x := binary.LittleEndian.Uint32(text[at : at+4]); x&0xc0c0f0 == 0x8080e0 {
			kind = s.plain[threeByteIndex(x)]
		}
		after := at + 3
		if kind == unseen {
			kind, after = s.plainAt(text, at)
		}
		isMark := kind == plainMark || kind == orderedMark
		if kind == plainUnspaced {
			if second > start {
				keys = append(keys, format.Span{Start: uint32(first), End: uint32(at)})
			}
			first, second = second, at
		} else if kind == notPlain || isMark && (last == orderedMark || after != at+3) {
			return start
		} else if !isMark {
			break
		}
		last = kind
	}
	b.Keys = append(keys, format.Span{Start: uint32(first), End: uint32(at)})
	return at
}

func threeByteIndex(x uint32) uint32 { return threeBytes + (x&0xf<<12 | x>>2&0xfc0 | x>>16&0x3f) }

// plainAt tells the kind of a character, and where it ends. The text goes on for four bytes.
func (s *splitter) plainAt(text []byte, at int) (plainKind, int) {
	x, size := binary.LittleEndian.Uint32(text[at:at+4]), 1
	index := x & 0x7f
	switch {
	case x&0xc0c0f0 == 0x8080e0:
		index, size = threeByteIndex(x), 3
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
	case string(normal[:c.size]) != string(encoded) || s.posts && c.composes:
		return notPlain
	case s.posts && c.order > virama && c.kind == mark:
		return orderedMark
	case s.posts && c.order != 0 && c.order != virama:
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
