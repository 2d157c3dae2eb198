package count

import (
	"cmp"
	"iter"
	"slices"

	"geokde/engine/internal/method"
)

// leastExpected is what a row needs, since less would be written as 0.
const leastExpected = 0.0005

// settler turns a ledger's sums into rows.
type settler struct {
	*Counts
	masses    []float64 // per unit
	tallies   []tally   // per area, from unknown on
	documents int64
	label     string  // of the period
	overall   float64 // the share with a word, over all areas
	areas     map[areaID]Area
}

// tally is an area's sums in one period, in documents.
type tally struct {
	expected, withWord, squares float64
	named                       int64
}

func (c *Counts) newSettler() *settler {
	return &settler{Counts: c, masses: make([]float64, c.spreader.Units()), tallies: make([]tally, c.partition.size-int(unknown)), areas: map[areaID]Area{}}
}

func (s *settler) tally(id areaID) *tally { return &s.tallies[id-unknown] }

// Rows yields the rows by period. Within one, the largest area comes first, and Elsewhere and Unknown last.
// An area with next to nothing has no row. They are made as they are asked for, since towns by days can be millions.
func (c *Counts) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		s := c.newSettler()
		for _, p := range c.ledger.periods() {
			for _, id := range s.settle(p) {
				if !yield(s.row(id)) {
					return
				}
			}
		}
	}
}

// settle fills the tallies with a period's, and lists the areas that get a row.
func (s *settler) settle(p period) (ids []areaID) {
	clear(s.tallies)
	s.documents, s.label = 0, s.options.Every.label(p)
	if with := s.ledger[stratum{p, true}]; with != nil {
		s.add(with)
		for i := range s.tallies {
			s.tallies[i].withWord = s.tallies[i].expected
		}
	}
	if without := s.ledger[stratum{p, false}]; without != nil {
		s.add(without)
	}
	var all tally
	for i, t := range s.tallies {
		id := areaID(i) + unknown
		if t.expected >= leastExpected {
			ids = append(ids, id)
		}
		if id >= 0 {
			all.expected, all.withWord = all.expected+t.expected, all.withWord+t.withWord
		}
	}
	s.overall = all.withWord / max(all.expected, leastExpected)
	slices.SortFunc(ids, func(a, b areaID) int {
		return cmp.Or(cmp.Compare(min(b, 0), min(a, 0)), cmp.Compare(s.tally(b).expected, s.tally(a).expected), cmp.Compare(a, b))
	})
	return ids
}

func (s *settler) row(id areaID) Row {
	area, known := s.areas[id]
	if !known {
		area = s.partition.describe(id)
		s.areas[id] = area
	}
	t := s.tally(id)
	row := Row{Area: area, id: id, Period: s.label, Expected: t.expected, Named: t.named}
	row.Low, row.High = t.interval(s.partition.modelError, float64(s.documents))
	if len(s.options.Word) > 0 {
		row.WithWord, row.Share = t.withWord, t.withWord/t.expected
		row.ShareLow, row.ShareHigh = t.shareInterval(s.overall)
	}
	return row
}

func (s *settler) add(from *sheet) {
	s.documents += from.documents
	for id, sums := range from.areas {
		t := s.tally(id)
		t.expected, t.squares, t.named = t.expected+float64(float64(sums.atPoint)/method.Whole), t.squares+float64(float64(sums.squares)/method.Whole), t.named+sums.named
	}
	clear(s.masses)
	from.eachUnit(func(unit int, mass int64) { s.masses[unit] = float64(mass) / method.Whole })
	slots := s.spreader.Settle(s.masses)
	for _, p := range s.portions {
		s.tally(p.area).expected += float64(slots[p.slot] * p.share)
	}
}
