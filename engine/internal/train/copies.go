package train

import (
	"slices"

	"geokde/engine/geo"
)

func byText(d *document) uint64 { return d.text }

// settleCopies marks the echoes, and drops a post that repeats another author's with the same geotag: a second export, or a
// retweet that carries the original's. Held out, it would be placed by its twin. A text from several spots is only a common phrase.
func (c *Corpus) settleCopies() {
	const commonFrom = 3
	dropped := c.retweetsWithTheOriginalsGeotag()
	var spots []uint64
	for docs := range c.runs(c.sortedBy(byText), byText) {
		first := &c.docs[docs[max(0, slices.IndexFunc(docs, func(i uint32) bool { return !c.docs[i].retweet }))]]
		// A second export may have rounded the geotag. But neighbours do write the same few words.
		spotOf, roundingKm := func(d *document) uint64 { return uint64(geo.Grid{Rows: 1800}.Cell(d.point())) }, 8.0
		if spots = spots[:0]; first.short {
			spotOf, roundingKm = byPoint, 0.8
		}
		for _, i := range docs {
			doc := &c.docs[i]
			doc.echo = doc.echo || doc.retweet || doc.text != 0 && doc.author != first.author
			if len(docs) > 1 && len(spots) < commonFrom && !slices.Contains(spots, spotOf(doc)) {
				spots = append(spots, spotOf(doc))
			}
		}
		for _, i := range docs {
			if doc := &c.docs[i]; doc.text != 0 && doc.author != first.author && doc.role != Seed && (len(spots) < commonFrom || doc.retweet) {
				dropped[i] = dropped[i] || new(doc.point().Vector()).Chord2(new(first.point().Vector())) <= roundingKm*roundingKm
			}
		}
	}
	c.drop(dropped)
}

// retweetsWithTheOriginalsGeotag goes by the first words alone, since a retweet may be cut anywhere.
func (c *Corpus) retweetsWithTheOriginalsGeotag() []bool {
	keyOf := func(d *document) uint64 { return mix(byPoint(d), uint64(d.opening)) }
	hasOriginal, found := map[uint64]bool{}, make([]bool, len(c.docs))
	for i := range c.docs {
		if doc := &c.docs[i]; doc.retweet && doc.text != 0 && doc.role != Seed {
			hasOriginal[keyOf(doc)] = false
		}
	}
	for i := range c.docs {
		if _, retweeted := hasOriginal[keyOf(&c.docs[i])]; retweeted && !c.docs[i].retweet {
			hasOriginal[keyOf(&c.docs[i])] = true
		}
	}
	for i := range c.docs {
		found[i] = c.docs[i].retweet && c.docs[i].role != Seed && hasOriginal[keyOf(&c.docs[i])]
	}
	return found
}

func (c *Corpus) drop(dropped []bool) {
	kept := c.docs[:0]
	for i, doc := range c.docs {
		if !dropped[i] {
			kept = append(kept, doc)
		}
	}
	c.docs = kept
}

// nameBots gives one author to all the anonymous copies of a line that has very
// many. Otherwise they count once in every cell, and a bot that roams owns its words.
func (c *Corpus) nameBots() {
	const mostCopies = 1000 // people in different places do write the same greeting
	for docs := range c.runs(c.sortedBy(byAuthor), byAuthor) {
		if wordless := c.docs[docs[0]].author == 0; len(docs) > mostCopies && !wordless {
			for _, i := range docs {
				c.docs[i].anonymous = false
			}
		}
	}
}
