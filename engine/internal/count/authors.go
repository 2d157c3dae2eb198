package count

import (
	"cmp"
	"slices"

	"geokde/engine/post"
)

// activity is the periods in which each author posts, and whether with a word.
type activity struct {
	every   Every
	matcher *matcher    // or nil
	strata  [][]stratum // per author, in order of period
}

func (a *activity) add(docs []post.Document, authors []uint32) {
	for i, author := range authors {
		a.strata = append(a.strata, make([][]stratum, max(0, int(author)+1-len(a.strata)))...)
		strata, p := a.strata[author], a.every.of(&docs[i])
		at, found := slices.BinarySearchFunc(strata, p, func(s stratum, p period) int { return cmp.Compare(s.period, p) })
		if !found {
			strata = slices.Insert(strata, at, stratum{period: p})
		}
		strata[at].word = strata[at].word || a.matcher != nil && a.matcher.holds(docs[i].Text)
		a.strata[author] = strata
	}
}
