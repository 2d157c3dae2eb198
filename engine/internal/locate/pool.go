package locate

import (
	"math"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Pool gathers each author's known words, in whatever order the posts come.
type Pool struct {
	keys    intern.Table // an author's id, or a post's where it has no author, after a byte that tells which
	authors []author
	points  [][]geo.Point // per author, where geotags are read
}

type author struct {
	tallies []tally
	posts   uint32
	unknown uint32
}

// tally is a field, a word's ID and a count, from the high bits to the low.
type tally uint64

func (t tally) key() uint32   { return uint32(t >> 32) }
func (t tally) count() uint32 { return uint32(t) }

// Posts is a batch of documents made ready for a pool. It borrows the documents.
type Posts struct {
	docs    []corpus.Document
	tallies []tally
	posts   []author
}

// Gather fills p with the documents' known words.
func (w *Worker) Gather(p *Posts, docs []corpus.Document) error {
	p.docs, p.tallies, p.posts = docs, p.tallies[:0], p.posts[:0]
	return w.inStrides(docs, func(_ int, queries []query.Query) error {
		for _, q := range queries {
			start := len(p.tallies)
			for _, term := range q.Terms {
				p.tallies = append(p.tallies, tally(uint32(term.Field)*format.MostWordIDs+term.ID)<<32|tally(term.Count))
			}
			p.posts = append(p.posts, author{tallies: p.tallies[start:], unknown: uint32(q.Unknown)})
		}
		return nil
	})
}

// Add gives each post to its author. A post without one is its own.
func (p *Pool) Add(posts *Posts) {
	var key []byte
	for i, post := range posts.posts {
		doc := &posts.docs[i]
		if key = append(append(key[:0], 'a'), doc.User...); len(doc.User) == 0 {
			key = append(append(key[:0], 'p'), doc.ID...)
		}
		number, added := p.keys.Add(key, intern.Hash(key))
		if added {
			p.authors = append(p.authors, author{})
		}
		a := &p.authors[number]
		if len(a.tallies)+len(post.tallies) > cap(a.tallies) {
			// Leaving a quarter free keeps merging from becoming the main cost.
			a.tallies = merged(a.tallies)
			a.tallies = slices.Grow(a.tallies, len(post.tallies)+len(a.tallies)/4)
		}
		a.tallies, a.posts, a.unknown = append(a.tallies, post.tallies...), a.posts+1, a.unknown+post.unknown
		if doc.Geotagged {
			p.points = append(p.points, make([][]geo.Point, max(0, int(number)+1-len(p.points)))...)
			p.points[number] = append(p.points[number], doc.Geotag)
		}
	}
}

// merged sorts tallies and adds up those of one word, in place.
func merged(tallies []tally) []tally {
	slices.Sort(tallies)
	out := tallies[:0]
	for _, t := range tallies {
		if last := len(out) - 1; last >= 0 && out[last].key() == t.key() {
			out[last] += tally(min(t.count(), math.MaxInt32-out[last].count()))
		} else {
			out = append(out, t)
		}
	}
	return out
}

// Len is the number of authors.
func (p *Pool) Len() int { return len(p.authors) }

// LocateAuthors fills a document and an estimate for each author from first on, in order of first
// appearance. A document has the author's id and, of the author's geotags, the one nearest the rest.
func (w *Worker) LocateAuthors(p *Pool, first int, docs []corpus.Document, estimates []geo.Estimate) error {
	return w.Model.Use(func() error {
		w.queries, w.terms = w.queries[:0], w.terms[:0]
		for i := range docs {
			number := first + i
			id := p.keys.Key(uint32(number))[1:]
			docs[i] = corpus.Document{ID: id, User: id}
			if number < len(p.points) && len(p.points[number]) > 0 {
				docs[i].Geotag, docs[i].Geotagged = p.points[number][geo.Medoid(p.points[number])], true
			}
			w.queries = append(w.queries, w.pooledQuery(&p.authors[number]))
		}
		return w.Estimate(w.queries, estimates)
	})
}

func (w *Worker) pooledQuery(a *author) query.Query {
	q, start := query.Query{Posts: int(a.posts), Unknown: int(a.unknown)}, len(w.terms)
	a.tallies = merged(a.tallies)
	for _, t := range a.tallies {
		id, field := t.key()%format.MostWordIDs, token.Field(t.key()/format.MostWordIDs)
		w.terms = append(w.terms, query.Term{Word: format.Word{ID: id, Row: w.Model.RowOf(id)}, Count: int32(t.count()), Field: field})
	}
	q.Terms = w.terms[start:]
	q.Words = w.knownWords(q.Terms)
	return q
}
