package locate

import (
	"math/bits"

	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

// merger counts the repeats of a word. Its hash table holds serial numbers of
// terms, which only grow: those of earlier calls are stale with no clearing.
type merger struct {
	table []uint64
	next  uint64
}

// merge appends each known word once, and returns how many words were known.
func (m *merger) merge(terms []query.Term, words []format.Word, field token.Field) (_ []query.Term, known int) {
	size := 1 << bits.Len(uint(max(1024, 8*len(words))-1))
	if len(m.table) < size {
		m.table = make([]uint64, size)
	}
	table, first, base := m.table[:size], len(terms), m.next+1
	for _, word := range words {
		if word.ID == format.Unknown {
			continue
		}
		known++
		for at := int(word.ID); ; at++ {
			entry := &table[at&(size-1)]
			if *entry < base {
				*entry = base + uint64(len(terms)-first)
				terms = append(terms, query.Term{Word: word, Count: 1, Field: field})
				break
			}
			if term := &terms[first+int(*entry-base)]; term.ID == word.ID {
				term.Count++
				break
			}
		}
	}
	m.next += uint64(len(terms) - first)
	return terms, known
}
