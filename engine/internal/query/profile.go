package query

import (
	"github.com/cespare/xxhash/v2"

	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/post"
	"geokde/format"
	"geokde/kernels"
)

// profileCache remembers what locations and language codes come to, since most of them repeat.
type profileCache struct {
	locations, languages profileTable
	hashes, offsets      []uint64 // of the locations of the documents at hand
	batch                token.Batch
	words                []format.Word
}

// profileTable is a hash table whose entry fills a cache line, with the usual few terms in it. A text is known by 64 bits of hash.
type profileTable struct {
	entries []profileEntry
	used    int
	terms   []Term // of the entries that have more
}

type profileEntry struct {
	hash       uint64 // never 0
	home       *toponym.Home
	few        [2]Term
	start      uint32 // in terms, unless they are few
	terms      uint16
	knownWords uint16
	_          [8]byte
}

// A table grows when half full, and starts afresh at mostEntries, which take 16 MB. A text over longestProfile bytes is cut.
const leastEntries, mostEntries, longestProfile = 64, 1 << 18, 1 << 10

func hashProfile(text []byte) uint64 { return xxhash.Sum64(text[:min(len(text), longestProfile)]) | 1 }

func (t *profileTable) home(hash uint64) uint64 { return hash >> 1 & uint64(len(t.entries)-1) }

// find returns the entry of a hash, or the empty one where it would go.
func (t *profileTable) find(hash uint64) *profileEntry {
	for at := t.home(hash); ; at = (at + 1) & uint64(len(t.entries)-1) {
		if e := &t.entries[at]; e.hash == hash || e.hash == 0 {
			return e
		}
	}
}

func (t *profileTable) makeRoom() {
	old := t.entries
	switch {
	case 2*t.used < len(old):
	case len(old) == mostEntries:
		clear(old)
		t.used, t.terms = 0, t.terms[:0]
	default:
		t.entries = make([]profileEntry, max(leastEntries, 4*len(old)))
		for i := range old {
			if old[i].hash != 0 {
				*t.find(old[i].hash) = old[i]
			}
		}
	}
}

// prefetchProfiles hashes the documents' locations, and starts loading their entries.
func (c *profileCache) prefetchProfiles(docs []post.Document) {
	const entryBytes = 64
	c.locations.makeRoom()
	c.hashes, c.offsets = c.hashes[:0], c.offsets[:0]
	for i := range docs {
		hash := hashProfile(docs[i].Location)
		c.hashes, c.offsets = append(c.hashes, hash), append(c.offsets, entryBytes*c.locations.home(hash))
	}
	kernels.Prefetch(c.locations.entries, c.offsets)
}

// addProfile adds to the query of the i-th document.
func (b *Builder) addProfile(q *Query, doc *post.Document, i int) error {
	if len(doc.Location) > 0 {
		e, err := b.addCached(&b.profiles.locations, doc.Location, b.profiles.hashes[i], false)
		if err != nil {
			return err
		}
		q.Home, q.Words = e.home, q.Words+int(e.knownWords)
	}
	if len(doc.Lang) > 0 {
		e, err := b.addCached(&b.profiles.languages, doc.Lang, hashProfile(doc.Lang), true)
		if err != nil {
			return err
		}
		q.Informed = e.terms > 0 && b.recipe.LanguageAlone
	}
	return nil
}

func (b *Builder) addCached(t *profileTable, text []byte, hash uint64, isLanguage bool) (*profileEntry, error) {
	t.makeRoom()
	e := t.find(hash)
	if e.hash == 0 {
		read, err := b.readProfile(t, text[:min(len(text), longestProfile)], isLanguage)
		if err != nil {
			return nil, err
		}
		if *e, e.hash, t.used = read, hash, t.used+1; int(e.terms) <= len(e.few) {
			copy(e.few[:], t.terms[e.start:])
			t.terms = t.terms[:e.start]
		}
	}
	if int(e.terms) <= len(e.few) {
		b.terms = append(b.terms, e.few[:e.terms]...)
	} else {
		b.terms = append(b.terms, t.terms[e.start:][:e.terms]...)
	}
	return e, nil
}

// readProfile adds the terms of a location or a language code to the table.
func (b *Builder) readProfile(t *profileTable, text []byte, isLanguage bool) (e profileEntry, err error) {
	c, location, lang := &b.profiles, text, []byte(nil)
	if isLanguage {
		location, lang = nil, text
	} else if b.homes != nil {
		e.home = b.homes.Read(text)
	}
	c.batch.Reset()
	wordsEnd, ownEnd, _ := b.tokenizer.AddProfile(&c.batch, location, lang)
	c.batch.Pad()
	keys := c.batch.Keys
	if e.home != nil && e.home.Whole && ownEnd > 0 {
		// Its words would say the same again, and less well: "Paris" in "Paris, TX". What profiles say of the whole still counts.
		keys, wordsEnd, ownEnd = keys[ownEnd-1:], 0, 1
	}
	if c.words, err = b.finder.Lookup(c.words[:0], c.batch.Bytes, keys); err != nil {
		return e, err
	}
	for i, word := range c.words {
		if b.recipe.Gazetteer != "" && word.ID != format.Unknown {
			if c.words[i].Row &= format.NoRow; c.words[i].Row == format.NoRow {
				c.words[i] = format.Word{ID: format.Unknown}
			}
		}
	}
	e.start = uint32(len(t.terms))
	t.terms, _ = b.merger.merge(t.terms, c.words[:wordsEnd], token.LocationWords)
	t.terms, _ = b.merger.merge(t.terms, c.words[wordsEnd:ownEnd], token.Location)
	t.terms, _ = b.merger.merge(t.terms, c.words[ownEnd:], token.Language)
	e.terms, e.knownWords = uint16(len(t.terms)-int(e.start)), uint16(locationWords(b.model, t.terms[e.start:], e.home))
	return e, nil
}
