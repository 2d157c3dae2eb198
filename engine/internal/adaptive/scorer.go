package adaptive

import (
	"math"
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
	reader   *rows.Reader
	pipeline [stages]document
	recent   [1 << recentBits]termWeights
	towns    townFinder
	tally    tally
	features Features
	gains    []int32
	blank    query.Query
	zeros    []byte // a block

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
	local []kernels.Sparse // the rows that have blocks, with their weights among cells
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
	r := &Scorer{Search: s, reader: source.NewReader(), gains: make([]int32, units), zeros: make([]byte, s.Shape.TileCells)}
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
	if s.zoning == nil && !slices.ContainsFunc(queries, func(q query.Query) bool { return q.Informed }) {
		return s.scoreBlanks(queries, answers)
	}
	return s.score(queries, answers)
}

// scoreBlanks answers one query that knows nothing, for all.
func (s *Scorer) scoreBlanks(queries []query.Query, answers []method.Answer) error {
	err := s.score(queries[:min(len(queries), 1)], answers)
	for i := 1; i < len(queries); i++ {
		answers[i] = method.Answer{Slot: answers[0].Slot, Top: answers[i].Top[:0], Spread: answers[i].Spread}
	}
	return err
}

func (s *Scorer) score(queries []query.Query, answers []method.Answer) error {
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
			if home := queries[min(i+1, n-1)].Home; home != nil {
				home.Prefetch()
			}
			if err := s.fetch(&s.pipeline[i%stages], &queries[i]); err != nil {
				return err
			}
		}
		if i-1 < n {
			d := &s.pipeline[(i-1)%stages]
			d.tiles.softmax(s.priorFor(&s.allowed, d.query), tileParts)
			s.open(&d.opening, d, s.allowed.viewOf(s.chooseTile(d)))
		}
		if i-2 < n {
			if err := s.chooseCell(&s.pipeline[(i-2)%stages]); err != nil {
				return err
			}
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
		s.blank.Posts, q = q.Posts, &s.blank
	case len(q.Terms) > mostTerms:
		q = &query.Query{Terms: q.Terms[:mostTerms], Home: q.Home, Heard: q.Heard, Posts: q.Posts}
	}
	d.query, d.termWeights = q, *s.weigh(density.CountFields(q))
	return s.list(d, &s.allowed.tiles)
}

// list puts a document's summaries in its sum, and notes the rows that have blocks. Those of most common words have none.
func (s *Scorer) list(d *document, tiles *contest) (err error) {
	q, sum, headBytes := d.query, &d.tiles.sum, s.Shape.HeadBytes()
	sum.Reset(s.Shape.Tiles, 1)
	local, n := slices.Grow(d.local[:0], len(q.Terms)+1)[:len(q.Terms)+1], uint64(0)
	byTile, byCell, texts := d.byTile.field[token.Text], d.byCell.field[token.Text], int(d.Terms[token.Text])
	for i := range q.Terms {
		term := &q.Terms[i]
		row := s.reader.Ready(term.Row)
		if row == nil {
			if row, err = s.reader.Row(term.Row); err != nil {
				return err
			}
		}
		if i >= texts {
			byTile, byCell = d.byTile.of(term), d.byCell.of(term)
		}
		sum.Add(row, byTile)
		local[n] = kernels.Sparse{Row: row, Weight: int16(byCell)}
		n += kernels.One(len(row) > headBytes)
	}
	if q.Home != nil {
		row, err := s.homeRow(q.Home)
		if err != nil {
			return err
		}
		local[n], n = kernels.Sparse{Row: row, Weight: int16(d.byCell.field[token.Home])}, n+1
		sum.Add(row, d.byTile.field[token.Home])
	}
	d.local = append(local[:n], q.Heard...)
	addHeard(sum, q)
	sum.Prefetch(headBytes)
	tiles.addLength(sum, &d.byTile)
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
	sum.AddBlocks(s.Shape.Finder(v.tile), d.local, s.zeros)
}

func (s *Scorer) chooseCell(d *document) error {
	d.cells.softmax(d.prior, cellParts)
	if d.cell = s.homeCellOr(d, s.choose(&d.cells, &d.contest)); s.all.geometry != s.allowed.geometry {
		if err := s.lookEverywhere(d); err != nil {
			return err
		}
	}
	d.relations = s.all.relationsOf(d.tileView, d.cell)
	kernels.PrefetchAll(d.relations)
	return nil
}

// lookEverywhere takes the posteriors again without the limit to an area, so that the confidence shows the evidence for outside.
func (s *Scorer) lookEverywhere(d *document) error {
	if err := s.list(d, &s.all.tiles); err != nil {
		return err
	}
	d.tiles.softmax(s.priorFor(&s.all, d.query), tileParts)
	d.tiles.weighGroup(&s.all.tiles, d.tile)
	s.open(&d.opening, d, s.all.viewOf(d.tile))
	d.cells.softmax(d.prior, cellParts)
	d.cells.weighGroup(&d.contest, d.cell)
	return nil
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
	groups, inside := c.group, int32(0)
	for _, pick := range p.likely {
		inside += pick.Weight & -int32(kernels.One(groups[pick.Index] == groups[unit]))
	}
	p.inside = inside
}

// choose is the unit of least expected loss, in the likeliest group if there are groups. It reuses the posterior's list of rows.
func (s *Scorer) choose(p *posterior, c *contest) int {
	if len(p.likely) == 1 {
		p.inside = p.likely[0].Weight
		return int(p.likely[0].Index)
	}
	var members []int32
	if c.group != nil {
		if members = c.members[p.likeliestGroup(c)]; len(members) == 1 && s.isDecided(p) {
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
	if likeliest := p.inside; !s.isDecided(p) {
		if p.weighGroup(c, best); closeParts*p.inside >= (closeParts-1)*likeliest {
			return best
		}
		p.inside = likeliest
	}
	top := int64(math.MinInt64)
	for _, u := range members {
		top = max(top, int64(gains[u])<<32|int64(^uint32(u)))
	}
	best = int(^uint32(top))
	return best
}

// A group is close to the likeliest if it lacks at most one of so many parts of its mass.
const closeParts = 4

// isDecided is also true under a loss that seeks the likeliest spot, which would only favour the more compact group.
func (s *Scorer) isDecided(p *posterior) bool { return 2*p.inside >= p.total || s.Exponent < 0.5 }

// likeliestGroup relies on a group's units lying together.
func (p *posterior) likeliestGroup(c *contest) int32 {
	groups, last, sum, best := c.group, int32(0), int32(0), int64(0)
	for _, pick := range p.likely {
		group := groups[pick.Index]
		sum, last = sum&-int32(kernels.One(group == last))+pick.Weight, group
		best = max(best, int64(sum)<<32|int64(group))
	}
	p.inside = int32(best >> 32)
	return int32(best)
}
