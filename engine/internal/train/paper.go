package train

import (
	"encoding/json"
	"math"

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
	// Adding zero makes one point of 0 and -0.
	byPoint := func(d *document) uint64 {
		return uint64(math.Float32bits(d.lat+0))<<32 | uint64(math.Float32bits(d.lon+0))
	}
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
		if g.centroids[cell] = c.centroidOf(grid, docs); len(docs) > most {
			g.fullest, most = cell, len(docs)
		}
	}
	return g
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
	p.Stopwords = s.stopwords
	draft.Cells, draft.Settings = cells, s.settings(paper.Name, g.Grid, shape)
	draft.Settings.FullestCell, draft.Settings.Provenance.Words = g.fullest, len(words)
	draft.Settings.Parameters, err = json.Marshal(p)
	return draft, words, err
}

func noClass(uint32) uint8 { return 0 }

// Paper makes a model by the paper's method, without rows. It uses the corpus up.
func (c *Corpus) Paper(grid geo.Grid, p paper.Parameters) (*format.Model, error) {
	g := c.newPaperGrid(grid)
	if c.Shareable {
		c.muteIdentifying()
		for i := range c.docs { // a site would be someone's exact position
			mid := grid.Midpoint(grid.Cell(c.docs[i].point()))
			c.docs[i].lat, c.docs[i].lon = float32(mid.Lat), float32(mid.Lon)
		}
	}
	return c.newPaperSites().model(g, p)
}

func (s *paperSites) model(g paperGrid, p paper.Parameters) (*format.Model, error) {
	draft, words, err := s.draft(g, p)
	if err != nil {
		return nil, err
	}
	return s.finish(draft, &s.index, words, noClass)
}
