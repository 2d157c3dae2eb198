package mentions

import (
	"context"
	"slices"

	"geokde/engine/internal/ordered"
)

// The odds that a link is between people who live near each other, in parts of wholeOdds. Those of one pair add up.
const (
	wholeOdds  = 256
	directOdds = 4 * wholeOdds // for each of the two who mentions the other, and less where either end has many such links
	sharedOdds = wholeOdds / 2 // for an account that both mention, divided among the others who do
	mostOdds   = 12 * wholeOdds
)

// Beyond these an account is a celebrity, a bot or a hub, whose links say nothing of place.
const (
	mostSharing  = 16 // authors who mention it, for them to be linked to each other
	mostOneWay   = 16 // authors who mention it, or whom it mentions, for a link that is not returned
	mostAudience = 64 // authors who mention it, for any link of its own
)

// mostLinks bounds the work for an author. The strongest are kept.
const mostLinks = 16

// link leads to another author.
type link struct {
	author uint32
	odds   uint16
	kind   uint8
}

// The kinds of link, which an input may bear out to different degrees.
const (
	faint = iota // by an account that many share
	shared
	oneWay
	mutual
	kinds
)

// share is the probability that the two live near each other.
func (l link) share() float64 { return float64(l.odds) / (float64(l.odds) + wholeOdds) }

// JobAuthors is how many authors are worked on at a time.
const JobAuthors = 512

// Graph is the authors' links, and their beliefs.
type Graph struct {
	Linked int // how many authors have a link

	jobs          []jobLinks
	beliefs, next []belief
	worth         [kinds]float64 // what the share of a link of each kind is multiplied by
}

type jobLinks struct {
	starts [JobAuthors + 1]uint16
	links  []link
}

// linksOf has the strongest first, in an order that does not depend on the input's.
func (g *Graph) linksOf(author int) []link {
	job, i := &g.jobs[author/JobAuthors], author%JobAuthors
	return job.links[job.starts[i]:job.starts[i+1]]
}

// network is the mentions, from both ends.
type network struct {
	accounts  []entry
	mentioned lists // per author
	audience  lists // per account
	members   []member
}

// member is an author.
type member struct {
	lot      uint64 // settles ties
	account  uint32
	audience int32
	reach    int32 // how many authors they mention
	tireless bool  // they mention far more accounts than others do
}

// Graph uses up the record.
func (r *Record) Graph(ctx context.Context, workers int) (*Graph, error) {
	n := r.network()
	*r = Record{}
	g := &Graph{jobs: make([]jobLinks, (len(n.members)+JobAuthors-1)/JobAuthors)}
	err := ordered.Run(ctx, len(g.jobs), workers, func(turns *ordered.Turns) error {
		l, linked := linker{network: n}, 0
		var links []link
		return turns.Each(func(job int) error {
			links, linked = links[:0], 0
			for i := range JobAuthors {
				if author, start := job*JobAuthors+i, len(links); author < len(n.members) {
					links = append(links, l.links(uint32(author))...)
					linked += min(1, len(links)-start)
				}
				g.jobs[job].starts[i+1] = uint16(len(links))
			}
			g.jobs[job].links = slices.Clone(links)
			return nil
		}, func() error { g.Linked += linked; return nil })
	})
	g.beliefs, g.next = make([]belief, len(n.members)), make([]belief, len(n.members))
	return g, err
}

func (r *Record) network() *network {
	n := &network{accounts: r.accounts, mentioned: r.mentioned(), members: make([]member, len(r.authors))}
	n.audience = newLists(len(n.accounts), func(visit func(key, item uint32)) {
		for author := range uint32(len(n.members)) {
			for _, account := range n.mentioned.of(author) {
				visit(account, author)
			}
		}
	})
	tireless := n.tirelessFrom()
	for author := range n.members {
		n.members[author] = member{lot: r.authors[author].id, account: nobody, tireless: len(n.mentioned.of(uint32(author))) >= tireless}
	}
	for account, e := range n.accounts {
		if e.author != nobody {
			audience := n.audience.of(uint32(account))
			n.members[e.author].account, n.members[e.author].audience = uint32(account), int32(len(audience))
			for _, author := range audience {
				n.members[author].reach++
			}
		}
	}
	return n
}

