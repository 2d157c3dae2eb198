package mentions

import (
	"context"
	"slices"

	"geokde/engine/internal/ordered"
)

// The odds that a link is between people who live near each other, in parts of wholeOdds. Those of one pair add up.
const (
	wholeOdds  = 256
	mutualOdds = 8 * wholeOdds
	oneWayOdds = wholeOdds     // and less where either end has many such links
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
