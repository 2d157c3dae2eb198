package adaptive

import (
	"slices"

	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/kernels"
)

// mostTerms and mostWeight keep the 32-bit sums clear of excluded.
const (
	mostTerms  = 1 << 20
	mostWeight = 1 << 20
)

// Scorer takes the posterior over tiles, opens the likeliest country's tile of least
// expected loss, and answers with the likeliest region's cell of least expected loss.
type Scorer struct {
	*Search
	reader    *rows.Reader
	pipeline  [stages]document
	recent    [1 << recentBits]termWeights
	towns     townFinder
	tally     tally
	features  Features
	gains     []int32
	groupMass []int32
	zeros     []byte // a block

	spare         opening // for the places beyond the first
	left, untried []int32
	spreader      spreader
}

// stages is how many documents are under way, each at another stage, so that one's memory arrives while the others are summed.
const stages = 4

// document is a query on its way through the stages.
type document struct {
	termWeights
	query *query.Query
	terms []kernels.Sparse // with their weights among cells
	tiles posterior
	opening
	cell      int
	relations []relation // to that cell
}

// posterior is the masses of one level's units.
type posterior struct {
	sum    kernels.Rows
	masses []int32
	total  int32
	likely []kernels.Pick // the units that hold nearly all of the total
	inside int32          // the mass of those in the answer's group
}

// opening is a tile whose cells are scored.
type opening struct {
	*tileView
	cells posterior
}

// NewScorer returns a scorer that reads rows from source.
func (s *Search) NewScorer(source *rows.Source) method.Scorer { return s.newScorer(source) }

func (s *Search) newScorer(source *rows.Source) *Scorer {
	units := max(s.Shape.Tiles, s.Shape.TileCells)
	r := &Scorer{Search: s, reader: source.NewReader(), gains: make([]int32, units), groupMass: make([]int32, units), zeros: make([]byte, s.Shape.TileCells)}
	r.spare.cells = newPosterior(s.Shape.TileCells)
	for i := range r.pipeline {
		r.pipeline[i].tiles, r.pipeline[i].cells = newPosterior(s.Shape.Tiles), newPosterior(s.Shape.TileCells)
	}
	return r
}

func newPosterior(units int) posterior {
	return posterior{masses: make([]int32, units), likely: make([]kernels.Pick, units)}
}

// Score answers a batch of queries.
func (s *Scorer) Score(queries []query.Query, answers []method.Answer) error {
	return s.each(queries, answers, func(d *document, a *method.Answer) {
		if a.Top = a.Top[:0]; len(s.Calibration) > 0 {
			s.rate(d, a)
		}
		if s.top > 0 {
			s.listRivals(d, a)
		}
		if s.zoning != nil {
			s.spread(d, a)
		}
	})
}

// each picks the answers' places, and calls finish for each while the scorer's tally and features are its own.
func (s *Scorer) each(queries []query.Query, answers []method.Answer, finish func(*document, *method.Answer)) error {
	s.reader.Begin(queries)
	defer s.reader.End()
	n := uint(len(queries))
	for i := range n + stages - 1 {
		if i < n {
			if err := s.fetch(&s.pipeline[i%stages], &queries[i]); err != nil {
				return err
			}
		}
		if i-1 < n {
			d := &s.pipeline[(i-1)%stages]
			d.tiles.softmax(s.allowed.prior, tileParts)
			s.open(&d.opening, d, s.allowed.viewOf(s.choose(&d.tiles, &s.allowed.tiles)))
		}
		if i-2 < n {
			s.chooseCell(&s.pipeline[(i-2)%stages])
		}
		if i-3 < n {
			d, a := &s.pipeline[(i-3)%stages], &answers[i-3]
			a.Slot = d.tile*s.Shape.TileCells + d.cell
			named, err := s.findTown(d, a)
			if err != nil {
				return err
			}
			s.tally.take(d, s.Shape.Tiles)
			s.features.take(&s.tally, d, named)
			finish(d, a)
		}
	}
	return nil
}

// fetch lists a document's summaries.
func (s *Scorer) fetch(d *document, q *query.Query) (err error) {
	switch {
	case !q.Informed:
		q = &query.Query{Posts: q.Posts}
	case len(q.Terms) > mostTerms:
		q = &query.Query{Terms: q.Terms[:mostTerms], Home: q.Home, Heard: q.Heard, Posts: q.Posts}
	}
	d.query, d.termWeights, d.terms = q, *s.weigh(density.CountFields(q)), d.terms[:0]
	sum := &d.tiles.sum
	sum.Reset(s.Shape.Tiles, 1)
	for i := range q.Terms {
		term := &q.Terms[i]
		row := s.reader.Ready(term.Row)
		if row == nil {
			if row, err = s.reader.Row(term.Row); err != nil {
				return err
			}
		}
		d.terms = append(d.terms, kernels.Sparse{Row: row, Weight: int16(d.byCell.of(term))})
		sum.Add(row, d.byTile.of(term))
	}
	if q.Home != nil {
		row, err := s.homeRow(q.Home)
		if err != nil {
			return err
		}
		d.terms = append(d.terms, kernels.Sparse{Row: row, Weight: int16(d.byCell.field[token.Home])})
		sum.Add(row, d.byTile.field[token.Home])
	}
	d.terms = append(d.terms, q.Heard...)
	addHeard(sum, q)
	sum.Prefetch(s.Shape.HeadBytes())
	s.allowed.tiles.addLength(sum, &d.byTile)
	return nil
}

