package count

import (
	"slices"

	"geokde/engine/internal/method"
)

// stratum is the documents of a period that hold a word, or those that do not.
type stratum struct {
	period period
	word   bool
}

// ledger sums documents in integers, so that any order gives the same sums.
type ledger map[stratum]*sheet

// sheet has a stratum's masses: first those of the search's units, and then a few for each area.
// Most strata touch few, so it is made of pages.
type sheet struct{ pages []*page }

const pageSize = 256

type page [pageSize]int64

// The sums of an area, over the documents whose point it holds.
const (
	atPoint = iota // the mass at those points
	squares        // of the probability of the area
	named          // how many locate names so
	areaSums
)

func (l ledger) sheet(s stratum) *sheet {
	found := l[s]
	if found == nil {
		found = new(sheet)
		l[s] = found
	}
	return found
}

func (s *sheet) page(number int) *page {
	if number >= len(s.pages) {
		s.pages = append(s.pages, make([]*page, number+1-len(s.pages))...)
	}
	if s.pages[number] == nil {
		s.pages[number] = new(page)
	}
	return s.pages[number]
}

func (s *sheet) add(at int, mass int64) { s.page(at / pageSize)[at%pageSize] += mass }

func (s *sheet) addShares(shares []method.Share) {
	for _, share := range shares {
		number := int(uint32(share.Unit) / pageSize)
		if number >= len(s.pages) || s.pages[number] == nil {
			s.page(number)
		}
		s.pages[number][uint32(share.Unit)%pageSize] += int64(share.Mass)
	}
}

// each visits the sums that are not 0, in order. The sheet may be nil.
func (s *sheet) each(visit func(at int, sum int64)) {
	if s == nil {
		return
	}
	for number, p := range s.pages {
		for i := 0; p != nil && i < pageSize; i++ {
			if p[i] != 0 {
				visit(number*pageSize+i, p[i])
			}
		}
	}
}

// take moves another ledger's sums into this one.
func (l ledger) take(other ledger) {
	for s, from := range other {
		if to := l[s]; to == nil {
			l[s] = from
		} else {
			from.each(to.add)
		}
	}
	clear(other)
}

func (l ledger) periods() (all []period) {
	for s := range l {
		all = append(all, s.period)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
