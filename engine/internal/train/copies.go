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
	spotOf, dropped := geo.Grid{Rows: 1800}.Cell, make([]bool, len(c.docs))
	var spots []uint32
	for docs := range c.runs(c.sortedBy(byText), byText) {
		first := &c.docs[docs[max(0, slices.IndexFunc(docs, func(i uint32) bool { return !c.docs[i].retweet }))]]
		spots = spots[:0]
		for _, i := range docs {
			doc := &c.docs[i]
			doc.echo = doc.retweet || doc.text != 0 && doc.author != first.author
			if len(docs) > 1 && len(spots) < commonFrom && !slices.Contains(spots, spotOf(doc.point())) {
				spots = append(spots, spotOf(doc.point()))
			}
		}
		for _, i := range docs {
			if doc := &c.docs[i]; doc.text != 0 && doc.author != first.author && doc.role != Seed && (len(spots) < commonFrom || doc.retweet) {
				dropped[i] = spotOf(doc.point()) == spotOf(first.point())
			}
		}
	}
	c.drop(dropped)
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
