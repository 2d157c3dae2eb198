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

// sheet is a stratum's sums.
type sheet struct {
	documents int64
	pages     []*page // the masses of the search's units, of which most strata touch few
	areas     map[areaID]*areaSums
}

const pageSize = 128

type page [pageSize]int64

// areaSums are over the documents whose point is in an area.
type areaSums struct {
	atPoint int64 // the mass at those points
	squares int64 // of the probability of the area
	named   int64 // how many locate names so
}

func newSheet() *sheet { return &sheet{areas: map[areaID]*areaSums{}} }

func (l ledger) sheet(s stratum) *sheet {
	found := l[s]
	if found == nil {
		found = newSheet()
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

func (s *sheet) addArea(id areaID, sums areaSums) {
	to := s.areas[id]
	if to == nil {
		to = new(areaSums)
		s.areas[id] = to
	}
	to.atPoint, to.squares, to.named = to.atPoint+sums.atPoint, to.squares+sums.squares, to.named+sums.named
}

func (s *sheet) addShares(shares []method.Share) {
	for _, share := range shares {
		number := int(uint32(share.Unit) / pageSize)
		if number >= len(s.pages) || s.pages[number] == nil {
			s.page(number)
		}
		s.pages[number][uint32(share.Unit)%pageSize] += int64(share.Mass)
	}
}

// eachUnit visits the masses that are not 0.
func (s *sheet) eachUnit(visit func(unit int, mass int64)) {
	for number, p := range s.pages {
		for i := 0; p != nil && i < pageSize; i++ {
			if p[i] != 0 {
				visit(number*pageSize+i, p[i])
			}
		}
	}
}

func (s *sheet) addSheet(from *sheet) {
	s.documents += from.documents
	from.eachUnit(func(unit int, mass int64) { s.page(unit / pageSize)[unit%pageSize] += mass })
	for id, sums := range from.areas {
		s.addArea(id, *sums)
	}
}

// take moves another ledger's sums into this one.
func (l ledger) take(other ledger) {
	for s, from := range other {
		if to := l[s]; to == nil {
			l[s] = from
		} else {
			to.addSheet(from)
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
