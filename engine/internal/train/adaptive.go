package train

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/adaptive/fit"
	"geokde/engine/internal/method"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/option"
	"geokde/engine/internal/tiling"
	"geokde/engine/internal/token"
	"geokde/engine/post"
	"geokde/format"
)

// AdaptiveOptions are the few things that the adaptive method lets users decide.
type AdaptiveOptions struct {
	Grid            geo.Grid // the zero value picks one
	Threshold       int
	NearKm          float64
	LossPower       float64
	BackgroundShare float64
	Gazetteer       *bool // nil uses it where it helps
	Workers         int
}

// Adapted is an adaptive model without rows, and what training found.
type Adapted struct {
	Model        *format.Model
	HeldOut      *metrics.Report // nil where authors are too few
	HeldOutPosts []post.Document // that it speaks of, tagged with their truth
	BoxCentres   int
}

// placed is a corpus whose documents have cells, and then slots, for sites.
type placed struct {
	*Corpus
	AdaptiveOptions
	authors    int
	fewAuthors bool // too few to tell a confidence
	towns      townCells

	cells      []cell // at first in order of region, and then by slot
	regionKeys []string
	regions    []uint32 // per slot, a position in regionKeys
	shape      format.Shape
	order      []uint32 // the documents by slot
	visits     []visit
	classes    []uint8 // per word
	listed     []bool  // per word, whether a list or the adapted model has it
	names      []name
}

// Adaptive makes a model by the adaptive method. It uses the corpus up.
func (c *Corpus) Adaptive(ctx context.Context, o AdaptiveOptions) (a Adapted, err error) {
	p := &placed{Corpus: c, AdaptiveOptions: o}
	if a.BoxCentres, err = p.settle(); err != nil {
		return a, err
	}
	parameters, err := p.place()
	if err != nil {
		return a, err
	}
	folds, err := p.folds(ctx)
	if err != nil {
		return a, err
	}
	if err := fit.Weights(ctx, &parameters.Parameters, folds, o.Workers); err != nil {
		return a, err
	}
	var outcomes []fit.Outcome
	if len(folds) > 0 {
		if outcomes, err = fit.Calibrate(ctx, parameters, folds, o.Workers); err != nil {
			return a, err
		}
	}
	stored, err := json.Marshal(parameters)
	if err != nil {
		return a, err
	}
	if a.Model, err = p.model(func(*document) bool { return true }, nil, stored); err != nil {
		return a, err
	}
	for _, o := range outcomes {
		if o.Natural != nil {
			a.HeldOutPosts = append(a.HeldOutPosts, *o.Natural)
		}
	}
	a.HeldOut = p.report(outcomes, &a.Model.Cells)
	return a, nil
}

// settle decides which documents count, as whose, and on what grid. It returns how many lie at the centres of boxes.
func (p *placed) settle() (boxCentres int, err error) {
	p.settleCopies()
	p.authors, p.fewAuthors = p.settleAuthors()
	p.nameBots()
	p.borrow(p.BackgroundShare)
	if p.base != nil {
		if err := p.inherit(); err != nil {
			return 0, err
		}
	}
	p.Recipe.Profile = p.Recipe.Profile && (p.hasProfile || p.Gazetteer != nil && *p.Gazetteer)
	if err := p.chooseGazetteer(); err != nil {
		return 0, err
	}
	p.Recipe.LanguageAlone = p.Recipe.Profile
	boxCentres = p.findTowns()
	p.addStandIns()
	prolific := p.prolific()
	if p.Grid.Rows == 0 {
		p.Grid = p.chooseGrid(prolific)
	}
	p.drop(p.strays(prolific, p.Grid))
	return boxCentres, nil
}

// report measures the held-out posts as they were read, or is nil if there are none.
func (p *placed) report(outcomes []fit.Outcome, cells *format.Cells) *metrics.Report {
	var results []metrics.Result
	baseline := method.Centroid(cells, slices.Index(cells.Documents, slices.Max(cells.Documents)))
	for _, o := range outcomes {
		if o.Natural != nil {
			results = append(results, metrics.Measure(&o.Estimate, o.Truth, baseline))
		}
	}
	if len(results) == 0 {
		return nil
	}
	return new(metrics.Summarize(results, p.NearKm))
}

// place lays out the cells, gives each document its slot, and returns the parameters to start from.
func (p *placed) place() (*adaptive.Parameters, error) {
	if p.makeCells(); len(p.cells) > adaptive.MostCells {
		return nil, option.Errorf("cells of %g degrees are too small: the documents fall in %d of them, and the limit is %d; raise {Grid} or leave it out",
			p.Grid.Degrees(), len(p.cells), adaptive.MostCells)
	}
	if p.Shareable {
		if p.anonymize(p.poolThinCells); !slices.ContainsFunc(p.docs, func(d document) bool { return d.role.isPost() }) && p.base == nil {
			return nil, p.errNoWords()
		}
	}
	p.classify()
	if p.visits = p.countOncePerAuthor(p.classes); p.base != nil {
		p.muteLoneSeeds()
	}

	parameters := &adaptive.Parameters{NearKm: p.NearKm, Exponent: p.LossPower}
	parameters.PriorCount, parameters.BlockShare = priorCount, blockShare
	if p.towns != noTowns {
		parameters.PriorCount = priorCountWithTowns
	}
	var slots map[uint32]uint32
	p.shape, slots, parameters.Tile, parameters.Cell = density.Layout(p.Grid, p.weighCells(parameters.PriorCount), p.towns != noTowns)
	p.moveToSlots(slots)
	if p.base != nil {
		p.base.lendParameters(parameters)
	}
	p.placeNames()
	return parameters, nil
}

