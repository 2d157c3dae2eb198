package count

import (
	"cmp"
	"slices"

	"geokde/engine/internal/method"
)

// Account is one author who wrote much of an area.
type Account struct {
	User  string
	Area  Area
	Share float64 // of the area's expected posts, at the least
}

// An account is reported from this share of an area, if that is so many posts.
const loudShare, loudPosts = 0.2, 20

// voices finds an area's most frequent authors in fixed memory (Misra and Gries, 1982).
// It misses at most one part in len(hashes)+1 of the area's mass for each.
type voices struct {
	hashes [15]uint64
	masses [15]int64
	users  [15][]byte
}

func (v *voices) add(user []byte, hash uint64, mass int64) {
	const longestUser = 200
	weakest := 0
	for i := range v.hashes {
		if v.hashes[i] == hash {
			v.masses[i] += mass
			return
		}
		if v.masses[i] < v.masses[weakest] {
			weakest = i
		}
	}
	if toll := min(mass, v.masses[weakest]); toll > 0 {
		for i := range v.masses {
			v.masses[i] -= toll
		}
		mass -= toll
	}
	if mass > 0 {
		v.hashes[weakest], v.masses[weakest] = hash, mass
		v.users[weakest] = append(v.users[weakest][:0], user[:min(len(user), longestUser)]...)
	}
}

// loudAccounts lists them, the largest share first.
func loudAccounts(heard map[areaID]*voices, expected func(areaID) float64, p *partition) (loud []Account) {
	for id, v := range heard {
		for i, mass := range v.masses {
			if posts := float64(mass) / method.Whole; posts >= loudPosts && posts >= loudShare*expected(id) {
				loud = append(loud, Account{string(v.users[i]), p.describe(id), min(1, posts/expected(id))})
			}
		}
	}
	slices.SortFunc(loud, func(a, b Account) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Area.Code, b.Area.Code), cmp.Compare(a.User, b.User))
	})
	return loud
}
