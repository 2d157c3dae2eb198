package mentions

import (
	"math"
	"slices"

	"geokde/engine/internal/intern"
)

// Record gathers who mentions whom, in whatever order the posts come. The zero value is empty.
type Record struct {
	numbers  intern.Hashes // of accounts, by the hash of an id or a handle
	accounts []entry
	authors  []account // with the handle last seen
	pairs    [][]pair  // in blocks, since growing one slice would take twice the memory
}

// entry is an id or a handle.
type entry struct {
	author uint32 // whose id it is
	id     uint32 // the entry of the id that goes with a handle
}

const nobody, several = math.MaxUint32, math.MaxUint32 - 1

type pair struct{ author, account uint32 }

// Expect starts loading what adding a batch's posts will need.
func (r *Record) Expect(b *Batch) { r.numbers.Expect(b.hashes) }

// Add takes in the i-th post of a batch. Authors are numbered from 0, in order of first appearance.
func (r *Record) Add(author uint32, b *Batch, i int) {
	if int(author) == len(r.authors) {
		r.authors = append(r.authors, account{})
	}
	writer := b.authors[i]
	if writer.id == 0 { // it may be anybody's, so that one person's posts would vouch for each other
		return
	}
	if r.authors[author] != writer {
		number := r.join(writer)
		r.authors[author], r.accounts[number].author = writer, author
	}
	start := 0
	if i > 0 {
		start = b.ends[i-1]
	}
	for _, mentioned := range b.mentioned[start:b.ends[i]] {
		const blockPairs = 1 << 16
		if len(r.pairs) == 0 || len(r.pairs[len(r.pairs)-1]) == blockPairs {
			r.pairs = append(r.pairs, make([]pair, 0, blockPairs))
		}
		block := &r.pairs[len(r.pairs)-1]
		*block = append(*block, pair{author, r.join(mentioned)})
	}
}

// join returns an account's entry, and notes that its handle goes with its id.
func (r *Record) join(a account) uint32 {
	if a.id == 0 {
		return r.number(a.handle)
	}
	id := r.number(a.id)
	if a.handle != 0 {
		handle := r.number(a.handle)
		if e := &r.accounts[handle]; e.id == nobody {
			e.id = id
		} else if e.id != id {
			e.id = several // it has changed hands
		}
	}
	return id
}

func (r *Record) number(hash uint64) uint32 {
	number, added := r.numbers.Add(hash)
	if added {
		r.accounts = append(r.accounts, entry{nobody, nobody})
	}
	return number
}

// lists has a list of numbers for each of some keys.
type lists struct {
	starts []int
	items  []uint32
}

func (l *lists) of(key uint32) []uint32 { return l.items[l.starts[key]:l.starts[key+1]] }

// newLists sorts by counting, and calls each twice.
func newLists(keys int, each func(visit func(key, item uint32))) lists {
	starts := make([]int, keys+2)
	each(func(key, _ uint32) { starts[key+2]++ })
	for key := range keys {
		starts[key+2] += starts[key+1]
	}
	items := make([]uint32, starts[keys+1])
	each(func(key, item uint32) { items[starts[key+1]], starts[key+1] = item, starts[key+1]+1 })
	return lists{starts[:keys+1], items}
}

// mentioned lists each author's accounts: once each, by id where that is known, and without their own. It uses up the pairs.
func (r *Record) mentioned() lists {
	l := newLists(len(r.authors), func(visit func(key, item uint32)) {
		for _, block := range r.pairs {
			for _, p := range block {
				visit(p.author, p.account)
			}
		}
	})
	r.numbers, r.pairs = intern.Hashes{}, nil
	for i, account := range l.items {
		if id := r.accounts[account].id; id < several {
			l.items[i] = id
		}
	}
	kept := l.items[:0]
	for author := range uint32(len(r.authors)) {
		accounts := l.of(author)
		slices.Sort(accounts)
		l.starts[author] = len(kept)
		for _, account := range slices.Compact(accounts) {
			if r.accounts[account].author != author {
				kept = append(kept, account)
			}
		}
	}
	l.starts[len(r.authors)], l.items = len(kept), kept
	return l
}
