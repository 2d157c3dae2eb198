// Package train turns geotagged documents into a model.
package train

import (
	"encoding/binary"
	"errors"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Reading says how documents become words.
type Reading struct {
	Tokenizer string
	Profile   bool     // whether profile location and language are features
	Features  []string // the names of further fields that are
	Stopwords []string
	Shareable bool
	Note      string
}

// Corpus is the training documents as word numbers. No text is kept but the vocabulary.
type Corpus struct {
	Reading
	words      intern.Table
	stopwords  int // they have the lowest numbers
	docs       []document
	uses       []use
	posts      int // documents that are not gazetteer entries
	towns      int
	hasProfile bool
}

// Role is what a document may teach.
type Role uint8

// The roles.
const (
	Target     Role = iota // resembles what will be located: gives the prior and the held-out authors too
	Background             // only tells where words are used
	borrowed               // background that also gives the prior and is held out for fitting, though not for calibration
	gazetteer
)

func (r Role) shapesPrior() bool { return r == Target || r == borrowed }

type document struct {
	start     uint64 // in uses
	length    uint32
	lat, lon  float32
	site      uint32 // set by the method
	author    uint64 // a hash of the author, or else of the words
	anonymous bool
	role      Role
	weight    uint8 // how many sightings each use is
}

func (d *document) point() geo.Point { return geo.Point{Lat: float64(d.lat), Lon: float64(d.lon)} }

// use is a word's number, with flags.
type use uint32

const (
	muted      use = 1 << 31 // is no sighting
	inLocation use = 1 << 30 // a word of the text, met in the profile
)

func (u use) word() uint32 { return uint32(u &^ (muted | inLocation)) }

func (c *Corpus) usesOf(d *document) []use { return c.uses[d.start:][:d.length] }

// NewCorpus returns an empty corpus.
func NewCorpus(r Reading) (*Corpus, error) {
	c := &Corpus{Reading: r}
	tokenizer, err := c.newTokenizer()
	if err != nil {
		return nil, err
	}
	var batch token.Batch
	for _, word := range r.Stopwords {
		tokenizer.Tokenize(&batch, []corpus.Document{{Text: []byte(word)}})
		for i := range batch.Keys {
			c.words.Add(batch.Key(i), intern.Hash(batch.Key(i)))
		}
	}
	c.stopwords = c.words.Len()
	return c, nil
}

func (c *Corpus) newTokenizer() (*token.Tokenizer, error) {
	return token.New(c.Tokenizer, token.Options{Profile: c.Profile, DropLinks: c.Shareable})
}

// Chunk is a batch of documents made ready for Add.
type Chunk struct {
	batch  token.Batch
	hashes []uint32
	docs   []document
	tagged []corpus.Document
}

// Preparer does the part of adding documents that can run in parallel. It serves one goroutine.
type Preparer struct {
	tokenizer *token.Tokenizer
	text      []byte
}

// NewPreparer returns a preparer for the corpus.
func (c *Corpus) NewPreparer() *Preparer {
	tokenizer, _ := c.newTokenizer() // NewCorpus has made one
	return &Preparer{tokenizer: tokenizer}
}

// Prepare fills a chunk with those documents that have a geotag.
func (p *Preparer) Prepare(chunk *Chunk, docs []corpus.Document, role Role) {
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
	start := 0
	for i := range chunk.tagged {
		doc, end := &chunk.tagged[i], int(chunk.batch.Ends[i][token.Extra])
		author := doc.User
		if len(author) == 0 {
			// Numbers are left out, since they are all that changes between the posts of many bots.
			p.text = p.text[:0]
			for k := start; k < end; k++ {
				if chunk.batch.Key(k)[0]-'0' > 9 {
					p.text = binary.LittleEndian.AppendUint32(p.text, chunk.hashes[k])
				}
			}
			author = p.text
		}
		chunk.docs = append(chunk.docs, document{
			length: uint32(end - start), lat: float32(doc.Geotag.Lat), lon: float32(doc.Geotag.Lon),
			author: xxhash.Sum64(author), anonymous: len(doc.User) == 0, role: role, weight: 1,
		})
		start = end
	}
}

// Add appends a chunk's documents. The order of calls decides the model's bytes.
func (c *Corpus) Add(chunk *Chunk) error {
	if c.words.Len()+len(chunk.hashes) >= int(inLocation) {
		return errors.New("the corpus has over a billion distinct words: train on a part of it")
	}
	k := int32(0)
	for i, doc := range chunk.docs {
		doc.start = uint64(len(c.uses))
		ends := &chunk.batch.Ends[i]
		for ; k < ends[token.Extra]; k++ {
			word, _ := c.words.Add(chunk.batch.Key(int(k)), chunk.hashes[k])
			u := use(word)
			if k >= ends[token.Text] && k < ends[token.LocationWords] {
				u |= inLocation | muted
			}
			if int(word) < c.stopwords {
				u |= muted
			}
			c.uses = append(c.uses, u)
		}
		c.hasProfile = c.hasProfile || ends[token.Language] > ends[token.Text]
		c.docs = append(c.docs, doc)
		if doc.role != gazetteer {
			c.posts++
		}
	}
	return nil
}

// Posts is the number of documents added.
func (c *Corpus) Posts() int { return c.posts }

func (c *Corpus) settings(method string, grid geo.Grid, shape format.Shape) format.Settings {
	return format.Settings{
		Method: method, Tokenizer: c.Tokenizer, GridRows: grid.Rows, Shape: shape, Profile: c.hasProfile, Features: c.Features,
		Provenance: format.Provenance{Documents: c.posts, Shareable: c.Shareable, Gazetteer: c.towns > 0, Note: c.Note},
	}
}
