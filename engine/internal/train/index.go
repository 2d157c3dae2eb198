package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"geokde/format"
)

// index lists each word's sightings by site.
type index struct {
	starts []uint64 // per word, and one more
	sites  []uint32 // ascending within a word, and repeated for each sighting
}

// invert indexes the words of the documents, which come in order of site.
func (c *Corpus) invert(docs []uint32) index {
	x := index{starts: make([]uint64, c.words.Len()+2)}
	for _, i := range docs {
		doc := &c.docs[i]
		for _, u := range c.usesOf(doc) {
			if u&muted == 0 {
				x.starts[u+2] += uint64(doc.weight)
			}
		}
	}
	for word := range x.starts[1:] {
		x.starts[word+1] += x.starts[word]
	}
	// Filling moves each word's start to its end, which is the next word's start.
	x.sites = make([]uint32, x.starts[len(x.starts)-1])
	for _, i := range docs {
		doc := &c.docs[i]
		for _, u := range c.usesOf(doc) {
			if u&muted == 0 {
				for range doc.weight {
					x.sites[x.starts[u+1]] = doc.site
					x.starts[u+1]++
				}
			}
		}
	}
	return x
}

func (x *index) of(word uint32) []uint32 { return x.sites[x.starts[word]:x.starts[word+1]] }

// commonest lists the words that pass, most sightings first, so that the rows in most demand lie together.
func (x *index) commonest(pass func(word uint32, sightings int) bool) []uint32 {
	var order []uint64
	for word := range uint32(len(x.starts) - 2) {
		if n := len(x.of(word)); n > 0 && pass(word, n) {
			order = append(order, uint64(^uint32(min(n, 1<<31)))<<32|uint64(word))
		}
	}
	slices.Sort(order)
	words := make([]uint32, len(order))
	for i, key := range order {
		words[i] = uint32(key)
	}
	return words
}

// observations fills o with a word's.
func (x *index) observations(o *format.Observations, word uint32, class uint8) *format.Observations {
	o.Class, o.Note, o.Sites, o.Counts = class, 0, o.Sites[:0], o.Counts[:0]
	for _, site := range x.of(word) {
		if len(o.Sites) == 0 || site != o.Sites[len(o.Sites)-1] {
			o.Sites, o.Counts = append(o.Sites, site), append(o.Counts, 0)
		}
		o.Counts[len(o.Counts)-1]++
	}
	return o
}

func (c *Corpus) errNoWords() error {
	if c.Shareable && c.anonymous {
		return fmt.Errorf("no word is left: without authors, a shareable model keeps a word only if it was used at %d spots %d km apart, "+
			"and a place only with %d different texts; name the field that has the author, or give more documents", leastAuthors, spotsApartKm, leastTexts)
	}
	if c.Shareable {
		return errors.New("no word is left: a shareable model keeps only the words and places of five authors or more; give more documents, with their authors")
	}
	return errors.New("no word is left: check that the right field is read as the text, or lower the threshold")
}

// sortedBy lists the documents in order of a key, and of input where that is equal.
func (c *Corpus) sortedBy(key func(*document) uint64) []uint32 {
	type keyed struct {
		key uint64
		doc uint32
	}
	all := make([]keyed, len(c.docs))
	for i := range c.docs {
		all[i] = keyed{key(&c.docs[i]), uint32(i)}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.doc) - int(b.doc)
	})
	order := make([]uint32, len(all))
	for i := range all {
		order[i] = all[i].doc
	}
	return order
}

// runs yields each stretch of order in which a key stays the same.
func (c *Corpus) runs(order []uint32, key func(*document) uint64) func(yield func([]uint32) bool) {
	return func(yield func([]uint32) bool) {
		for rest := order; len(rest) > 0; {
			n, first := 1, key(&c.docs[rest[0]])
			for n < len(rest) && key(&c.docs[rest[n]]) == first {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

func byAuthor(d *document) uint64 { return d.author }
func bySite(d *document) uint64   { return uint64(d.site) }

// byPoint adds zero, which makes one point of 0 and -0.
func byPoint(d *document) uint64 {
	return uint64(math.Float32bits(d.lat+0))<<32 | uint64(math.Float32bits(d.lon+0))
}
