package count

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/internal/method"
)

// leastExpected is what a row needs, since less would be written as 0.
const leastExpected = 0.005

// settler turns a ledger's sums into rows.
type settler struct {
	*Counter
	portions []portion
	masses   []float64 // per unit
	tallies  []tally   // per area, from unknown on
	areas    map[areaID]Area
}

// tally is an area's sums in one period, in documents.
type tally struct {
	expected, withWord, squares float64
	named                       int64
}

func (c *Counter) newSettler() *settler {
	return &settler{
		Counter: c, portions: apportion(c.locator, c.partition), masses: make([]float64, c.units),
		tallies: make([]tally, c.partition.size-int(unknown)), areas: map[areaID]Area{},
	}
}

// rows has the largest first, and last those that stand for no area.
func (s *settler) rows(p period) (rows []Row) {
	s.add(s.ledger[stratum{p, true}])
	for i := range s.tallies {
		s.tallies[i].withWord = s.tallies[i].expected
	}
	s.add(s.ledger[stratum{p, false}])
	all := tally{}
	for _, t := range s.tallies {
		all.expected, all.withWord = all.expected+t.expected, all.withWord+t.withWord
	}
	label := s.Every.label(p)
	for i := range s.tallies {
		t, id := &s.tallies[i], areaID(i)+unknown
		if t.expected < leastExpected && t.named == 0 {
			continue
		}
		if _, known := s.areas[id]; !known {
			s.areas[id] = s.partition.describe(id)
		}
		row := Row{Area: s.areas[id], id: id, Period: label, Expected: t.expected, Named: t.named}
		row.Low, row.High = t.interval(s.partition.modelError, math.Round(all.expected))
		if len(s.Word) > 0 {
			row.WithWord, row.Share = t.withWord, t.withWord/t.expected
			row.ShareLow, row.ShareHigh = t.shareInterval(all.withWord / all.expected)
		}
		rows = append(rows, row)
	}
	clear(s.tallies)
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(min(b.id, 0), min(a.id, 0)), cmp.Compare(b.Expected, a.Expected), cmp.Compare(a.Code, b.Code))
	})
	return rows
}

func (s *settler) add(from *sheet) {
	if from == nil {
		return
	}
	clear(s.masses)
	from.each(func(at int, sum int64) {
		if at < s.units {
			s.masses[at] = float64(sum) / method.Whole
			return
		}
		switch t := &s.tallies[(at-s.units)/areaSums]; (at - s.units) % areaSums {
		case atPoint:
			t.expected += float64(sum) / method.Whole
		case squares:
			t.squares += float64(sum) / method.Whole
		case named:
			t.named += sum
		}
	})
	slots := s.spreader.Settle(s.masses)
	for _, p := range s.portions {
		s.tallies[p.area-unknown].expected += float64(slots[p.slot] * p.share)
	}
}