const (
	// Where towns give every cell a prior by its people, little more is needed.
	priorCount, priorCountWithTowns = 0.2, 0.01
	// A word that is used all over says nothing of the cells in one.
	blockShare = 0.04
	// backgroundShare is what a document that is not a target counts for, in deciding where tiles are small.
	backgroundShare = 0.05
)

// weighCells lists the cells that have anything, for the layout.
func (p *placed) weighCells(priorCount float64) (cells []tiling.Cell) {
	country, region := uint32(0), uint32(0)
	for i, m := range p.masses(func(*document) bool { return true }) {
		c := &p.cells[i]
		if i > 0 && c.region != p.cells[i-1].region {
			if region++; c.region.Country() != p.cells[i-1].region.Country() {
				country++
			}
		}
		if m.live {
			weight := m.documents + float64(backgroundShare*m.others) + priorCount
			cells = append(cells, tiling.Cell{Number: uint32(i), Position: c.point.Vector(), Weight: weight, Country: country, Region: region})
		}
	}
	return cells
}

// moveToSlots renumbers the cells. One without a slot has lost its posts to another, which then stands for it.
func (p *placed) moveToSlots(slots map[uint32]uint32) {
	cells := make([]cell, p.shape.Slots())
	p.regions = make([]uint32, len(cells))
	for number, c := range p.cells {
		slot, ok := slots[uint32(number)]
		if !ok {
			continue
		}
		if last := len(p.regionKeys) - 1; last < 0 || p.regionKeys[last] != c.region.Key() {
			p.regionKeys = append(p.regionKeys, c.region.Key())
		}
		cells[slot], p.regions[slot] = c, uint32(len(p.regionKeys)-1)
	}
	for i := range p.docs {
		doc := &p.docs[i]
		own, ok := slots[doc.ownSite]
		if doc.site = slots[doc.site]; !ok {
			own = doc.site
		}
		doc.ownSite = own
	}
	p.cells, p.order = cells, p.sortedBy(bySite)
}

func (p *placed) classify() {
	p.classes, p.listed = make([]uint8, p.words.Len()), make([]bool, p.words.Len())
	posted := make([]bool, p.words.Len())
	for i := range p.docs {
		role := p.docs[i].role
		for _, u := range p.usesOf(&p.docs[i]) {
			if u&muted == 0 {
				p.listed[u], posted[u] = p.listed[u] || !role.isPost(), posted[u] || role.isPost() || role == inherited && !p.base.onlyListed[u.word()]
			}
		}
	}
	for word := range p.classes {
		if p.classes[word] = uint8(token.ClassOf(p.words.Key(uint32(word)))); p.listed[word] && !posted[word] {
			p.classes[word] |= token.Listed
		}
	}
}

func (p *placed) seenEnough(word uint32, sightings int) bool {
	return p.listed[word] || sightings >= p.Threshold && (!p.Shareable || sightings >= leastAuthors)
}

// model makes one of the documents that are kept. Unless wanted is nil, it leaves out the words of texts that are not in it.
func (p *placed) model(keep func(*document) bool, wanted map[string]bool, parameters []byte) (*format.Model, error) {
	draft := &format.Draft{Settings: p.settings(adaptive.Name, p.Grid, p.shape), Cells: p.cellColumns(keep)}
	draft.Settings.Parameters, draft.Settings.Provenance.Authors = parameters, p.authors
	if draft.Settings.Provenance.Towns = p.towns != noTowns; p.base != nil {
		p.base.addProvenance(&draft.Settings.Provenance)
	}
	x := p.invert(slices.DeleteFunc(slices.Clone(p.order), func(i uint32) bool { return !keep(&p.docs[i]) }))
	draft.Cells.Affinity = p.affinity(&x)
	words := x.commonest(func(word uint32, sightings int) bool {
		return (wanted == nil || wanted[string(p.words.Key(word))] || token.Unlisted(p.classes[word]) >= token.Stem) && p.seenEnough(word, sightings)
	})
	if wanted == nil && !slices.ContainsFunc(words, func(word uint32) bool { return p.classes[word]&token.Listed == 0 }) {
		return nil, p.errNoWords() // the gazetteer's names alone would make a model of nothing
	}
	v := newVocabulary(draft)
	for _, word := range words {
		v.add(p.words.Key(word), x.observations(&v.scratch, word, p.classes[word]))
	}
	p.addNames(v, keep, wanted)
	model, err := v.finish()
	if err != nil {
		return nil, fmt.Errorf("making the model: %w", err)
	}
	return model, nil
}
