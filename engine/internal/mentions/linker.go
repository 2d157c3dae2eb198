package mentions

import (
	"slices"

	"geokde/kernels"
)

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
	l.fetchAhead(author)
	l.listTies(author)
	for _, t := range l.ties {
		prefetch(l.members, uint32(t>>32))
	}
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
	for _, r := range l.ranked {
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

func prefetch[T any](all []T, i uint32) { kernels.PrefetchAll(all[i:][:1]) }

// fetchAhead starts loading the ties of the next two authors, which lie all over memory.
func (l *linker) fetchAhead(author uint32) {
	if int(author)+2 >= len(l.members) {
		return
	}
	for _, account := range l.mentioned.of(author + 2) {
		prefetch(l.accounts, account)
		prefetch(l.audience.starts, account)
	}
	for _, account := range l.mentioned.of(author + 1) {
		kernels.PrefetchAll(l.audience.of(account)[:1])
	}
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
		odds, l.kind = odds+mutualOdds, mutual
	case direct != 0 && crowd <= mostOneWay && !a.tireless:
		odds, l.kind = odds+oneWayOdds*4/uint32(3+crowd), oneWay
	}
	l.odds = uint16(min(odds, mostOdds))
}
