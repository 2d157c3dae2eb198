package train

import (
	"cmp"
	"math/bits"
	"slices"

	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
)

// base is a model that is being adapted. Its counts join the corpus as documents, which no fold holds out.
type base struct {
	*format.Model
	parameters *adaptive.Parameters
	onlyListed map[uint32]bool         // the words that no post of its had
	names      map[string]toponym.Note // by key
	anchors    map[uint64]uint32       // the slot of each cell, by the author of a document that marks where it goes
}

// Adapt makes the corpus add to a model, and returns the options that it was trained with. Train within the model's Use.
func (c *Corpus) Adapt(model *format.Model) (o AdaptiveOptions, err error) {
	parameters, err := adaptive.ParametersOf(model)
	if err != nil {
		return o, err
	}
	c.base = &base{Model: model, parameters: parameters, onlyListed: map[uint32]bool{}, names: map[string]toponym.Note{}, anchors: map[uint64]uint32{}}
	c.hasProfile = c.hasProfile || model.Settings.Recipe.Profile
	if o.NearKm, o.LossPower = parameters.NearKm, parameters.Exponent; model.Cells.Region != nil && model.Settings.Recipe.Gazetteer == "" {
		o.Gazetteer = new(false)
	}
	return o, nil
}

// inherit adds, for each cell and each bit of a count, a document of the words whose count there has that bit.
func (c *Corpus) inherit() error {
	const bitsOfCount = 32
	b, o := c.base, &format.Observations{}
	words := make([][]use, b.Settings.Shape.Slots()*bitsOfCount)
	err := b.EachWord(func(key []byte, word format.Word) error {
		if err := b.ReadObservations(o, word.Row); err != nil {
			return err
		}
		if token.ClassOf(key).Field() == token.Name {
			b.names[string(key)] = toponym.Note(o.Note)
			return nil
		}
		number := c.number(key, intern.Hash(key))
		if o.Class&token.Listed != 0 {
			b.onlyListed[number] = true
		}
		for i := 0; i < len(o.Sites) && !c.stopped[number]; i++ {
			for count := o.Counts[i]; count != 0; count &= count - 1 {
				at := int(o.Sites[i])*bitsOfCount + bits.TrailingZeros32(count)
				words[at] = append(words[at], use(number))
			}
		}
		return nil
	})
	for at, uses := range words {
		slot, bit := at/bitsOfCount, at%bitsOfCount
		if b.Cells.Number[slot] == format.NoCell || bit > 0 && len(uses) == 0 {
			continue
		}
		doc := document{
			start: uint64(len(c.uses)), length: uint32(len(uses)), lat: b.Cells.Lat[slot], lon: b.Cells.Lon[slot],
			author: mix(uint64(at), 5), weight: 1 << bit, role: inherited,
		}
		if c.uses, c.docs = append(c.uses, uses...), append(c.docs, doc); bit == 0 {
			b.anchors[doc.author] = uint32(slot)
		}
	}
	return err
}

// addInherited adds the base's masses. Its prior is another population's, and so counts for
// no more than the new geotags do, or a part of the seeds; the total stays that of both.
func (p *placed) addInherited(masses []cellMass) {
	const perSeed, leastDocuments = 0.05, 300
	cells, theirs, ours, seeds, posts := &p.base.Cells, 0.0, 0.0, 0.0, 1e-9
	for _, documents := range cells.Documents {
		theirs += float64(documents)
	}
	for i := range masses {
		ours += masses[i].documents
	}
	for i := range p.docs {
		if role := p.docs[i].role; role == Seed {
			seeds, posts = seeds+1, posts+1
		} else if role.shapesPrior() {
			posts++
		}
	}
	counted := min(theirs, leastDocuments+float64(ours*(1-float64((1-perSeed)*seeds/posts))))
	scale := (theirs + ours) / (counted + ours)
	for i := range masses {
		masses[i].documents *= scale
	}
	for i := range p.docs {
		if doc := &p.docs[i]; doc.role == inherited {
			if slot, ok := p.base.anchors[doc.author]; ok {
				m := &masses[doc.site]
				m.documents += float64(float64(cells.Documents[slot]) * scale * counted / cmp.Or(theirs, 1))
				m.words, m.profiles = m.words+float64(cells.Words[slot]), m.profiles+float64(cells.Profiles[slot])
			}
		}
	}
}

// lendParameters starts the fit from the base's, where it has the same kernels. What the new posts cannot teach then stays.
func (b *base) lendParameters(p *adaptive.Parameters) {
	theirs := b.parameters
	if len(theirs.Tile.Word) != len(p.Tile.Word) || len(theirs.Cell.Word) != len(p.Cell.Word) || b.Cells.Region == nil {
		return
	}
	for to, from := range map[*density.Weights]density.Weights{&p.Tile: theirs.Tile, &p.Cell: theirs.Cell} {
		from.BandwidthsKm = to.BandwidthsKm
		*to = from.Clone()
	}
	p.Calibration = slices.Clone(theirs.Calibration)
}

func (b *base) addProvenance(p *format.Provenance) {
	theirs := &b.Settings.Provenance
	p.Documents, p.Authors = p.Documents+theirs.Documents, p.Authors+theirs.Authors
	if p.Note == "" || theirs.Note == "" {
		p.Note += theirs.Note
	} else {
		p.Note += "\n" + theirs.Note // its credit still holds
	}
}