// homeRow is made at first use. Workers that race make equal ones.
func (s *Scorer) homeRow(home *toponym.Home) ([]byte, error) {
	if row := home.Row.Load(); row != nil {
		return *row, nil
	}
	row, err := s.reader.Make(home.Observations())
	if row = slices.Clone(row); err == nil {
		home.Row.Store(&row)
	}
	return row, err
}

// open lists a tile's blocks.
func (s *Scorer) open(o *opening, d *document, v *tileView) {
	o.tileView, o.cells.masses = v, o.cells.masses[:len(v.prior)]
	sum := &o.cells.sum
	sum.Reset(len(v.prior), 1)
	v.addLength(sum, &d.byCell)
	sum.AddBlocks(s.Shape.Finder(v.tile), d.terms, s.zeros)
}

func (s *Scorer) chooseCell(d *document) {
	d.cells.softmax(d.prior, cellParts)
	if d.cell = s.choose(&d.cells, &d.contest); s.all.geometry != s.allowed.geometry {
		s.lookEverywhere(d)
	}
	d.relations = s.all.relationsOf(d.tileView, d.cell)
	kernels.PrefetchAll(d.relations)
}

// lookEverywhere takes the posteriors again without the limit to an area, so that the confidence shows the evidence for outside.
func (s *Scorer) lookEverywhere(d *document) {
	sum := &d.tiles.sum
	sum.Reset(s.Shape.Tiles, 1)
	for i := range d.query.Terms {
		sum.Add(d.terms[i].Row, d.byTile.of(&d.query.Terms[i]))
	}
	if d.query.Home != nil {
		sum.Add(d.terms[len(d.query.Terms)].Row, d.byTile.field[token.Home])
	}
	addHeard(sum, d.query)
	s.all.tiles.addLength(sum, &d.byTile)
	d.tiles.softmax(s.all.prior, tileParts)
	d.tiles.weighGroup(&s.all.tiles, d.tile)
	s.open(&d.opening, d, s.all.viewOf(d.tile))
	d.cells.softmax(d.prior, cellParts)
	d.cells.weighGroup(&d.contest, d.cell)
}

// A unit is likely if its mass is at least min(top/parts, total/(16·parts)). The second bound
// is the lower where the posterior is peaked. Leaving out the rest is what makes choosing cheap.
const tileParts, cellParts, partsOfTotal = 8, 3, 16

// softmax turns a level's sum into its posterior.
func (p *posterior) softmax(prior []int32, parts int32) {
	masses := p.masses
	p.sum.Sum(masses, prior)
	_, top := kernels.ArgMax(masses)
	p.total = kernels.Exp2(masses, masses, top)
	p.likely = kernels.PickAtLeast(p.likely, masses, min(p.total/(parts*partsOfTotal), kernels.Exp2Top/parts))
}

func (p *posterior) weighGroup(c *contest, unit int) {
	p.inside = 0
	for _, pick := range p.likely {
		if c.group[pick.Index] == c.group[unit] {
			p.inside += pick.Weight
		}
	}
}

// choose is the unit of least expected loss, in the likeliest group if there are groups. It reuses the posterior's list of rows.
func (s *Scorer) choose(p *posterior, c *contest) int {
	if len(p.likely) == 1 {
		p.inside = p.likely[0].Weight
		return int(p.likely[0].Index)
	}
	var members []int32
	if c.group != nil {
		if members = c.members[s.likeliestGroup(p, c)]; len(members) == 1 && p.isDecided() {
			return int(members[0])
		}
	}
	gains := s.gains[:len(p.masses)]
	p.sum.Reset(len(gains), 1)
	p.sum.AddPicks(c.gain, p.likely)
	p.sum.Sum(gains, c.barred)
	best, _ := kernels.ArgMax(gains)
	if members == nil || c.group[best] == c.group[members[0]] {
		return best
	}
	// Where no group is more likely than not, the posterior cannot tell close ones apart, and the loss may.
	if mass := s.groupMass[c.group[best]]; !p.isDecided() && closeParts*mass >= (closeParts-1)*p.inside {
		p.inside = mass
		return best
	}
	best = int(members[0])
	for _, u := range members {
		if gains[u] > gains[best] {
			best = int(u)
		}
	}
	return best
}

// A group is close to the likeliest if it lacks at most one of so many parts of its mass.
const closeParts = 4

func (p *posterior) isDecided() bool { return 2*p.inside >= p.total }

func (s *Scorer) likeliestGroup(p *posterior, c *contest) int32 {
	masses, best := s.groupMass[:len(c.members)], int64(0)
	clear(masses)
	for _, pick := range p.likely {
		group := c.group[pick.Index]
		masses[group] += pick.Weight
		best = max(best, int64(masses[group])<<32|int64(group))
	}
	p.inside = int32(best >> 32)
	return int32(best)
}
