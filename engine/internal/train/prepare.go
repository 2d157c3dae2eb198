package train

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/engine/post"
)

// Chunk is a batch of documents made ready for Add. It borrows the documents.
type Chunk struct {
	batch  token.Batch
	hashes []uint32
	docs   []document
	tagged []post.Document
}

// Preparer does the part of adding documents that can run in parallel. It serves one goroutine.
type Preparer struct{ tokenizer *token.Tokenizer }

// NewPreparer returns a preparer for the corpus.
func (c *Corpus) NewPreparer() *Preparer {
	tokenizer, _ := token.New(&c.Recipe) // NewCorpus has made one
	tokenizer.OwnHandles = c.remembersHandles()
	return &Preparer{tokenizer: tokenizer}
}

// remembersHandles reports whether an author's handle is learnt as a word of theirs, so that a mention of them tells a place.
func (c *Corpus) remembersHandles() bool {
	return c.Recipe.Tokenizer == token.Posts && c.Recipe.Stems && !c.Shareable
}

// Prepare fills a chunk with those documents that have a geotag.
func (p *Preparer) Prepare(chunk *Chunk, docs []post.Document, role Role) {
	chunk.tagged, chunk.docs, chunk.hashes = chunk.tagged[:0], chunk.docs[:0], chunk.hashes[:0]
	for i := range docs {
		if docs[i].Geotagged {
			chunk.tagged = append(chunk.tagged, docs[i])
		}
	}
	p.tokenizer.Tokenize(&chunk.batch, chunk.tagged)
	for i := range chunk.batch.Keys {
		chunk.hashes = append(chunk.hashes, intern.Hash(chunk.batch.Key(i)))
	}
	// Texts that agree in their first textWords words are copies. A text of longText words is several posts, whatever the first is.
	const openingWords, shortText, textWords, longText = 2, 5, 12, 100
	start := 0
	for i := range chunk.tagged {
		doc, ends := &chunk.tagged[i], &chunk.batch.Ends[i]
		d := document{
			lat: float32(doc.Geotag.Lat), lon: float32(doc.Geotag.Lon), role: role, weight: 1, town: places.NoTown,
			author: xxhash.Sum64(doc.User), anonymous: len(doc.User) == 0, text: chunk.hashWords(start, int(ends[token.Text]), textWords),
			opening: uint32(chunk.hashWords(start, int(ends[token.Text]), openingWords)), short: int(ends[token.Text])-start <= shortText,
			retweet: (doc.Retweet || token.HasRetweetMark(doc.Text)) && int(ends[token.Text])-start < longText,
		}
		d.echo = bytes.Contains(doc.Text, []byte(" RT @")) && int(ends[token.Text])-start < longText
		if d.anonymous {
			d.author = chunk.hashWords(start, int(ends[token.Extra]), len(chunk.hashes))
		}
		chunk.docs, start = append(chunk.docs, d), int(ends[token.Extra])
	}
}

// hashWords leaves out numbers and handles: they are all that changes between the posts of many bots, or in a retweet.
func (c *Chunk) hashWords(start, end, most int) (hash uint64) {
	for k := start; k < end && most > 0; k++ {
		if first := c.batch.Key(k)[0]; first-'0' > 9 && first != '@' {
			hash, most = mix(hash, uint64(c.hashes[k])), most-1
		}
	}
	return hash
}
