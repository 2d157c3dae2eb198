package train

import (
	"cmp"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/token"
)

// settleAuthors returns the number of authors, and whether they are too few for their errors to tell a confidence.
// Where they are few and roam, as in one person's archive, every post becomes its own, so that it counts in every cell.
func (c *Corpus) settleAuthors() (n int, tooFew bool) {
	const few, leastToCalibrate = 20, 12
	authors := make([]uint64, len(c.docs))
	for i := range c.docs {
		authors[i] = c.docs[i].author
	}
	slices.Sort(authors)
	n = len(slices.Compact(authors))
	if n >= few || c.Shareable || c.authorsStayPut() {
		return n, n < leastToCalibrate
	}
	for i := range c.docs {
		if doc := &c.docs[i]; !doc.anonymous {
			doc.anonymous, doc.author = true, doc.text
		}
	}
	return n, n < leastToCalibrate
}

// authorsStayPut reports whether the authors' own centres account for most of the posts' spread.
func (c *Corpus) authorsStayPut() bool {
	spread := func(docs []uint32) (squares float64) {
		var centre geo.Vector
		for _, i := range docs {
			centre = centre.Plus(c.docs[i].point().Vector(), 1/float64(len(docs)))
		}
		for _, i := range docs {
			position := c.docs[i].point().Vector()
			squares += position.Chord2(&centre)
		}
		return squares
	}
	posts := c.sortedBy(byAuthor)
	own := 0.0
	for docs := range c.runs(posts, byAuthor) {
		own += spread(docs)
	}
	return 2*own < spread(posts)
}

// borrow picks background authors, by hash, until they have about the given share of the posts that shape the prior.
func (c *Corpus) borrow(share float64) {
	var posts [roles]float64
	for i := range c.docs {
		posts[c.docs[i].role]++
	}
	const scale = 1 << 20
	chance := share / (1 - share) * posts[Target] / max(1, posts[Background])
	for i := range c.docs {
		if doc := &c.docs[i]; doc.role == Background && float64(mix(doc.author, 3)%scale) < chance*scale {
			doc.role = borrowed
		}
	}
}

// mix hashes two numbers into one.
func mix(a, b uint64) uint64 {
	x := (a ^ (b+1)*0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
	return x ^ x>>31
}

// identity tells authors apart. Equal texts without an author are one author's if they share a cell.
func identity(d *document) uint64 {
	if d.anonymous {
		return mix(d.author, uint64(d.site))
	}
	return d.author
}

// visit is all that one author wrote in one cell.
type visit struct {
	doc     uint32 // the first
	words   uint32
	profile bool
}

// countOncePerAuthor mutes an author's uses of a word beyond one per cell, and
// beyond a few cells, so that no author owns a word. It returns the visits.
func (c *Corpus) countOncePerAuthor(classes []uint8) []visit {
	const mostCells = 3
	type lastUse struct {
		visit uint32 // plus one
		cells uint8  // of that visit's author
		text  bool
	}
	last := make([]lastUse, c.words.Len())
	for word, class := range classes {
		last[word].text = token.Unlisted(class).Field() == token.Text
	}
	visits := make([]visit, 0, len(c.docs))
	for docs := range c.runs(c.sortedBy(identity), identity) {
		// Hashing the cells' order keeps the few that count from lying all in the south.
		author, firstVisit := c.docs[docs[0]].author, uint32(len(visits))+1
		slices.SortStableFunc(docs, func(a, b uint32) int {
			return cmp.Compare(mix(author, uint64(c.docs[a].site)), mix(author, uint64(c.docs[b].site)))
		})
		for here := range c.runs(docs, bySite) {
			v, number := visit{doc: here[0]}, uint32(len(visits))+1
			for _, i := range here {
				uses := c.usesOf(&c.docs[i])
				for k, u := range uses {
					if u&muted != 0 {
						continue
					}
					l := &last[u]
					if l.visit < firstVisit {
						l.cells = 0
					}
					v.profile = v.profile || !l.text
					if l.visit == number || l.cells == mostCells {
						uses[k] |= muted
						continue
					}
					if l.visit, l.cells = number, l.cells+1; l.text {
						v.words++
					}
				}
			}
			visits = append(visits, v)
		}
	}
	c.capWords(visits)
	return visits
}

// capWords keeps an author who writes without end from drowning a cell's other words.
func (c *Corpus) capWords(visits []visit) {
	const sampleSize, percentile, times = 10000, 95, 4
	sample := []uint32{0}
	for i := 0; i < len(visits); i += 1 + len(visits)/sampleSize {
		if c.docs[visits[i].doc].role.isPost() {
			sample = append(sample, visits[i].words)
		}
	}
	slices.Sort(sample)
	most := times * max(1, sample[len(sample)*percentile/100])
	for i, v := range visits {
		if c.docs[v.doc].role.isPost() {
			visits[i].words = min(v.words, most)
		}
	}
}
