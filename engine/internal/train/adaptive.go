package train

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/query"
	"geokde/engine/internal/tiling"
	"geokde/engine/internal/token"
	"geokde/format"
)

// AdaptiveOptions are the few things that the adaptive method lets users decide.
type AdaptiveOptions struct {
	Grid            geo.Grid // the zero value picks one
	Threshold       int
	NearKm          float64
	LossPower       float64
	BackgroundShare float64
	Workers         int
}

// placed is a corpus whose documents have slots for sites.
type placed struct {
	*Corpus
	AdaptiveOptions
	shape   format.Shape
	numbers []uint32 // per slot, its cell
	order   []uint32 // the documents by slot
	visits  []visit  // cell by cell
	classes []uint8  // per word
	listed  []bool   // per word, whether the gazetteer has it
}

// Adaptive makes a model by the adaptive method, without rows, and tells how held-out authors fared. It uses the corpus up.
func (c *Corpus) Adaptive(ctx context.Context, o AdaptiveOptions) (*format.Model, *metrics.Report, error) {
	c.addStems()
	if c.Shareable {
		c.muteIdentifying()
	}
	authors := c.settleAuthors()
	c.nameBots()
	c.borrow(o.BackgroundShare)
	prolific := c.prolific()
	if o.Grid.Rows == 0 {
		o.Grid = c.chooseGrid(authors, prolific)
	}
	c.dropStrays(c.strays(prolific, o.Grid))
	p := &placed{Corpus: c, AdaptiveOptions: o}
	parameters, err := p.place()
	if err != nil {
		return nil, nil, err
	}
	folds, err := p.folds(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := adaptive.Fit(ctx, parameters, folds, o.Workers); err != nil {
		return nil, nil, err
	}
	outcomes, err := adaptive.Calibrate(ctx, parameters, folds)
	if err != nil {
		return nil, nil, err
	}

	draft, x := p.draft(func(*document) bool { return true })
	words := x.commonest(p.seenEnough)
	if len(words) == 0 {
		return nil, nil, c.errNoWords()
	}
	draft.Settings.Provenance.Authors = authors
	if draft.Settings.Parameters, err = json.Marshal(parameters); err != nil {
		return nil, nil, err
	}
	model, err := c.finish(draft, &x, words, p.classOf)
	return model, p.report(outcomes, &draft.Cells, draft.Settings.FullestCell), err
}

// report measures the held-out posts as they were read, or is nil if there are none.
func (p *placed) report(outcomes []adaptive.Outcome, cells *format.Cells, fullest uint32) *metrics.Report {
	var results []metrics.Result
	baseline := query.Centroid(cells, slices.Index(cells.Number, fullest))
	for _, o := range outcomes {
		if o.Natural {
			results = append(results, metrics.Measure(&o.Estimate, o.Truth, baseline))
		}
	}
	if len(results) == 0 {
		return nil
	}
	return new(metrics.Summarize(results, p.NearKm))
}

func (p *placed) classOf(word uint32) uint8 { return p.classes[word] }

func (p *placed) seenEnough(word uint32, sightings int) bool {
	return p.listed[word] || sightings >= p.Threshold && (!p.Shareable || sightings >= leastAuthors)
}

// place lays out the cells, gives each document its slot, and returns the parameters to start from.
func (p *placed) place() (*adaptive.Parameters, error) {
	for i := range p.docs {
		p.docs[i].site = p.Grid.Cell(p.docs[i].point())
	}
	p.classify()
	p.visits = p.countOncePerAuthor(p.classes)

	var cells []tiling.Cell
	p.eachCell(func(*document) bool { return true }, func(cell uint32, m cellMasses) {
		weight := float64(m.documents) + float64(backgroundShare*float64(m.others))
		cells = append(cells, tiling.Cell{Number: cell, Position: m.centroid.Vector(), Weight: weight})
	})
	if len(cells) > adaptive.MostCells {
		return nil, fmt.Errorf("cells of %g degrees are too small: the documents fall in %d of them, and the limit is %d; raise --grid or leave it out",
			p.Grid.Degrees(), len(cells), adaptive.MostCells)
	}
	shape, slots, parameters := adaptive.Layout(p.Grid, cells)
	parameters.NearKm, parameters.Exponent = p.NearKm, p.LossPower
	p.numbers = make([]uint32, shape.Slots())
	for cell, slot := range slots {
		p.numbers[slot] = cell
	}
	for i := range p.docs {
		p.docs[i].site = slots[p.docs[i].site]
	}
	p.shape, p.order = shape, p.sortedBy(bySite)
	return parameters, nil
}

// backgroundShare is what a document that is not a target counts for, in deciding where tiles are small.
const backgroundShare = 0.05

func (p *placed) classify() {
	p.classes, p.listed = make([]uint8, p.words.Len()), make([]bool, p.words.Len())
	posted := make([]bool, p.words.Len())
	for i := range p.docs {
		for _, u := range p.usesOf(&p.docs[i]) {
			if u&muted == 0 && p.docs[i].role == gazetteer {
				p.listed[u] = true
			} else if u&muted == 0 {
				posted[u] = true
			}
		}
	}
	for word := range p.classes {
		if p.classes[word] = uint8(token.ClassOf(p.words.Key(uint32(word)))); p.listed[word] && !posted[word] {
			p.classes[word] |= adaptive.GazetteerClass
		}
	}
}

type cellMasses struct {
	centroid                           geo.Point
	documents, others, words, profiles float32
}

// eachCell sums the visits that are kept, cell by cell.
func (p *placed) eachCell(keep func(*document) bool, visit func(site uint32, m cellMasses)) {
	var docs []uint32
	for rest := p.visits; len(rest) > 0; {
		var documents, others, words, profiles uint64
		site := p.docs[rest[0].doc].site
		for docs = docs[:0]; len(rest) > 0 && p.docs[rest[0].doc].site == site; rest = rest[1:] {
			v, doc := rest[0], &p.docs[rest[0].doc]
			if !keep(doc) {
				continue
			}
			docs, words = append(docs, v.doc), words+uint64(v.words)*uint64(doc.weight)
			if doc.role.shapesPrior() {
				documents++
			} else {
				others += uint64(doc.weight)
			}
			if v.profile {
				profiles += uint64(doc.weight)
			}
		}
		if len(docs) > 0 {
			visit(site, cellMasses{p.centreOf(p.Grid, docs), float32(documents), float32(others), float32(words), float32(profiles)})
		}
	}
}

// draft lays out a model of the documents that are kept, and indexes their words.
func (p *placed) draft(keep func(*document) bool) (*format.Draft, index) {
	draft := &format.Draft{Settings: p.settings(adaptive.Name, p.Grid, p.shape), Cells: format.NewCells(p.shape)}
	cells := &draft.Cells
	p.eachCell(keep, func(slot uint32, m cellMasses) {
		cells.Set(int(slot), p.numbers[slot], m.centroid.Lat, m.centroid.Lon, m.documents, m.words)
		cells.Profiles[slot] = m.profiles
		cells.Candidates.Add(p.numbers[slot])
	})
	draft.Settings.FullestCell = cells.Number[slices.Index(cells.Documents, slices.Max(cells.Documents))]
	docs := slices.DeleteFunc(slices.Clone(p.order), func(i uint32) bool { return !keep(&p.docs[i]) })
	x := p.invert(docs)
	cells.Affinity = p.affinity(&x)
	return draft, x
}
