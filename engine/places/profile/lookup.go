package profile

import (
	_ "embed"
	"math"

	"geokde/engine/geo"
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

// sense is a place that a span may mean.
type sense struct {
	span    int
	level   Level
	id      int
	country string
	region  places.RegionID
	use     atlas.Use
	weight  float32 // that a profile names this place so
	misfit  float32 // for being written oddly, which weight includes
	score   float32 // of the whole text, if this is its place
	unheld  bool    // followed, as if by its holder, by a place that is none
	words   uint32  // its own and its holders'
}

// lookUp finds the spans and their senses.
func (r *Reader) lookUp() {
	words := r.words.List
	r.tokens, r.spans, r.senses, r.holders = r.tokens[:0], r.spans[:0], r.senses[:0], r.holders[:0]
	for _, w := range words {
		r.tokens = append(r.tokens, token{noise: noiseOf(w), filler: w.Script == fold.Digits})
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
	case !ends && words[i].Capitals < 2:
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
	if s.end-s.first == len(r.tokens) {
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

func senseOf(target int) sense {
	m := sense{region: places.NoRegion}
	firstArea := places.TownCount()
	firstRegion := firstArea + areas.Len()
	switch firstCountry := firstRegion + places.RegionCount(); {
	case target < firstArea:
		m.level, m.id, m.region = Town, target, places.TownID(target).Region()
	case target < firstRegion:
		m.level, m.id = Area, target-firstArea
		m.region = m.town().Region()
	case target < firstCountry:
		m.level, m.id, m.region = Region, target-firstRegion, places.RegionID(target-firstRegion)
	default:
		m.level, m.id, m.country = Country, target-firstCountry, countries[target-firstCountry]
		return m
	}
	m.country = m.region.Country()
	return m
}

// town returns a town, or the middle of an area.
func (m *sense) town() places.TownID {
	if m.level == Area {
		return places.TownID(areas.Int(m.id, atlas.AreaMiddle))
	}
	return places.TownID(m.id)
}

func (m *sense) radiusKm() float64 { return float64(areas.Int(m.id, atlas.AreaRadiusKm)) }

func (m *sense) is(other *sense) bool { return m.level == other.level && m.id == other.id }

// holds reports whether someone in the other place might add this one after it.
func (m *sense) holds(other *sense) bool {
	switch {
	case m.country != other.country:
		return m.level == Country && m.country == sovereign(other.country)
	case m.level == Country:
		return other.level != Country
	case m.level == Region:
		return other.level > Region && m.region == other.region
	case other.level < Area || m.is(other):
		return false
	case m.level == Town:
		return other.town().Population() <= m.town().Population() && near(m.town(), other.town(), cityKm)
	case m.id < places.DistrictCount() && int(other.town().District()) == m.id:
		return other.level == Town
	}
	return (other.level == Town || other.radiusKm() < m.radiusKm()) && near(m.town(), other.town(), 1.2*m.radiusKm())
}

// sovereign returns the country that people of a territory may add to their location.
func sovereign(territory string) string {
	switch territory {
	case "PR", "GU", "VI":
		return "US"
	case "HK", "MO":
		return "CN"
	case "RE", "GP", "MQ", "GF", "YT":
		return "FR"
	case "JE", "GG", "IM":
		return "GB"
	}
	return ""
}

func near(a, b places.TownID, km float64) bool {
	p, q := a.Point(), b.Point()
	return math.Abs(p.Lat-q.Lat) < km/111 && geo.Km(p, q) < km
}

func townPlace(id places.TownID) Place {
	region := id.Region()
	radiusKm := 3 + 0.006*math.Sqrt(float64(id.Population()))
	return Place{Level: Town, Country: region.Country(), Region: region, Town: id, Point: id.Point(), RadiusKm: radiusKm}
}

func (m *sense) place() Place {
	p := Place{Level: m.level, Country: m.country, Region: m.region, Town: places.NoTown}
	switch m.level {
	case Country:
		p.Point, p.RadiusKm = places.CountryMiddle(m.country)
	case Region:
		p.Point, p.RadiusKm = m.region.Middle()
	case Area:
		p.Point, p.RadiusKm = m.town().Point(), m.radiusKm()
		if areas.Int(m.id, atlas.AreaInRegion) == 0 {
			p.Region = places.NoRegion
		}
	case Town:
		return townPlace(m.town())
	}
	return p
}
