package locate

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/mentions"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/post"
)

// Pool gathers each author's posts, in whatever order they come.
type Pool struct {
	keys    intern.Table // an author's id, or a post's where it has no author, after a byte that tells which
	authors []query.Author
	points  [][]geo.Point // per author, where geotags are read
	seen    intern.Hashes // the hashes of posts, and of their geotags

	record mentions.Record
	graph  *mentions.Graph // nil unless linked
	relay  method.Relay
}

// Posts is a batch of documents made ready for a pool. It borrows the documents.
type Posts struct {
	docs    []post.Document
	queries []query.Query
	terms   []query.Term
	authors []uint32
	hashes  []uint64
	links   mentions.Batch
	linked  bool
}

// Pooled returns the documents, and the number that Add gave the author of each.
func (p *Posts) Pooled() ([]post.Document, []uint32) { return p.docs, p.authors }

// Gather fills p with the documents' queries, and their mentions if the pool is to be linked.
func (w *Worker) Gather(p *Posts, docs []post.Document, linked bool) error {
	p.docs, p.queries, p.terms, p.hashes, p.linked = docs, p.queries[:0], p.terms[:0], p.hashes[:0], linked
	for i := range docs {
		p.hashes = append(p.hashes, hashPost(&docs[i]))
	}
	if w.Builder.OwnHandles = linked && !w.File.Settings.Provenance.Shareable; linked {
		p.links.Fill(docs)
	}
	return w.EachStride(docs, func(_ int, queries []query.Query) error {
		for _, q := range queries {
			p.terms = append(p.terms, q.Terms...)
			q.Terms = p.terms[len(p.terms)-len(q.Terms):]
			p.queries = append(p.queries, q)
		}
		return nil
	})
}

// hashPost takes in the text, since ids repeat across chats and servers.
func hashPost(doc *post.Document) uint64 {
	hash := mix(xxhash.Sum64(doc.User), xxhash.Sum64(doc.Text))
	if !doc.Numbered || len(doc.User) == 0 {
		hash = mix(hash, xxhash.Sum64(doc.ID))
	}
	return hash
}

func mix(a, b uint64) uint64 { return bits.RotateLeft64(a*0x9e3779b97f4a7c15, 31) ^ b }

func (p *Pool) isNew(hash uint64) bool {
	_, added := p.seen.Add(hash)
	return added
}

// Add gives each post to its author, once. A post without one is its own.
func (p *Pool) Add(posts *Posts) {
	var key []byte
	posts.authors = posts.authors[:0]
	p.seen.Expect(posts.hashes)
	p.record.Expect(&posts.links)
	for i := range posts.queries {
		doc := &posts.docs[i]
		if key = append(append(key[:0], 'a'), doc.User...); len(doc.User) == 0 {
			key = append(append(key[:0], 'p'), doc.ID...)
		}
		number, added := p.keys.Add(key, intern.Hash(key))
		if posts.authors = append(posts.authors, number); added {
			p.authors = append(p.authors, query.Author{})
		}
		if p.isNew(posts.hashes[i]) {
			p.authors[number].Add(&posts.queries[i])
		} else {
			p.authors[number].AddCopy(&posts.queries[i])
		}
		if posts.linked {
			p.record.Add(number, &posts.links, i)
		}
		if doc.Geotagged && p.isNew(mix(mix(posts.hashes[i], math.Float64bits(doc.Geotag.Lat)), math.Float64bits(doc.Geotag.Lon))) {
			p.points = append(p.points, make([][]geo.Point, max(0, int(number)+1-len(p.points)))...)
			p.points[number] = append(p.points[number], doc.Geotag)
		}
	}
}

// Len is the number of authors.
func (p *Pool) Len() int { return len(p.authors) }

// ID is an author's, or that of a post without one.
func (p *Pool) ID(author int) []byte { return p.keys.Key(uint32(author))[1:] }

// user is ID, but nil for a post without an author.
func (p *Pool) user(author int) []byte {
	if key := p.keys.Key(uint32(author)); key[0] == 'a' {
		return key[1:]
	}
	return nil
}

// LocateAuthors fills a document and an estimate for each author from first on, in order of first
// appearance. A document has the author's id and, of the author's geotags, the one nearest the rest.
func (w *Worker) LocateAuthors(p *Pool, first int, docs []post.Document, estimates []geo.Estimate) error {
	defer w.TakeGeotags(docs, estimates)
	w.Spreads.reset()
	return w.File.Use(func() error {
		w.queries, w.terms, w.heard = w.queries[:0], w.terms[:0], w.heard[:0]
		listener := p.graph.NewListener(p.relay)
		for i := range docs {
			number, start := first+i, len(w.heard)
			docs[i] = post.Document{ID: p.ID(number), User: p.user(number)}
			if docs[i].Geotag, docs[i].Geotagged = p.geotag(number); p.graph != nil {
				w.heard, _ = listener.Hear(w.heard, number)
			}
			w.queries = append(w.queries, w.authorQuery(p, number, start))
		}
		return w.Estimate(w.queries, estimates)
	})
}
