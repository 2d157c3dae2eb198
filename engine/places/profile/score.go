package profile

import (
	"math"
	"math/bits"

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
			gain, words := r.bestHolder(m, fillers)
			if words == 0 {
				break
			}
			m.score, m.words = m.score+gain, m.words|words
		}
		m.score += r.strays(m.words, fillers|named)
		if named&(1<<own.first-1)&^m.words != 0 {
			m.score += later
		}
		words := r.words.List
		switch held := m.words != own.words; {
		case held && m.level == Region && m.country == "US":
			m.score += stateAndCountry
		case !held && own.misspelt:
			m.score += leastNoise
		case !held && starts>>own.end&1 != 0 && words[own.end].Script == fold.Alphabet && words[own.end].Gap <= fold.Comma:
			m.score, m.unheld = m.score+unheld, true
		case m.level == Region && m.use == atlas.Code && words[own.first].Gap == fold.Comma && (named|fillers)>>(own.first-1)&1 == 0:
			m.score += afterUnknown
		}
	}
}

// bestHolder returns the words that add most to a sense's score by naming a place around it, if any do.
func (r *Reader) bestHolder(m *sense, fillers uint32) (best float32, words uint32) {
	for _, h := range r.holders {
		holder := &r.senses[h]
		if s := &r.spans[holder.span]; s.words&m.words == 0 && holder.holds(m) {
			if gain := s.freed + r.fit(holder, &r.spans[m.span], m.words|fillers); gain > best {
				best, words = gain, s.words
			}
		}
	}
	return best, words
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
