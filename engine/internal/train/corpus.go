// Package train turns geotagged documents into a model.
package train

import (
	"errors"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/format"
)

// Reading says how documents become words.
type Reading struct {
	Recipe    format.Recipe
	Shareable bool
	Note      string
	HoldOut   bool // keep the texts of some authors, to fit and calibrate on
}

// PaperRecipe is the recipe of a paper model.
func PaperRecipe(tokenizer string, shareable bool) format.Recipe {
	return format.Recipe{Tokenizer: tokenizer, Unicode: token.UnicodeVersion, DropLinks: shareable, Repeats: true}
}

// AdaptiveRecipe is the recipe of an adaptive model, but for the gazetteer, which training decides on.
func AdaptiveRecipe(profile bool, features []string) format.Recipe {
	return format.Recipe{
		Tokenizer: token.Posts, Unicode: token.UnicodeVersion, DropLinks: true, DropRetweetMark: true, Stems: true, Letters: true,
		Profile: profile, LanguageAlone: profile, Features: features,
	}
}

// Stop adds stopwords to a recipe.
func Stop(recipe *format.Recipe, words []string) error {
	tokenizer, err := token.New(recipe)
	if err != nil {
		return err
	}
	var batch token.Batch
	for _, word := range words {
		tokenizer.AddText(&batch, []byte(word))
	}
	hashes := slices.Clone(recipe.Stopwords)
	for i := range batch.Keys {
		hashes = append(hashes, query.StopwordHash(batch.Key(i)))
	}
	slices.Sort(hashes)
	recipe.Stopwords = slices.Compact(hashes)
	return nil
}

// Corpus is the training documents as word numbers. No text is kept but the vocabulary, and that of authors to hold out.
type Corpus struct {
	Reading
	words      intern.Table
	stopped    []bool // per word
	docs       []document
	uses       []use
	texts      heldTexts
	posts      int // documents that people wrote
	hasProfile bool
	anonymous  bool  // no post has an author
	base       *base // the model that is being adapted, if any
}

// Role is what a document may teach.
type Role uint8

// The roles.
const (
	Target     Role = iota // resembles what will be located: gives the prior and the held-out authors too
	Seed                   // a target without a geotag, placed where its author's profile says
	Background             // only tells where words are used
	borrowed               // background that also gives the prior and is held out for fitting, though not for calibration
	listed                 // made from a list of a language's words
	inherited              // made from the counts of the model that is being adapted
	roles
)

func (r Role) shapesPrior() bool { return r == Target || r == Seed || r == borrowed }
func (r Role) isPost() bool      { return r < listed }

type document struct {
	start    uint64 // in uses
	author   uint64 // a hash of the author, or else of the words
	text     uint64 // a hash of the text's first words, which its copies share; 0 without words
	opening  uint32 // a hash of fewer, which a retweet shares even if it is cut
	length   uint32
	lat, lon float32
	weight   uint32 // how many sightings each use is
	held     int32  // its place among the held texts, plus one

	// Set by the method.
	site    uint32        // where its words count
	ownSite uint32        // where it lies: the same, unless a shareable model has too few authors there
	town    places.TownID // that stands for it
	vague   bool          // its geotag is the centre of a large area, and the town is drawn from there

	role      Role
	anonymous bool
	retweet   bool
	short     bool // its text has so few words that others may write the same
	echo      bool // a retweet, with a comment or without, or a text that an earlier document has
}

func (d *document) point() geo.Point { return geo.Point{Lat: float64(d.lat), Lon: float64(d.lon)} }

// use is a word's number, with a flag.
type use uint32

// muted marks a use that is no sighting.
const muted use = 1 << 31

func (u use) word() uint32 { return uint32(u &^ muted) }

func (c *Corpus) usesOf(d *document) []use { return c.uses[d.start:][:d.length] }

// NewCorpus returns an empty corpus.
func NewCorpus(r Reading) (*Corpus, error) {
	_, err := token.New(&r.Recipe)
	return &Corpus{Reading: r}, err
}

// number gives a key its word's number.
func (c *Corpus) number(key []byte, hash uint32) uint32 {
	word, added := c.words.Add(key, hash)
	if added {
		_, stopped := slices.BinarySearch(c.Recipe.Stopwords, hash)
		c.stopped = append(c.stopped, stopped)
	}
	return word
}

// Add appends a chunk's documents. The order of calls decides the model's bytes.
func (c *Corpus) Add(chunk *Chunk) error {
	const mostWords = 1 << 30
	if c.words.Len()+len(chunk.hashes) >= mostWords {
		return errors.New("the corpus has over a billion distinct words: train on a part of it")
	}
	k := int32(0)
	for i, doc := range chunk.docs {
		doc.start = uint64(len(c.uses))
		ends := &chunk.batch.Ends[i]
		for ; k < ends[token.Extra]; k++ {
			if k >= ends[token.Text] && k < ends[token.LocationWords] {
				continue // looked up, and never trained on
			}
			u := use(c.number(chunk.batch.Key(int(k)), chunk.hashes[k]))
			if c.stopped[u] {
				u |= muted
			}
			c.uses = append(c.uses, u)
		}
		doc.length = uint32(uint64(len(c.uses)) - doc.start)
		if doc.role.isPost() {
			c.anonymous = doc.anonymous && (c.anonymous || c.posts == 0)
			c.posts, c.hasProfile = c.posts+1, c.hasProfile || ends[token.Language] > ends[token.Text]
		}
		if c.HoldOut && doc.role.isPost() {
			doc.held = c.texts.offer(&chunk.tagged[i], doc.author)
		}
		c.docs = append(c.docs, doc)
	}
	return nil
}

// Posts is the number of documents added.
func (c *Corpus) Posts() int { return c.posts }

func (c *Corpus) settings(method string, grid geo.Grid, shape format.Shape) format.Settings {
	return format.Settings{
		Method: method, Recipe: c.Recipe, GridRows: grid.Rows, Shape: shape,
		Provenance: format.Provenance{Documents: c.posts, Shareable: c.Shareable, Gazetteer: c.Recipe.Gazetteer != "", Note: c.Note},
	}
}
