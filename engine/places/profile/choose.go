package profile

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// mention is the senses that compete for some words.
type mention struct {
	best *sense
	sure float32
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// mention appends the places of the best sense that needs none of the words taken, and of its rivals.
func (r *Reader) mention(list []Place, taken uint32) ([]Place, mention) {
	var top [MaxPlaces]*sense
	for i := range r.senses {
		if m := &r.senses[i]; r.spans[m.span].words&taken == 0 && (top[0] == nil || m.score > top[0].score) {
			top[0] = m
		}
	}
	best := top[0]
	if best == nil {
		return list, mention{}
	}
	const faint = -5
	n := 1
	for i := range r.senses {
		m := &r.senses[i]
		if m == best || m.score < best.score+faint || m.words&best.words == 0 || r.spans[m.span].words&taken != 0 ||
			slices.ContainsFunc(top[:n], m.is) {
			continue
		}
		if n < len(top) {
			n++
		} else if m.score <= top[n-1].score {
			continue
		}
		at := n - 1
		for ; top[at-1].score < m.score; at-- {
			top[at] = top[at-1]
		}
		top[at] = m
	}
	start, sum := len(list), float32(0)
	for _, m := range top[:n] {
		p := m.place()
		p.Share, p.Alternative = exp(m.score-best.score), m != best
		list, sum = append(list, p), sum+p.Share
	}
	odds := best.score + float32(math.Log(float64(sum))) - r.asNoise(best.words)
	if best.unheld && taken != 0 {
		odds = min(odds, best.weight-namesake)
	}
	sure := 1 / (1 + exp(-sureSlope*odds-sureShift))
	for i := range list[start:] {
		list[start+i].Share *= sure / sum
	}
	return list, mention{best, sure}
}

// asNoise is the score of the text when some words mean no place.
func (r *Reader) asNoise(words uint32) float32 {
	var score float32
	for words != 0 {
		first := bits.TrailingZeros32(words)
		end := first + bits.TrailingZeros32(^(words >> first))
		words &^= 1<<end - 1
		var noise float32
		for _, t := range r.tokens[first:end] {
			noise += t.noise
		}
		whole := r.before[first] + noise + r.after[end]
		for _, s := range r.spans { // a joke may be longer than the name in it
			if s.first <= first && s.end >= end {
				whole = max(whole, r.before[s.first]+s.noise+r.after[s.end])
			}
		}
		score += whole - r.after[0]
	}
	return score
}

// choose makes a reading of the two best mentions.
func (r *Reader) choose() Reading {
	list, first := r.mention(r.places[:0], 0)
	n, used := len(list), first.best.words
	list, second := r.mention(list, used)
	lead := first.best
	if second.sure < min(0.5, first.sure) || second.sure < 0.2 {
		list, second.sure = list[:n], 0
	} else if again := second.best; again.holds(lead) || again.is(lead) {
		list, used = list[:n], used|again.words
	} else {
		used |= second.best.words
		for i := range list[n:] {
			list[n+i].Share *= secondShare
		}
		if list[n].Share > list[0].Share {
			lead = second.best
		}
	}
	explained := r.explained(used)
	sure := mostSure * max(first.sure, second.sure) * (1 - sureStray*(1-explained))
	if sure < leastSure {
		return Reading{}
	}
	slices.SortStableFunc(list, func(a, b Place) int { return cmp.Compare(b.Share, a.Share) })
	var sum float32
	for i, p := range list {
		if i == MaxPlaces || p.Share < leastShare*list[0].Share {
			list = list[:i]
			break
		}
		sum += p.Share
	}
	for i := range list {
		list[i].Share /= sum
	}
	return Reading{Places: list, Sure: sure, Explained: explained, Qualified: lead.level == Town && lead.words != r.spans[lead.span].words}
}

func (r *Reader) explained(used uint32) float32 {
	var part, all int
	for i, w := range r.words.List {
		if all += w.Letters; used>>i&1 != 0 || r.tokens[i].filler {
			part += w.Letters
		}
	}
	return float32(part) / float32(all)
}
