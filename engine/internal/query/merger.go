package query

import (
	"math/bits"
	"slices"

	"geokde/engine/internal/token"
	"geokde/format"
	"geokde/kernels"
)

// merger counts the repeats of a word, in a hash table that is empty between calls.
type merger struct{ table []counter }

type counter struct{ id, count uint32 }

// merge appends each known word once, and returns how many words were known.
func (m *merger) merge(terms []Term, words []format.Word, field token.Field) (_ []Term, known int) {
	size := 1 << bits.Len(uint(max(1024, 8*len(words))-1))
	if len(m.table) < size {
		m.table = make([]counter, size)
	}
	table, unknown := m.table[:size], &m.table[size-1]
	*unknown = counter{format.Unknown, 1} // at its home, as if it had been met
	terms = slices.Grow(terms, len(words))
	added := countWords(terms[len(terms):][:len(words)], words, table)
	for i := range added {
		term := &added[i]
		c := &table[term.Count]
		term.Count, term.Field, *c = int32(c.count), field, counter{}
	}
	known, *unknown = len(words)+1-int(unknown.count), counter{}
	return terms[:len(terms)+len(added)], known
}

// countWords lists the distinct words, with the place of each one's counter for its count. Whether
// a word is new cannot be predicted, so each is written to the next free term, and stays there if it is.
func countWords(terms []Term, words []format.Word, table []counter) []Term {
	n, last := uint64(0), uint32(len(table)-1)
	for _, word := range words {
		at := word.ID & last
		for uint64(table[at].id^word.ID)*uint64(table[at].count) != 0 { // taken, and by another word
			at = (at + 1) & last
		}
		count := table[at].count
		table[at] = counter{word.ID, count + 1}
		terms[n].Word, terms[n].Count = word, int32(at)
		n += kernels.One(count == 0)
	}
	return terms[:n]
}
