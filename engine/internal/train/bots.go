package train

import "github.com/cespare/xxhash/v2"

// nameBots gives one author to all the anonymous copies of a line that has very
// many. Otherwise they count once in every cell, and a bot that roams owns its words.
func (c *Corpus) nameBots() {
	const mostCopies = 1000 // people in different places do write the same greeting
	wordless := xxhash.Sum64(nil)
	for docs := range c.runs(c.sortedBy(byAuthor), byAuthor) {
		if len(docs) > mostCopies && c.docs[docs[0]].author != wordless {
			for _, i := range docs {
				c.docs[i].anonymous = false
			}
		}
	}
}
