package train

import (
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
)

// addStandIns follows each use of a rare word with one of its stem and one of its rarest
// letter. Rare words are the best guide to unknown ones, which is what these stand in for.
func (c *Corpus) addStandIns() {
	const rare = 12
	counts := make([]uint8, c.words.Len())
	for i := range c.docs {
		doc := &c.docs[i]
		for _, u := range c.usesOf(doc) {
			switch {
			case u&muted != 0 || counts[u] > rare:
			case doc.role == inherited:
				counts[u] = uint8(min(uint32(counts[u])+doc.weight, rare+1))
			case doc.role == listed:
				counts[u] = max(counts[u], 1)
			default:
				counts[u]++
			}
		}
	}
	standIns, added := make([][2]use, len(counts)), 0 // a stand-in's number is never 0, since its word came first
	var key []byte
	for word, count := range counts {
		if count == 0 || count > rare || token.ClassOf(c.words.Key(uint32(word))) >= token.Stem {
			continue
		}
		for i, appendKey := range [...]func(dst, word []byte) []byte{token.AppendStem, token.AppendLetter} {
			if key = appendKey(key[:0], c.words.Key(uint32(word))); len(key) > 0 {
				standIns[word][i], added = use(c.number(key, intern.Hash(key))), added+int(count)
			}
		}
	}
	uses := make([]use, 0, len(c.uses)+added)
	for i := range c.docs {
		doc, start := &c.docs[i], len(uses)
		uses = append(uses, c.usesOf(doc)...)
		for _, u := range c.usesOf(doc) {
			for _, standIn := range standIns[u.word()] {
				if u&muted == 0 && standIn != 0 && doc.role != inherited {
					uses = append(uses, standIn)
				}
			}
		}
		doc.start, doc.length = uint64(start), uint32(len(uses)-start)
	}
	c.uses = uses
}
