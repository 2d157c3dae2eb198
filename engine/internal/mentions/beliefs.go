package mentions

import (
	"math"
	"slices"

	"geokde/engine/internal/method"
	"geokde/kernels"
)

// Rounds is how often beliefs are renewed before the answers. Evidence crosses up to as many links.
const Rounds = 2

// A claim says that an author is near a slot.
type claim struct {
	slot     uint32
	strength float32 // how much of the confidence is evidence, and not the prior; 0 for no claim
}

// belief keeps what an author has heard apart from their own evidence, so that nobody hears their own echo.
type belief struct {
	own, relayed claim
	source       uint32 // the author whose own evidence the relayed claim mostly rests on
}

// leastClaim is the least strength of a claim, and the least that a relayed one adds to the author's own.
const leastClaim = 0.15

// Listener gathers what authors hear, on one goroutine.
type Listener struct {
	*Graph
	method.Relay
	beliefs []belief // of one author's links
	sources []uint32
}

// NewListener returns a listener.
func (g *Graph) NewListener(relay method.Relay) *Listener { return &Listener{Graph: g, Relay: relay} }

// Needs reports whether a round has to locate an author.
func (g *Graph) Needs(round, author int) bool {
	return len(g.linksOf(author)) > 0 && (round == 0 || g.beliefs[author].own.strength < 1-2*leastClaim)
}

// Hear appends a row for each claim that reaches an author, and tells whose evidence the strongest rests on.
func (l *Listener) Hear(rows []kernels.Sparse, author int) (_ []kernels.Sparse, source uint32) {
	links, start := l.linksOf(author), len(rows)
	if author+1 < len(l.Graph.beliefs) {
		for _, link := range l.linksOf(author + 1) {
			prefetch(l.Graph.beliefs, link.author)
		}
	}
	l.beliefs, l.sources = l.beliefs[:0], append(l.sources[:0], uint32(author))
	for _, link := range links {
		l.beliefs, l.sources = append(l.beliefs, l.Graph.beliefs[link.author]), append(l.sources, link.author)
	}
	var sum, top float64
	for i, b := range l.beliefs {
		c, from := b.own, links[i].author
		if b.relayed.strength > 0 && !slices.Contains(l.sources, b.source) { // one person's evidence counts once, by however many ways it comes
			c, from, l.sources = b.relayed, b.source, append(l.sources, b.source)
		}
		share := float64(float64(c.strength) * links[i].share() * l.worth[links[i].kind])
		if row := l.Row(int(c.slot), share); row != nil {
			if rows, sum = append(rows, kernels.Sparse{Row: row}), sum+share; share > top {
				top, source = share, from
			}
		}
	}
	if heard := rows[start:]; len(heard) > 0 {
		// Friends share words, handles and friends, so they count for less the more there are, and the more the author's own posts have said.
		weight := l.Weight(math.Sqrt(top/sum) / float64(1+l.Graph.beliefs[author].own.strength))
		for i := range heard {
			heard[i].Weight = weight
		}
	}
	return rows, source
}

// Believe takes an author's answer in a round, with the source that Hear gave. Others hear it from the next round on.
func (l *Listener) Believe(round, author int, a *method.Answer, source uint32) {
	c, b := claim{uint32(a.Slot), float32(l.Surprise(a))}, &l.next[author]
	switch {
	case c.strength < leastClaim:
	case round == 0:
		b.own = c
	case c.strength >= b.own.strength+leastClaim:
		b.relayed, b.source = c, source
	}
}

// EndRound lets the round's beliefs be heard. No listener may be at work.
func (g *Graph) EndRound() {
	g.beliefs, g.next = g.next, g.beliefs
	for author, b := range g.beliefs {
		g.next[author] = belief{own: b.own}
	}
}

// Audit follows round 0. It lowers the worth of each kind of link that joins sure authors from different places more often than its odds allow.
func (g *Graph) Audit(relay method.Relay) {
	const sure, whole, benefitOfDoubt = 0.5, 1 << 16, 10 // the sums are integers, so that their order does not matter
	var found, expected [kinds]int64
	for author, b := range g.beliefs {
		if b.own.strength < sure {
			continue
		}
		for _, link := range g.linksOf(author) {
			if other := g.beliefs[link.author].own; other.strength >= sure {
				found[link.kind] += int64(whole * relay.Agreement(int(b.own.slot), int(other.slot)))
				expected[link.kind] += int64(whole * link.share() * float64(b.own.strength*other.strength))
			}
		}
	}
	for kind := range g.worth {
		borneOut := float64(found[kind]+benefitOfDoubt*whole) / float64(expected[kind]+benefitOfDoubt*whole)
		g.worth[kind] = min(max(borneOut, 0), 1)
	}
}
