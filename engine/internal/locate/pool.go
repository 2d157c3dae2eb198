package locate

import (
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/query"
	"geokde/engine/post"
)

// Pool gathers each author's posts, in whatever order they come.
type Pool struct {
	keys    intern.Table // an author's id, or a post's where it has no author, after a byte that tells which
	authors []query.Author
	points  [][]geo.Point // per author, where geotags are read
}

// Posts is a batch of documents made ready for a pool. It borrows the documents.
type Posts struct {
	docs    []post.Document
	queries []query.Query
	terms   []query.Term
	authors []uint32
}

// Pooled returns the documents, and the number that Add gave the author of each.
func (p *Posts) Pooled() ([]post.Document, []uint32) { return p.docs, p.authors }

// Gather fills p with the documents' queries.
func (w *Worker) Gather(p *Posts, docs []post.Document) error {
	p.docs, p.queries, p.terms = docs, p.queries[:0], p.terms[:0]
	return w.EachStride(docs, func(_ int, queries []query.Query) error {
		for _, q := range queries {
			p.terms = append(p.terms, q.Terms...)
			q.Terms = p.terms[len(p.terms)-len(q.Terms):]
			p.queries = append(p.queries, q)
		}
		return nil
	})
}

// Add gives each post to its author. A post without one is its own.
func (p *Pool) Add(posts *Posts) {
	var key []byte
	posts.authors = posts.authors[:0]
	for i := range posts.queries {
		doc := &posts.docs[i]
		if key = append(append(key[:0], 'a'), doc.User...); len(doc.User) == 0 {
			key = append(append(key[:0], 'p'), doc.ID...)
		}
		number, added := p.keys.Add(key, intern.Hash(key))
		if posts.authors = append(posts.authors, number); added {
			p.authors = append(p.authors, query.Author{})
		}
		if p.authors[number].Add(&posts.queries[i]); doc.Geotagged {
			p.points = append(p.points, make([][]geo.Point, max(0, int(number)+1-len(p.points)))...)
			p.points[number] = append(p.points[number], doc.Geotag)
		}
	}
}

// Len is the number of authors.
func (p *Pool) Len() int { return len(p.authors) }

// ID is an author's, or that of a post without one.
func (p *Pool) ID(author int) []byte { return p.keys.Key(uint32(author))[1:] }

// LocateAuthors fills a document and an estimate for each author from first on, in order of first
// appearance. A document has the author's id and, of the author's geotags, the one nearest the rest.
func (w *Worker) LocateAuthors(p *Pool, first int, docs []post.Document, estimates []geo.Estimate) error {
	defer w.TakeGeotags(docs, estimates)
	w.Spreads.reset()
	return w.File.Use(func() error {
		w.queries, w.terms = slices.Grow(w.queries[:0], len(docs))[:len(docs)], w.terms[:0]
		for i := range docs {
			number := first + i
			docs[i] = post.Document{ID: p.ID(number), User: p.ID(number)}
			if number < len(p.points) && len(p.points[number]) > 0 {
				docs[i].Geotag, docs[i].Geotagged = p.points[number][geo.Medoid(p.points[number])], true
			}
			w.queries[i], w.terms = p.authors[number].Query(w.File, w.terms)
		}
		return w.Estimate(w.queries, estimates)
	})
}
