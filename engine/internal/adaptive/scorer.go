package adaptive

import (
	"math"
	"math/bits"

	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

const (
	// mostOpened is how many tiles' cells are considered for the answer.
	mostOpened = 3
	// mostTerms and mostWeight keep the 32-bit sums clear of excluded.
	mostTerms  = 1 << 20
	mostWeight = 1 << 20
)

// Scorer takes the posterior over tiles, opens the few of least expected loss,
// and answers with their best cell.
type Scorer struct {
	*Region
	reader  *rows.Reader
	top     int
	flight  [3]flight
	sum     kernels.Rows
	gains   []int32
	mask    []uint32
	spare   opening
	left    []int32
	outlook outlook
}

// flight is a document on its way through the stages.
type flight struct {
	terms  []fieldRow
	makeup makeup
	cell   weighting
	sum    kernels.Rows

	posterior []int32 // over tiles
	total     int32
	likely    []source // the tiles that hold nearly all of it
	opened    []opening
}

type fieldRow struct {
	data  []byte
	field token.Field
}

type source struct{ index, mass int32 }

// opening is a tile whose cells are scored.
type opening struct {
	tile int
	*view
	sum       kernels.Rows
	posterior []int32 // over its cells
	likely    []source
}

// weighting is each field's integer weight on one level.
type weighting struct {
	field [token.Fields]int32
	mass  float64 // the sum of τ over all terms
}

// NewScorer returns a scorer that reads rows from source, and lists up to top places.
func (r *Region) NewScorer(source *rows.Source, top int) *Scorer {
	units := max(r.shape.Tiles, r.shape.TileCells)
	s := &Scorer{Region: r, reader: source.NewReader(), top: top, gains: make([]int32, units), mask: make([]uint32, units/kernels.Lanes)}
	s.spare.posterior = make([]int32, r.shape.TileCells)
	for i := range s.flight {
		f := &s.flight[i]
		f.posterior, f.opened = make([]int32, r.shape.Tiles), make([]opening, mostOpened)
		for j := range f.opened {
			f.opened[j].posterior = make([]int32, r.shape.TileCells)
		}
	}
	return s
}

// Score answers a batch of queries.
func (s *Scorer) Score(queries []query.Query, answers []query.Answer) error {
	return s.each(queries, func(i int, f *flight, o *outlook) {
		a := &answers[i]
		a.Slot = o.slot
		a.Confidence, a.RadiusKm = s.Calibration.rate(o, s.NearKm)
		if a.Top = a.Top[:0]; s.top > 0 {
			s.listPlaces(f, o, a)
		}
	})
}

// each works on three documents at a time, so that one's memory arrives while the others are summed.
func (s *Scorer) each(queries []query.Query, answer func(int, *flight, *outlook)) error {
	s.reader.Begin()
	defer s.reader.End()
	for i := range len(queries) + 2 {
		if i < len(queries) {
			if err := s.fetch(&s.flight[i%3], &queries[i]); err != nil {
				return err
			}
		}
		if i >= 1 && i <= len(queries) {
			s.chooseTiles(&s.flight[(i-1)%3])
		}
		if i >= 2 {
			f := &s.flight[(i-2)%3]
			opened, cell := s.chooseCell(f)
			s.outlook.take(f, opened, cell, s.shape)
			answer(i-2, f, &s.outlook)
		}
	}
	return nil
}

// fetch lists a document's summaries.
func (s *Scorer) fetch(f *flight, q *query.Query) error {
	kept := *q
	if kept.Terms = q.Terms[:min(len(q.Terms), mostTerms)]; q.Words == 0 {
		kept.Terms = nil // the language alone places nothing
	}
	f.terms, f.makeup = f.terms[:0], makeupOf(&kept)
	var tile weighting
	s.weigh(&f.makeup, &tile, &f.cell)
	f.sum.Reset(s.shape.Tiles, 1)
	for i := range kept.Terms {
		term := &kept.Terms[i]
		row, err := s.reader.Row(term.Row)
		if err != nil {
			return err
		}
		f.terms = append(f.terms, fieldRow{row, term.Field})
		f.sum.Add(row, tile.field[term.Field])
	}
	f.sum.PrefetchBytes(s.shape.HeadBytes())
	s.tileBase.addLength(&f.sum, &tile)
	return nil
}

func (s *Scorer) weigh(m *makeup, tile, cell *weighting) {
	var taus [2][token.Fields]float64
	tile.mass, cell.mass = 0, 0
	for field, terms := range m.terms {
		if terms > 0 {
			traits := m.traits(field)
			taus[0][field], taus[1][field] = s.Tile.tau(field, &traits), s.Cell.tau(field, &traits)
			tile.mass += float64(taus[0][field] * float64(terms))
			cell.mass += float64(taus[1][field] * float64(terms))
		}
	}
	tile.set(&taus[0])
	cell.set(&taus[1])
}

func (w *weighting) set(taus *[token.Fields]float64) {
	const perTau = kernels.ScoreBit / stepsPerBit
	scale := 1.0
	if w.mass > mostWeight/perTau {
		scale = mostWeight / perTau / w.mass
	}
	w.mass *= scale
	for field, tau := range taus {
		w.field[field] = int32(float64(tau*scale*perTau) + 0.5)
	}
}

func (b *base) addLength(sum *kernels.Rows, w *weighting) {
	sum.Add(b.length, int32(min(w.mass*b.lengthStep, kernels.MaxWeight)))
}

// soften turns the sum into a posterior, and lists the units that hold nearly all of it.
func (s *Scorer) soften(posterior []int32, likely []source, sum *kernels.Rows, prior []int32) ([]source, int32) {
	sum.Sum(posterior, prior)
	_, top := kernels.ArgMax(posterior)
	total := kernels.Exp2(posterior, posterior, top)
	kernels.AtLeast(s.mask, posterior, max(1, min(total>>Floor, kernels.Exp2Top)))
	for i, mask := range s.mask[:len(posterior)/kernels.Lanes] {
		for ; mask != 0; mask &= mask - 1 {
			unit := i*kernels.Lanes + bits.TrailingZeros32(mask)
			likely = append(likely, source{int32(unit), posterior[unit]})
		}
	}
	return likely, total
}

// Experimental.
var (
	Floor, Margin, Open = int(X("pfloor", 9)), int32(X("margin", 8)), int(X("open", 3))
	Opened, Likely      int
)

func (s *Scorer) chooseTiles(f *flight) {
	tiles := s.shape.Tiles
	f.likely, f.total = s.soften(f.posterior, f.likely[:0], &f.sum, s.tileBase.prior)
	Likely += len(f.likely)
	s.sum.Reset(tiles, 1)
	for _, tile := range f.likely {
		s.sum.Add(s.tileLoss[int(tile.index)*tiles:], -tile.mass)
	}
	gains := s.gains[:tiles]
	s.sum.Sum(gains, s.tileTaboo)
	f.opened = f.opened[:0]
	for least := int32(math.MinInt32); len(f.opened) < Open; {
		tile, gain := kernels.ArgMax(gains)
		if gain < least || s.tileTaboo[tile] != 0 {
			break
		}
		if len(f.opened) == 0 {
			least = gain - f.total*Margin
		}
		Opened++
		gains[tile], f.opened = math.MinInt32, f.opened[:len(f.opened)+1]
		s.open(&f.opened[len(f.opened)-1], f, tile)
	}
}

// open lists a tile's blocks.
func (s *Scorer) open(o *opening, f *flight, tile int) {
	o.tile, o.view = tile, s.views[tile]()
	o.posterior = o.posterior[:len(o.prior)]
	o.sum.Reset(len(o.prior), 1)
	o.addLength(&o.sum, &f.cell)
	finder := s.shape.Finder(tile)
	for i := range f.terms {
		term := &f.terms[i]
		if start, ok := finder.Find(term.data); ok {
			o.sum.Add(term.data[start:], f.cell.field[term.field])
		}
	}
	o.sum.Prefetch()
}

// weighCells shares the tile's mass among its likely cells.
func (s *Scorer) weighCells(o *opening, f *flight) {
	var total int32
	o.likely, total = s.soften(o.posterior, o.likely[:0], &o.sum, o.prior)
	scale := int64(f.posterior[o.tile]) << 16 / int64(total)
	for i := range o.likely {
		cell := &o.likely[i]
		cell.index, cell.mass = cell.index+int32(s.shape.Tiles), int32(int64(cell.mass)*scale>>16)
	}
}

func (s *Scorer) chooseCell(f *flight) (best *opening, bestCell int) {
	bestGain := int32(math.MinInt32)
	for i := range f.opened {
		o := &f.opened[i]
		cells := len(o.prior)
		s.weighCells(o, f)
		s.sum.Reset(cells, 1)
		for _, tile := range f.likely {
			if int(tile.index) != o.tile {
				s.sum.Add(o.loss[int(tile.index)*cells:], -tile.mass)
			}
		}
		for _, cell := range o.likely {
			s.sum.Add(o.loss[int(cell.index)*cells:], -cell.mass)
		}
		s.sum.Sum(s.gains, o.taboo)
		if cell, gain := kernels.ArgMax(s.gains[:cells]); gain > bestGain {
			best, bestCell, bestGain = o, cell, gain
		}
	}
	return best, bestCell
}
