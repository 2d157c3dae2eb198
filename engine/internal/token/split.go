package token

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"geokde/format"
	"geokde/kernels"
)

// rules are what tells the Paper and the Posts tokenizer apart.
type rules struct {
	// The first set has the bytes that a word may hold. A run of them is a key
	// as it stands, unless one is in the second set and needs a closer look.
	sets  [2]kernels.ByteSet
	runes runeTable
	posts bool
}

const lettersAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"

var (
	paperRules = rules{
		sets:  [2]kernels.ByteSet{kernels.NewByteSet(lettersAndDigits + "#@'")},
		runes: runeTable{describe: describePaperRune},
	}
	postRules = rules{
		sets:  [2]kernels.ByteSet{kernels.NewByteSet(lettersAndDigits + "#@'_"), kernels.NewByteSet("#@'")},
		runes: runeTable{describe: describePostRune},
		posts: true,
	}
)

// splitter finds the runs of word bytes with a vector kernel, and looks closer at those that need it.
type splitter struct {
	*rules
	dropLinks bool
	masks     []kernels.TextMasks
	words     wordBuilder
	plain     plainKinds
}

const spaces = "                                                                "

func (s *splitter) split(b *Batch, text []byte) {
	base := len(b.Bytes)
	s.words.growth = len(text) + freeGrowth
	b.Bytes = append(b.Bytes, text...)
	if s.posts {
		b.Bytes = b.Bytes[:base+len(decodeEntities(b.Bytes[base:]))]
	}
	if s.dropLinks {
		blankLinks(b.Bytes[base:])
	}
	blocks := (len(b.Bytes)-base)/kernels.TextBlock + 1
	b.Bytes = append(b.Bytes, spaces...)
	b.Bytes = append(b.Bytes, spaces[:utf8.UTFMax]...)[:base+blocks*kernels.TextBlock+utf8.UTFMax]
	text = b.Bytes[base:][:blocks*kernels.TextBlock]
	s.masks = slices.Grow(s.masks[:0], blocks)[:blocks]
	kernels.FoldASCII(s.masks, text, &s.sets)

	keys := b.Keys // in registers
	special, start, inRun := s.nextSpecial(0), 0, uint64(0)
	for block, masks := range s.masks {
		shifted := masks[0]<<1 | inRun
		starts, ends := masks[0]&^shifted, shifted&^masks[0]
		offset := block * kernels.TextBlock
		for ; ends != 0; ends &= ends - 1 {
			if inRun == 0 {
				start = offset + bits.TrailingZeros64(starts)
				starts &= starts - 1
			}
			inRun = 0
			end := offset + bits.TrailingZeros64(ends)
			if special == start && end-start > 1 && (text[start] == '@' || text[start] == '#') {
				special = s.nextSpecial(start + 1)
			}
			if special >= end {
				keys = append(keys, format.Span{Start: uint32(base + start), End: uint32(base + end)})
				continue
			}
			b.Keys = keys
			for rest := s.splitPlain(b, base+start, base+end); rest < base+end; {
				rest = s.splitPlain(b, base+end-s.words.split(b, text[rest-base:end], s.rules), base+end)
			}
			keys, special = b.Keys, s.nextSpecial(end)
		}
		if starts != 0 {
			start = offset + bits.TrailingZeros64(starts)
		}
		inRun = masks[0] >> 63
	}
	b.Keys = keys
}

func (s *splitter) nextSpecial(from int) int {
	skip := from % kernels.TextBlock
	for block := from / kernels.TextBlock; block < len(s.masks); block++ {
		if mask := s.masks[block][1] >> skip << skip; mask != 0 {
			return block*kernels.TextBlock + bits.TrailingZeros64(mask)
		}
		skip = 0
	}
	return math.MaxInt
}
