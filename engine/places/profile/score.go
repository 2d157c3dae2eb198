package profile

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"geokde/engine/places/internal/atlas"
	"geokde/engine/places/internal/fold"
)

// weighRest finds the likeliest way to account for the words before and after each position, as noise or further
// places. That tells what each span frees: little, when it cuts into a longer name, as York does into New York.
func (r *Reader) weighRest() {
	n := len(r.tokens)
	r.before[0], r.after[n] = 0, 0
	// The spans are in order of their first word, from the last.
	next := 0
	for i := n - 1; i >= 0; i-- {
		r.after[i], r.before[i+1] = r.after[i+1]+r.tokens[i].noise, -math.MaxFloat32
		for ; next < len(r.spans) && r.spans[next].first == i; next++ {
			r.after[i] = max(r.after[i], r.spans[next].rest+r.after[r.spans[next].end])
		}
	}
	for i := range n {
		r.before[i+1] = max(r.before[i+1], r.before[i]+r.tokens[i].noise)
		for ; next > 0 && r.spans[next-1].first == i; next-- {
			s := &r.spans[next-1]
			r.before[s.end] = max(r.before[s.end], r.before[i]+s.rest)
			s.freed = r.before[i] + r.after[s.end] - r.after[0]
		}
	}
}

// score weighs each sense as the place of the text, with the best holders that the other words offer.
func (r *Reader) score() {
	var fillers, named, starts uint32
	for i, t := range r.tokens {
		if t.filler {
			fillers |= 1 << i
		}
	}
	for _, s := range r.spans {
		if s.rest > s.noise {
			named, starts = named|s.words, starts|1<<s.first
		}
	}
	for i := range r.senses {
		m := &r.senses[i]
		own := &r.spans[m.span]
		m.score, m.words = m.weight+own.freed, own.words
		for m.words != 1<<len(r.tokens)-1 {
			var best float32
			var words uint32
			for _, h := range r.holders {
				holder := &r.senses[h]
				if s := &r.spans[holder.span]; s.words&m.words == 0 && holder.holds(m) {
					if gain := s.freed + r.fit(holder, own, m.words|fillers); gain > best {
						best, words = gain, s.words
					}
				}
			}
			if words == 0 {
				break
			}
			m.score, m.words = m.score+best, m.words|words
		}
		if own.misspelt && m.words == own.words {
			m.score += leastNoise
		}
		if m.level == Region && m.country == "US" && m.words != own.words {
			m.score += stateAndCountry
		}
		m.score += r.strays(m.words, fillers|named)
		if next := own.end; m.words == own.words && starts>>next&1 != 0 {
			if w := r.words.List[next]; w.Script == fold.Alphabet && w.Gap <= fold.Comma {
				m.score, m.unheld = m.score+unheld, true
			}
		}
		if named&(1<<own.first-1)&^m.words != 0 {
			m.score += later
		}
	}
}

// fit is the weight of a holder's being written as it is, beside a name.
func (r *Reader) fit(holder *sense, name *span, explained uint32) float32 {
	s, words := &r.spans[holder.span], r.words.List
	weight := holder.misfit + [...]float32{heldByCountry, heldByRegion, heldByArea, heldByTown}[holder.level]
	first := words[s.first]
	if holder.use == atlas.Rare {
		weight += rareHolder
	}
	if holder.use == atlas.Code && holder.level == Country {
		weight += countryCode
	}
	if first.Script == fold.Alphabet && first.Letters <= 3 && s.end == s.first+1 && first.Capitals < 2 && (!r.ends(s.end) || s.first < name.first) {
		weight += looseCode
	}
	from, to := name.end, s.first
	if s.first < name.first {
		from, to = s.end, name.first
		if first.Script == fold.Alphabet {
			weight += holderFirst
		}
	}
	if (1<<to-1<<from)&^explained != 0 {
		weight += holderApart
	}
	for _, w := range words[from : to+1] {
		if w.Gap == fold.Break {
			return weight + holderBroken
		}
	}
	return weight
}

// strays is the weight of the words that are neither a place's own nor harmless.
func (r *Reader) strays(own, harmless uint32) float32 {
	const most = 6
	words := r.words.List
	others := (1<<len(words) - 1) &^ own &^ harmless
	weight := stray * float32(min(most, bits.OnesCount32(others)))
	first, end := bits.TrailingZeros32(own), bits.Len32(own)
	if first > 0 && others>>(first-1)&1 != 0 && words[first].Gap < fold.Comma {
		weight += strayBeside
	}
	if others>>end&1 != 0 && words[end].Gap < fold.Comma {
		weight += strayBeside
	}
	return weight
}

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
