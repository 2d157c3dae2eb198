package train

import (
	"encoding/json"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/paper"
	"geokde/format"
)

// paperSites is a corpus indexed by its distinct points, which serves any grid and any parameters.
type paperSites struct {
	*Corpus
	index
	points    []geo.Point
	documents []float32 // per point
}

func (c *Corpus) newPaperSites() *paperSites {
	s, order := &paperSites{Corpus: c}, c.sortedBy(byPoint)
	for docs := range c.runs(order, byPoint) {
		for _, i := range docs {
			c.docs[i].site = uint32(len(s.points))
		}
		s.points, s.documents = append(s.points, c.docs[docs[0]].point()), append(s.documents, float32(len(docs)))
	}
	s.index = c.invert(order)
	return s
}

// paperGrid is what a corpus gives on one grid, whatever the parameters.
type paperGrid struct {
	geo.Grid
	centroids map[uint32]geo.Point
	fullest   uint32
}

func (c *Corpus) newPaperGrid(grid geo.Grid) paperGrid {
	g, most := paperGrid{Grid: grid, centroids: map[uint32]geo.Point{}}, 0
	byCell := func(d *document) uint64 { return uint64(grid.Cell(d.point())) }
	for docs := range c.runs(c.sortedBy(byCell), byCell) {
		cell := uint32(byCell(&c.docs[docs[0]]))
		if g.centroids[cell] = c.centroidOf(docs); len(docs) > most {
			g.fullest, most = cell, len(docs)
		}
	}
	return g
}

// centroidOf is the mean of some documents of one cell.
func (c *Corpus) centroidOf(docs []uint32) geo.Point {
	points := make([]geo.Point, len(docs))
	for k, i := range docs {
		if points[k] = c.docs[i].point(); points[k].Lon == 180 {
			points[k].Lon = -180 // as its cell has it
		}
	}
	return meanOf(points, slices.Repeat([]float64{1}, len(points)))
}

// draft lays out a model of the words seen often enough, and lists them.
func (s *paperSites) draft(g paperGrid, p paper.Parameters) (*format.Draft, []uint32, error) {
	words := s.commonest(func(_ uint32, sightings int) bool { return sightings >= p.Threshold })
	if len(words) == 0 {
		return nil, nil, s.errNoWords()
	}
	counts, weights := make([]uint64, len(s.points)), make([]float32, len(s.points))
	for _, word := range words {
		for _, site := range s.of(word) {
			counts[site]++
		}
	}
	draft := &format.Draft{}
	for site, point := range s.points {
		weights[site] = float32(counts[site])
		draft.Sites.Lat, draft.Sites.Lon = append(draft.Sites.Lat, float32(point.Lat)), append(draft.Sites.Lon, float32(point.Lon))
	}
	masses := paper.Spread(g.Grid, p.Sigma, s.points, s.documents, weights)
	shape, cells, err := paper.Layout(g.Grid, p, len(words), paper.Masses{Documents: masses[0], Words: masses[1], Centroids: g.centroids})
	if err != nil {
		return nil, nil, err
	}
	p.Stopwords = len(s.Recipe.Stopwords)
	draft.Cells, draft.Settings = cells, s.settings(paper.Name, g.Grid, shape)
	draft.Settings.FullestCell, draft.Settings.Provenance.Words = g.fullest, len(words)
	draft.Settings.Parameters, err = json.Marshal(p)
	return draft, words, err
}

// Paper makes a model by the paper's method, without rows. It uses the corpus up.
func (c *Corpus) Paper(grid geo.Grid, p paper.Parameters) (*format.Model, error) {
	if c.Shareable {
		c.settleCopies()
		for i := range c.docs {
			c.docs[i].site = grid.Cell(c.docs[i].point())
		}
		c.anonymize(func(_, thin [][]uint32) [][]uint32 { return thin })
		for i := range c.docs { // a site would be someone's exact position, and a centroid made of them
			mid := grid.Midpoint(c.docs[i].site)
			c.docs[i].lat, c.docs[i].lon = float32(mid.Lat), float32(mid.Lon)
		}
	}
	return c.newPaperSites().model(c.newPaperGrid(grid), p)
}

func (s *paperSites) model(g paperGrid, p paper.Parameters) (*format.Model, error) {
	draft, words, err := s.draft(g, p)
	if err != nil {
		return nil, err
	}
	return s.finish(draft, words)
}

// finish gives the draft its words, and makes the model.
func (s *paperSites) finish(draft *format.Draft, words []uint32) (*format.Model, error) {
	v := newVocabulary(draft)
	for _, word := range words {
		v.add(s.words.Key(word), s.observations(&v.scratch, word, 0))
	}
	return v.finish()
}
