package train

import (
	"bytes"
	"unicode"
)

// leastAuthors is how many authors stand behind every word and centroid of a shareable model.
const leastAuthors = 5

// muteIdentifying mutes, in posts, every word that few authors use, and handles and long numbers.
func (c *Corpus) muteIdentifying() {
	type tally struct{ authors, last uint32 }
	tallies, author := make([]tally, c.words.Len()), uint32(0)
	for docs := range c.runs(c.sortedBy(byAuthor), byAuthor) {
		author++
		for _, i := range docs {
			for _, u := range c.usesOf(&c.docs[i]) {
				if t := &tallies[u.word()]; u&muted == 0 && t.last != author && c.docs[i].role != gazetteer {
					t.authors, t.last = t.authors+1, author
				}
			}
		}
	}
	identifying := make([]bool, len(tallies))
	for word := range tallies {
		identifying[word] = identifies(c.words.Key(uint32(word)))
	}
	for i := range c.docs {
		uses := c.usesOf(&c.docs[i])
		for k, u := range uses {
			if identifying[u.word()] || tallies[u.word()].authors < leastAuthors && c.docs[i].role != gazetteer {
				uses[k] |= muted
			}
		}
	}
}

// identifies reports a handle, an address, a link, or more digits than a year has.
func identifies(key []byte) bool {
	const mostDigits = 4
	digits := 0
	for _, r := range string(key) {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits > mostDigits || bytes.ContainsRune(key, '@') || bytes.Contains(key, []byte("://"))
}

// onePerAuthor keeps each author's first post, or a centroid would be its busiest author's home.
func (c *Corpus) onePerAuthor(docs []uint32) (kept []uint32, enough bool) {
	authors := map[uint64]bool{}
	for _, i := range docs {
		if doc := &c.docs[i]; doc.role == gazetteer {
			kept = append(kept, i)
		} else if !authors[doc.author] {
			kept, authors[doc.author] = append(kept, i), true
		}
	}
	return kept, len(authors) >= leastAuthors
}