// tirelessFrom follows the input, since whole timelines have many more mentions than a sample of a stream.
func (n *network) tirelessFrom() int {
	const least, timesMedian = 50, 10
	var counts []int
	for author := range uint32(len(n.members)) {
		if count := len(n.mentioned.of(author)); count > 0 {
			counts = append(counts, count)
		}
	}
	if slices.Sort(counts); len(counts) == 0 {
		return least
	}
	return max(least, timesMedian*counts[(len(counts)-1)/2])
}

// linker finds links on one goroutine.
type linker struct {
	*network
	ties   []tie
	ranked []rankedLink
	found  []link
}

// tie is one reason for a link: the other author in the high half, and odds or one of the flags in the low.
type tie = uint64

const mentions, isMentioned = 1 << 31, 1 << 30

type rankedLink struct {
	link
	ties uint32
	lot  uint64
}

func (r *rankedLink) before(other *rankedLink) bool {
	return r.odds > other.odds || r.odds == other.odds && r.lot < other.lot
}

// links is valid until the next call.
func (l *linker) links(author uint32) []link {
	l.listTies(author)
	slices.Sort(l.ties)
	l.ranked, l.found = l.ranked[:0], l.found[:0]
	for i := 0; i < len(l.ties); {
		other, sum := uint32(l.ties[i]>>32), uint32(0)
		for ; i < len(l.ties) && uint32(l.ties[i]>>32) == other; i++ {
			sum += uint32(l.ties[i])
		}
		if other != author {
			l.ranked = append(l.ranked, rankedLink{link{author: other}, sum, l.members[other].lot})
		}
	}
	best := l.ranked[:0]
	for _, r := range l.ranked { // apart, so that the members above are fetched together
		if r.weigh(&l.members[author], &l.members[r.author], r.ties); r.odds == 0 || len(best) == mostLinks && !r.before(&best[mostLinks-1]) {
			continue
		}
		at := min(len(best), mostLinks-1)
		for best = best[:at+1]; at > 0 && r.before(&best[at-1]); at-- {
			best[at] = best[at-1]
		}
		best[at] = r
	}
	for _, r := range best {
		l.found = append(l.found, r.link)
	}
	return l.found
}

func (l *linker) listTies(author uint32) {
	l.ties = l.ties[:0]
	self := &l.members[author]
	if self.account == nobody || self.audience > mostAudience {
		return
	}
	for _, other := range l.audience.of(self.account) {
		l.ties = append(l.ties, tie(other)<<32|isMentioned)
	}
	for _, account := range l.mentioned.of(author) {
		if other := l.accounts[account].author; other != nobody {
			l.ties = append(l.ties, tie(other)<<32|mentions)
		}
		if audience := l.audience.of(account); len(audience) > 1 && len(audience) <= mostSharing && !self.tireless {
			for _, other := range audience {
				l.ties = append(l.ties, tie(other)<<32|tie(sharedOdds/uint32(len(audience)-1)))
			}
		}
	}
}

// weigh takes the sum of two authors' ties. The result is the same from either end.
func (l *link) weigh(a, b *member, ties uint32) {
	if max(a.audience, b.audience) > mostAudience {
		return
	}
	var odds uint32
	if !a.tireless && !b.tireless {
		odds = ties &^ (mentions | isMentioned)
	}
	if odds > sharedOdds/4 {
		l.kind = shared
	}
	if ties&mentions == 0 {
		a, b = b, a
	}
	switch direct, crowd := ties&(mentions|isMentioned), max(a.reach, b.audience); {
	case direct == mentions|isMentioned:
		odds, l.kind = odds+2*directOdds, mutual
	case direct != 0 && crowd <= mostOneWay && !a.tireless:
		odds, l.kind = odds+directOdds*4/uint32(3+crowd), oneWay
	}
	l.odds = uint16(min(odds, mostOdds))
}
