package profile

import (
	"bytes"
	_ "embed"

	"geokde/engine/places"
	"geokde/engine/places/internal/atlas"
	"geokde/engine/places/internal/fold"
)

var (
	//go:embed data/buckets.bin
	bucketData string
	//go:embed data/senses.bin
	senseData string
	//go:embed data/areas.bin
	areaData string

	index     = atlas.Index{Buckets: atlas.OpenTable(bucketData, 0), Senses: atlas.OpenTable(senseData, 0)}
	areas     = atlas.OpenTable(areaData, 0)
	countries = places.Countries()
)

const (
	maxBytes     = 400
	maxWords     = 32 // a set of them is a uint32
	maxNameWords = 8
	// Of the senses of a name that stands alone, only the heaviest can matter.
	maxLoneSenses = 12
	// After so many, every name is cut as short, since the work grows with the square.
	manySenses = 500
)

// token is what is known of a word apart from places. All weights are natural logarithms of probabilities.
type token struct {
	noise  float32 // that a profile has this word with no place in mind
	filler bool
}

// span is a run of words that the index has.
type span struct {
	first, end int
	rows       [2]int
	words      uint32
	misspelt   bool
	noise      float32 // as for a token
	rest       float32 // that the words are there, as noise or as some further place
	freed      float32 // how much likelier the text is when something else explains them
}

// lookUp finds the spans and their senses.
func (r *Reader) lookUp() {
	words := r.words.List
	r.tokens, r.spans, r.senses, r.holders = r.tokens[:0], r.spans[:0], r.senses[:0], r.holders[:0]
	for _, w := range words {
		r.tokens = append(r.tokens, token{noise: noiseOf(w), filler: w.Script == fold.Digits})
		if w.Script == fold.Flag && len(r.words.List) == 1 {
			r.tokens[0].noise += loneFlag
		}
	}
	for first := range words {
		for end := first + 1; end <= min(len(words), first+3); end++ {
			r.touched += index.Touch(r.words.Text[words[first].Start:words[end-1].End])
		}
	}
	for first := len(words) - 1; first >= 0; first-- {
		for end := first + 1; end <= min(len(words), first+maxNameWords); end++ {
			if end > first+1 && words[end-1].Gap >= fold.Comma {
				break
			}
			if row, last := index.Find(r.words.Text[words[first].Start:words[end-1].End]); row < last {
				r.addSpan(first, end, row, last)
			}
		}
		if words[first].Gap >= fold.Comma && r.ends(first+1) {
			r.addMisspelt(first)
		}
	}
	for i := range r.spans {
		r.addSenses(i)
	}
}

// addMisspelt adds the towns that an unknown word sounds like. They count only with a holder, which must follow.
func (r *Reader) addMisspelt(word int) {
	if len(r.spans) == 0 || r.spans[len(r.spans)-1].first == word {
		return
	}
	w := r.words.List[word]
	if key := fold.Skeleton(r.skeleton[:0], r.words.Text[w.Start:w.End]); key != nil {
		r.skeleton = key
		if row, last := index.Find(key); row < last {
			r.addSpan(word, word+1, row, last)
			r.spans[len(r.spans)-1].misspelt = true
		}
	}
}

// noiseOf is the noise of a word that the index does not know as common. Short words are likelier by chance.
func noiseOf(w fold.Word) float32 {
	switch w.Script {
	case fold.Han:
		return hanNoise
	case fold.Kana:
		return kanaNoise
	case fold.Hangul:
		return hangulNoise
	case fold.Flag:
		return flagNoise
	case fold.Digits:
		return digitNoise * float32(min(w.Letters, 4))
	}
	return max(leastNoise, wordNoise+letterNoise*float32(w.Letters))
}

func (r *Reader) addSpan(first, end, row, last int) {
	s := span{first: first, end: end, rows: [2]int{row, last}, words: 1<<end - 1<<first}
	for _, t := range r.tokens[first:end] {
		s.noise += t.noise
	}
	if common := index.Sense(row); common.Target == atlas.NoPlace {
		s.rows[0]++
		if noise := common.Weight - everyone; end == first+1 {
			s.noise, r.tokens[first].noise = noise, noise
		} else if common.Spaced || r.spaces(first, end) == 0 {
			s.noise = max(s.noise, noise)
		}
		for i := first; i < end && common.Use == atlas.Filler; i++ {
			r.tokens[i].filler = true
		}
	}
	if end == first+1 {
		r.weighCode(first)
		s.noise = r.tokens[first].noise
	}
	s.rest = s.noise
	r.spans = append(r.spans, s)
}

// weighCode tells a code of two letters from a word, by its case and its place: "Gary, IN" and "la vida".
func (r *Reader) weighCode(i int) {
	words, t := r.words.List, &r.tokens[i]
	if words[i].Script != fold.Alphabet || words[i].Letters != 2 {
		return
	}
	switch ends := r.ends(i + 1); {
	case ends && (words[i].Capitals == 2 || i > 0 && words[i].Gap == fold.Comma):
		*t = token{noise: min(t.noise, codeNoise)}
	case !ends && words[i].Capitals < 2 && bytes.ContainsAny(r.words.Text[words[i].Start:words[i].End], "aeiou"):
		t.noise = max(t.noise, shortNoise)
	}
}

// ends reports whether a phrase ends before a word.
func (r *Reader) ends(word int) bool {
	return word == len(r.words.List) || r.words.List[word].Gap >= fold.Comma || r.words.List[word].Script == fold.Digits
}

// spaces counts the gaps within a run of words, but for those of initials and between ideographs.
func (r *Reader) spaces(first, end int) (n int) {
	for i := first + 1; i < end; i++ {
		if a, b := r.words.List[i-1], r.words.List[i]; b.Gap != fold.Glued && (a.Letters > 1 || b.Letters > 1 || b.Script >= fold.Han) {
			n++
		}
	}
	return n
}

// cuts reports whether a name that starts at a word would start within something longer.
func (r *Reader) cuts(word int) bool {
	words := r.words.List
	if word == 0 || word == len(words) {
		return false
	}
	a, b := words[word-1], words[word]
	initials := a.Letters == 1 && b.Letters == 1 && b.Script == fold.Alphabet && b.Gap < fold.Comma
	return a.Script == b.Script && (initials || b.Gap == fold.Glued && b.Script != fold.Han && !r.tokens[word].filler)
}

func (r *Reader) addSenses(i int) {
	s := &r.spans[i]
	var misfit float32
	for _, edge := range [2]int{s.first, s.end} {
		if r.cuts(edge) {
			misfit += cutWord
		}
	}
	spaced, last := r.spaces(s.first, s.end) > 0, s.rows[1]
	if s.end-s.first == len(r.tokens) || len(r.senses) > manySenses {
		last = min(last, s.rows[0]+maxLoneSenses)
	}
	for row := s.rows[0]; row < last; row++ {
		found := index.Sense(row)
		if found.Target == atlas.NoPlace { // of another word with the same hash
			continue
		}
		m := senseOf(found.Target)
		m.span, m.use, m.misfit = i, found.Use, misfit
		if spaced && !found.Spaced {
			m.misfit += splitWord
		}
		m.weight = found.Weight - everyone + m.misfit
		if s.misspelt {
			m.weight += misspelling
			r.senses = append(r.senses, m)
			continue
		}
		s.rest = max(s.rest, m.weight+furtherPlace)
		if m.level != Town || found.Weight > leastHolder {
			r.holders = append(r.holders, len(r.senses))
		}
		r.senses = append(r.senses, m)
	}
}
