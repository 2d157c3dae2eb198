package train

import (
	"bytes"
	"math"
	"slices"
	"unicode"

	"geokde/engine/geo"
	"geokde/engine/internal/token"
)

// What must stand behind every word and cell of a shareable model. Retweets and copies count for nothing.
const (
	leastAuthors = 5
	spotsApartKm = 10 // without authors, a word needs leastAuthors spots this far apart
	leastTexts   = 50 // and a cell this many different texts
)

// muteIdentifying mutes, in posts, every word that few authors use, and handles and long numbers. It reports whether it muted any.
func (c *Corpus) muteIdentifying() (changed bool) {
	type tally struct {
		last    uint32 // the author, plus one
		authors uint8
		ofText  bool
		enough  bool
	}
	tallies, spots, author := make([]tally, c.words.Len()), map[uint32][]geo.Vector{}, uint32(0)
	for word := range tallies {
		tallies[word].ofText = c.Recipe.Tokenizer != token.Posts || token.ClassOf(c.words.Key(uint32(word))).Field() == token.Text
	}
	for docs := range c.runs(c.sortedBy(byAuthor), byAuthor) {
		author++
		for _, i := range docs {
			doc := &c.docs[i]
			position := doc.point().Vector()
			for _, u := range c.usesOf(doc) {
				t := &tallies[u.word()]
				switch {
				case t.enough || u&muted != 0 || !doc.role.isPost() || t.last == author || doc.echo && t.ofText:
				case !doc.anonymous:
					t.authors, t.last = t.authors+1, author
					t.enough = t.authors >= leastAuthors
				case !slices.ContainsFunc(spots[u.word()], func(v geo.Vector) bool { return v.Chord2(&position) < spotsApartKm*spotsApartKm }):
					spots[u.word()], t.last = append(spots[u.word()], position), author
					t.enough = len(spots[u.word()]) >= leastAuthors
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
			if u&muted == 0 && (identifying[u] || !tallies[u].enough && c.docs[i].role.isPost()) {
				uses[k], changed = u|muted, true
			}
		}
	}
	return changed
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

// isCrowd reports whether the words of some posts come from enough people.
func (c *Corpus) isCrowd(docs []uint32) bool {
	authors, texts := map[uint64]bool{}, map[uint64]bool{}
	for _, i := range docs {
		doc := &c.docs[i]
		switch {
		case doc.echo || !slices.ContainsFunc(c.usesOf(doc), func(u use) bool { return u&muted == 0 }):
		case doc.anonymous:
			texts[doc.text] = true
		default:
			authors[doc.author] = true
		}
		if len(authors) >= leastAuthors || len(texts) >= leastTexts {
			return true
		}
	}
	return false
}

// postsBySite lists the posts of each site that has any, and parts the crowds from the rest.
func (c *Corpus) postsBySite() (crowds, thin [][]uint32) {
	posts := slices.DeleteFunc(c.sortedBy(bySite), func(i uint32) bool { return !c.docs[i].role.isPost() })
	for docs := range c.runs(posts, bySite) {
		if c.isCrowd(docs) {
			crowds = append(crowds, docs)
		} else {
			thin = append(thin, docs)
		}
	}
	return crowds, thin
}

// anonymize mutes words and empties sites until all that are left have a crowd behind them. Pool
// may move the posts of thin sites, and returns those that it could not: they are dropped.
func (c *Corpus) anonymize(pool func(crowds, thin [][]uint32) [][]uint32) {
	for c.muteIdentifying(); ; {
		dropped, left := make([]bool, len(c.docs)), pool(c.postsBySite())
		for _, i := range slices.Concat(left...) {
			dropped[i] = true
		}
		if c.drop(dropped); len(left) == 0 || !c.muteIdentifying() {
			return
		}
	}
}

// poolThinCells moves posts to the nearest crowd of their region, or makes a crowd of a region's; and then the same by country.
func (p *placed) poolThinCells(crowds, thin [][]uint32) [][]uint32 {
	cellOf := func(docs []uint32) *cell { return &p.cells[p.docs[docs[0]].site] }
	for _, areaOf := range []func(*cell) string{func(c *cell) string { return c.region.Key() }, func(c *cell) string { return c.region.Country() }} {
		hosts, guests, areas := map[string][]uint32{}, map[string][][]uint32{}, []string(nil)
		for _, docs := range crowds {
			area := areaOf(cellOf(docs))
			hosts[area] = append(hosts[area], p.docs[docs[0]].site)
		}
		for _, docs := range thin {
			area := areaOf(cellOf(docs))
			if guests[area] = append(guests[area], docs); len(guests[area]) == 1 {
				areas = append(areas, area)
			}
		}
		thin = nil
		for _, area := range areas {
			if all := slices.Concat(guests[area]...); hosts[area] == nil && p.isCrowd(all) {
				largest := slices.MaxFunc(guests[area], func(a, b []uint32) int { return int(p.townPeople(cellOf(a)) - p.townPeople(cellOf(b))) })
				hosts[area], crowds = []uint32{p.docs[largest[0]].site}, append(crowds, largest)
			} else if hosts[area] == nil {
				thin = append(thin, guests[area]...)
				continue
			}
			for _, docs := range guests[area] {
				p.moveToNearest(docs, hosts[area])
			}
		}
	}
	return thin
}

func (p *placed) townPeople(c *cell) int64 { return int64(c.town.Population()) }

func (p *placed) moveToNearest(docs, hosts []uint32) {
	from, nearest, least := p.cells[p.docs[docs[0]].site].point.Vector(), hosts[0], math.Inf(1)
	for _, host := range hosts {
		if chord2 := from.Chord2(new(p.cells[host].point.Vector())); chord2 < least {
			nearest, least = host, chord2
		}
	}
	for _, i := range docs {
		p.docs[i].site = nearest
	}
}
