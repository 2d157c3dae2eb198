package adaptive

import (
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/kernels"
)

// mostTerms and mostWeight keep the 32-bit sums clear of excluded.
const (
	mostTerms  = 1 << 20
	mostWeight = 1 << 20
)

// Scorer takes the posterior over tiles, opens the tile of least expected loss,
// and answers with its cell of least expected loss.
type Scorer struct {
	*Region
	reader  *rows.Reader
	top     int
	flights [inFlight]flight
	outlook outlook
	gains   []int32
	zeros   []byte        // a block
	recent  [256]weighing // by makeup, which few documents are the first to have

	spare         opening // for the places beyond the first
	left, untried []int32
}

// inFlight is how many documents are under way, each at another stage, so that
// one's memory arrives while the others are summed.
const inFlight = 4

// flight is a document on its way through the stages.
type flight struct {
	weighing
	terms []kernels.Sparse // with their weights among cells
	tiles posterior
	opening
	cell    int
	bearing []byte // the bearings of that cell
}

// posterior is the weights of one level's units.
type posterior struct {
	sum    kernels.Rows
	masses []int32
	total  int32
	likely []kernels.Pick // the units that hold nearly all of the total
}

// opening is a tile whose cells are scored.
type opening struct {
	tile int
	*view
	cells posterior
}

// NewScorer returns a scorer that reads rows from source, and lists up to top places.
func (r *Region) NewScorer(source *rows.Source, top int) *Scorer {
	units := max(r.shape.Tiles, r.shape.TileCells)
	s := &Scorer{Region: r, reader: source.NewReader(), top: top, gains: make([]int32, units), zeros: make([]byte, r.shape.TileCells)}
	s.spare.cells = newPosterior(r.shape.TileCells)
	for i := range s.flights {
		s.flights[i].tiles, s.flights[i].cells = newPosterior(r.shape.Tiles), newPosterior(r.shape.TileCells)
	}
	return s
}

func newPosterior(units int) posterior {
	return posterior{masses: make([]int32, units), likely: make([]kernels.Pick, units)}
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

func (s *Scorer) each(queries []query.Query, answer func(int, *flight, *outlook)) error {
	s.reader.Begin(queries)
	defer s.reader.End()
	n := uint(len(queries))
	for i := range n + inFlight - 1 {
		if i < n {
			if err := s.fetch(&s.flights[i%inFlight], &queries[i]); err != nil {
				return err
			}
		}
		if i-1 < n {
			f := &s.flights[(i-1)%inFlight]
			f.tiles.soften(s.tileBase.prior, tilePart)
			s.open(&f.opening, f, s.leastLoss(&f.tiles, &s.tileBase))
		}
		if i-2 < n {
			f := &s.flights[(i-2)%inFlight]
			f.cells.soften(f.prior, cellPart)
			f.cell = s.leastLoss(&f.cells, &f.base)
			f.bearing = s.bearingsOf(f.view, f.cell)
			kernels.PrefetchAll(f.bearing)
		}
		if i-3 < n {
			f := &s.flights[(i-3)%inFlight]
			s.outlook.take(f, s.shape)
			answer(int(i-3), f, &s.outlook)
		}
	}
	return nil
}

// fetch lists a document's summaries.
func (s *Scorer) fetch(f *flight, q *query.Query) error {
	terms := q.Terms[:min(len(q.Terms), mostTerms)]
	if q.Words == 0 {
		terms = nil // the language alone places nothing
	}
	f.weighing, f.terms = *s.weigh(makeupOf(terms, q.Posts)), f.terms[:0]
	sum := &f.tiles.sum
	sum.Reset(s.shape.Tiles, 1)
	for i := range terms {
		term := &terms[i]
		row := s.reader.Ready(term.Row)
		if row == nil {
			var err error
			if row, err = s.reader.Row(term.Row); err != nil {
				return err
			}
		}
		f.terms = append(f.terms, kernels.Sparse{Row: row, Weight: int16(f.byCell.field[term.Field])})
		sum.Add(row, f.byTile.field[term.Field])
	}
	sum.Prefetch(s.shape.HeadBytes())
	s.tileBase.addLength(sum, &f.byTile)
	return nil
}

// open lists a tile's blocks.
func (s *Scorer) open(o *opening, f *flight, tile int) {
	o.tile, o.view = tile, s.viewOf(tile)
	o.cells.masses = o.cells.masses[:len(o.prior)]
	sum := &o.cells.sum
	sum.Reset(len(o.prior), 1)
	o.addLength(sum, &f.byCell)
	sum.AddBlocks(s.shape.Finder(tile), f.terms, s.zeros)
}

// A unit is likely if it has such a part of the top one's mass, or of what each of flatUnits equal ones would have.
const tilePart, cellPart, flatUnits = 8, 3, 16

// soften turns a level's sum into its posterior.
func (p *posterior) soften(prior []int32, part int32) {
	masses := p.masses
	p.sum.Sum(masses, prior)
	_, top := kernels.ArgMax(masses)
	p.total = kernels.Exp2(masses, masses, top)
	p.likely = kernels.PickAtLeast(p.likely, masses, min(p.total/(part*flatUnits), kernels.Exp2Top/part))
}

// leastLoss is the unit to answer with. It reuses the posterior's list of rows.
func (s *Scorer) leastLoss(p *posterior, b *base) int {
	if len(p.likely) == 1 {
		return int(p.likely[0].Index)
	}
	gains := s.gains[:len(p.masses)]
	p.sum.Reset(len(gains), 1)
	p.sum.AddPicks(b.gain, p.likely)
	p.sum.Sum(gains, b.taboo)
	best, _ := kernels.ArgMax(gains)
	return best
}
