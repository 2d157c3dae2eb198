package train

import (
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
)

// addStems follows each use of a rare word with one of its stem. Rare words
// are the best guide to unknown ones, which is what stems stand in for.
func (c *Corpus) addStems() {
	const rare = 12
	counts := make([]uint8, c.words.Len())
	for _, u := range c.uses {
		if u&muted == 0 && counts[u] <= rare {
			counts[u]++
		}
	}
	stems, added := make([]use, len(counts)), 0 // a stem's number is never 0, since its word came first
	var key []byte
	for word, count := range counts {
		if key = token.AppendStem(key[:0], c.words.Key(uint32(word))); len(key) > 0 && count > 0 && count <= rare {
			stem, _ := c.words.Add(key, intern.Hash(key))
			stems[word], added = use(stem), added+int(count)
		}
	}
	uses := make([]use, 0, len(c.uses)+added)
	for i := range c.docs {
		doc, start := &c.docs[i], len(uses)
		for _, u := range c.usesOf(doc) {
			if uses = append(uses, u); u&muted == 0 && stems[u] != 0 && doc.role != gazetteer {
				uses = append(uses, stems[u])
			}
		}
		doc.start, doc.length = uint64(start), uint32(len(uses)-start)
	}
	c.uses = uses
}
