package train

import (
	"math/bits"
	"slices"

	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
	"geokde/kernels"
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

// addInherited adds the base's masses. Its prior is another population's. Between countries it counts for no more than
// the new geotags do, or a small part of the seeds; within one, it counts in full. The total stays that of both.
func (p *placed) addInherited(masses []cellMass) {
	const perSeed, leastDocuments = 0.05, 300
	cells, inherits, seeds, posts := &p.base.Cells, make([]float64, len(masses)), 0.0, 1e-9
	for i := range p.docs {
		doc := &p.docs[i]
		if slot, ok := p.base.anchors[doc.author]; ok && doc.role == inherited {
			m := &masses[doc.site]
			inherits[doc.site] += float64(cells.Documents[slot])
			m.words, m.profiles = m.words+float64(cells.Words[slot]), m.profiles+float64(cells.Profiles[slot])
		} else if doc.role.shapesPrior() {
			seeds, posts = seeds+float64(kernels.One(doc.role == Seed)), posts+1
		}
	}
	type sums struct{ ours, theirs float64 }
	all, countries := sums{1e-9, 1e-9}, map[string]sums{}
	for i := range masses {
		if masses[i].live {
			country := p.cells[i].region.Country()
			all = sums{all.ours + masses[i].documents, all.theirs + inherits[i]}
			countries[country] = sums{countries[country].ours + masses[i].documents, countries[country].theirs + inherits[i]}
		}
	}
	counted := min(all.theirs, leastDocuments+float64(all.ours*(1-float64((1-perSeed)*seeds/posts))))
	for i := range masses {
		if m := &masses[i]; m.live {
			c := countries[p.cells[i].region.Country()]
			share := (c.ours + c.theirs*counted/all.theirs) / (all.ours + counted)
			m.documents = (m.documents + inherits[i]) / (c.ours + c.theirs + 1e-9) * share * (all.ours + all.theirs)
		}
	}
}

// muteLoneSeeds mutes a seed's word that no other author of the new posts uses in that region. Located again, the
// seed would find its own word there, and its text would seem to bear its profile out. Handles stay: they place others.
func (p *placed) muteLoneSeeds() {
	byRegion := func(d *document) uint64 { return uint64(p.cells[d.site].region) }
	users := make([]uint8, p.words.Len())
	for docs := range p.runs(p.sortedBy(byRegion), byRegion) {
		each := func(visit func(doc *document, u *use)) {
			for _, i := range docs {
				doc := &p.docs[i]
				for k, uses := 0, p.usesOf(doc); doc.role.isPost() && k < len(uses); k++ {
					visit(doc, &uses[k])
				}
			}
		}
		each(func(_ *document, u *use) { users[u.word()] = min(users[u.word()]+uint8(kernels.One(*u&muted == 0)), 2) })
		each(func(doc *document, u *use) {
			if doc.role != Target && users[u.word()] < 2 && token.Unlisted(p.classes[u.word()]) != token.Mention {
				*u |= muted
			}
		})
		each(func(_ *document, u *use) { users[u.word()] = 0 })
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
