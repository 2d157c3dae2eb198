package train

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"geokde/engine/geo"
	"geokde/engine/internal/intern"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/engine/places"
	"geokde/engine/places/languages"
	"geokde/engine/places/profile"
	"geokde/format"
	"geokde/kernels"
)

// name is a way to write a place in a text.
type name struct {
	key         string
	words       []string
	meanings    []toponym.Meaning
	people      float64 // of its largest meaning
	primary     bool
	isGreatCity bool

	observations format.Observations
	town         places.TownID // of its main meaning
	prior        float64       // that it means the place, before any post is seen
	sightings    []nameSighting
}

// nameSighting is one author's use of a name.
type nameSighting struct {
	doc    uint32
	there  bool    // whether the post is from the place
	chance float32 // that a post from its country would be
}

const (
	hashtagPeople   = 200_000 // from which a place's name also counts as a hashtag
	greatCityPeople = 1_000_000
)

// listNames tokenizes the gazetteer's names in the countries that have cells.
func (p *placed) listNames(countries map[string]bool) (names []name) {
	tokenizer, batch, numbers := p.NewPreparer().tokenizer, token.Batch{}, map[string]int{}
	add := func(n *places.Name, text string) {
		batch.Reset()
		if count := tokenizer.AddText(&batch, []byte(text)); count == 0 || count > token.MostNameWords {
			return
		}
		var key []byte
		var words []string
		for k := range batch.Keys {
			if _, stopped := slices.BinarySearch(p.Recipe.Stopwords, intern.Hash(batch.Key(k))); stopped {
				return
			}
			key, words = token.AppendName(key, batch.Key(k), k > 0), append(words, string(batch.Key(k)))
		}
		number, known := numbers[string(key)]
		if !known {
			number, numbers[string(key)], names = len(names), len(names), append(names, name{key: string(key), words: words})
		}
		names[number].addMeaning(n)
	}
	for _, n := range allNames() {
		if !countries[n.Country] && n.Population < hashtagPeople { // a large namesake elsewhere still casts doubt
			continue
		}
		if add(&n, n.Text); n.Population >= hashtagPeople && n.Primary {
			add(&n, "#"+strings.ReplaceAll(n.Text, " ", ""))
		}
	}
	return names
}

func (n *name) addMeaning(of *places.Name) {
	const (
		famePower      = 1.5 // a large place is spoken of more than its people alone would explain
		regionDiscount = 0.1 // a word that names a town and its province mostly means the town
		townKm         = 10
	)
	m := toponym.Meaning{Level: profile.Country, Country: of.Country, Region: of.Region, Town: of.Town, Alternative: true}
	m.Share = float32(kernels.Exp(famePower * kernels.Log(float64(of.Population+1))))
	switch {
	case of.Town != places.NoTown:
		m.Level, m.Point, m.RadiusKm = profile.Town, of.Town.Point(), townKm
	case of.Region != places.NoRegion:
		m.Level, m.Share = profile.Region, m.Share*regionDiscount
	}
	if slices.ContainsFunc(n.meanings, func(o toponym.Meaning) bool {
		return o.Town == m.Town && o.Region == m.Region && o.Country == m.Country
	}) {
		return
	}
	if n.meanings = append(n.meanings, m); float64(of.Population) > n.people {
		n.people, n.primary = float64(of.Population), of.Primary
	}
}

// placeNames finds each name's cells, and the posts that use it.
func (p *placed) placeNames() {
	const countScale = 200 // so that a country's name has a few dozen cells, and not thousands
	if p.Recipe.Gazetteer == "" {
		return
	}
	cells, countries := p.cellColumns(func(*document) bool { return true }), map[string]bool{}
	for _, key := range p.regionKeys {
		countries[key[:2]] = true
	}
	g, common := toponym.New(&cells, p.shape, p.Grid), commonWords()
	for _, n := range p.listNames(countries) {
		var inside float64
		n.meanings, inside = g.Favour(n.meanings)
		if g.Observe(&n.observations, n.meanings, countScale); len(n.observations.Sites) == 0 {
			continue
		}
		n.observations.Class = uint8(token.TownName + toponym.Rank(n.meanings[0].Level))
		n.town, n.prior = n.mainTown(), inside*n.guessSureness(common)
		n.isGreatCity = n.primary && n.town != places.NoTown && n.town.Population() >= greatCityPeople && (len(n.words) > 1 || !common[n.words[0]])
		if p.base != nil && p.base.names[n.key] != 0 {
			n.prior = p.base.names[n.key].Sure()
		}
		p.names = append(p.names, n)
	}
	p.sightNames()
}

func (n *name) mainTown() places.TownID {
	const leastShare = 0.2
	if i := slices.IndexFunc(n.meanings, func(m toponym.Meaning) bool { return m.Level == profile.Town && m.Share >= leastShare }); i >= 0 {
		return n.meanings[i].Town
	}
	return places.NoTown
}

// The gazetteer's lists are unpacked once: for a small corpus that is most of the work of training.
var allNames = sync.OnceValue(func() []places.Name { return slices.Collect(places.Names()) })

var commonWords = sync.OnceValue(func() map[string]bool {
	common := map[string]bool{}
	for _, language := range languages.All() {
		for _, word := range language.Words {
			common[word.Text] = true
		}
	}
	return common
})

// guessSureness is the chance that a text with the name is from the place, by its size and by how like a word it is.
// The log-odds are about those of the names that the training corpora have often enough to tell.
func (n *name) guessSureness(common map[string]bool) float64 {
	const usualPeople, short = 50_000, 4
	odds := -1 + float64(0.3*kernels.Log(min(n.people+1, 3e6)/usualPeople))
	if !slices.ContainsFunc(n.words, func(word string) bool { return !common[word] }) {
		odds -= 4 / float64(len(n.words)*len(n.words))
	}
	if len(n.words) > 1 {
		odds += 0.5
	} else if letters := utf8.RuneCountInString(n.words[0]); letters <= short {
		odds -= float64(0.8 * float64(short+1-letters))
	}
	if !n.primary {
		odds -= 0.5
	}
	return 1 / (1 + kernels.Exp(-odds))
}

// sightNames notes each author's first use of each name, the longest where they overlap.
func (p *placed) sightNames() {
	type phrase [token.MostNameWords]uint32 // each word's number plus one
	numbers, starts := map[phrase]int{}, make([]bool, p.words.Len())
	for i, n := range p.names {
		var key phrase
		known := true
		for k, word := range n.words {
			number, found := p.words.Find([]byte(word), intern.Hash([]byte(word)))
			key[k], known = number+1, known && found
		}
		if known {
			numbers[key], starts[key[0]-1] = i, true
		}
	}
	area := p.newAreaCounts()
	for _, i := range p.sortedBy(identity) {
		doc := &p.docs[i]
		for uses := p.usesOf(doc); len(uses) > 0 && doc.role.isPost() && !doc.echo; uses = uses[1:] {
			for length := min(len(uses), token.MostNameWords); length > 0 && starts[uses[0].word()]; length-- {
				var key phrase
				for k := range length {
					key[k] = uses[k].word() + 1
				}
				if number, found := numbers[key]; found {
					n := &p.names[number]
					if last := len(n.sightings) - 1; last < 0 || identity(&p.docs[n.sightings[last].doc]) != identity(doc) {
						n.sightings = append(n.sightings, area.sight(n, i, doc))
					}
					uses = uses[length-1:]
					break
				}
			}
		}
	}
}

// areaCounts has how many posts lie in each country, region and square.
type areaCounts struct {
	all       float32
	countries map[string]float32
	regions   map[places.RegionID]float32
	squares   map[[2]int]float32
}

// A town's surroundings are its square of this grid and the eight around it.
var surroundings = geo.Grid{Rows: 360}

func (p *placed) newAreaCounts() *areaCounts {
	a := &areaCounts{countries: map[string]float32{}, regions: map[places.RegionID]float32{}, squares: map[[2]int]float32{}}
	for docs := range p.runs(p.order, bySite) {
		c, posts := &p.cells[p.docs[docs[0]].site], float32(0)
		for _, i := range docs {
			posts += float32(kernels.One(p.docs[i].role.isPost()))
		}
		x, y := surroundings.XY(c.point)
		a.all += posts
		a.countries[c.region.Country()] += posts
		a.regions[c.region] += posts
		a.squares[[2]int{x, y}] += posts
	}
	return a
}

func (a *areaCounts) sight(n *name, number uint32, doc *document) nameSighting {
	const mostMeanings = 3
	s, region := nameSighting{doc: number}, doc.town.Region()
	x, y := surroundings.XY(doc.town.Point())
	for _, m := range n.meanings[:min(len(n.meanings), mostMeanings)] {
		switch {
		case m.Level == profile.Country:
			s.there, s.chance = s.there || m.Country == region.Country(), s.chance+a.countries[m.Country]/a.all
		case m.Country != region.Country():
		case m.Level == profile.Region:
			s.there, s.chance = s.there || m.Region == region, s.chance+a.regions[m.Region]/(a.countries[m.Country]+1)
		default:
			column, row := surroundings.XY(m.Point)
			s.there = s.there || max(x-column, column-x, y-row, row-y) <= 1
			for k := range 9 {
				s.chance += a.squares[[2]int{column + k%3 - 1, row + k/3 - 1}] / (a.countries[m.Country] + 1)
			}
		}
	}
	s.chance = min(s.chance, 0.95)
	return s
}

// leastSure is the sureness below which a name is only a word.
const leastSure = 0.04

// sureness is the share of a name's uses that are from the place beyond chance, with its prior for a few uses more.
func (p *placed) sureness(n *name, keep func(*document) bool) float64 {
	const priorUses = 3
	uses, beyond, possible := 0, 0.0, 0.0
	for _, s := range n.sightings {
		if keep(&p.docs[s.doc]) {
			uses, beyond, possible = uses+1, beyond+float64(kernels.One(s.there))-float64(s.chance), possible+1-float64(s.chance)
		}
	}
	if p.Shareable && uses < leastAuthors {
		return n.prior
	}
	sure := min((max(beyond, 0)+float64(priorUses*n.prior))/(possible+priorUses), 0.95)
	// A corpus has its topics: a football club, a disaster. Once its posts bear out that the word is the place, the prior keeps half of the say.
	// So it does for a great city, from which the corpus may simply have no posts.
	if (beyond >= priorUses && sure >= leastSure || n.isGreatCity) && sure < n.prior {
		return math.Sqrt(max(sure, leastSure) * n.prior)
	}
	return sure
}

// addNames adds the names that are sure enough, and marks their words. Unless wanted is nil, it adds only those of its words.
func (p *placed) addNames(v *vocabulary, keep func(*document) bool, wanted map[string]bool) {
	for i := range p.names {
		n := &p.names[i]
		if wanted != nil && slices.ContainsFunc(n.words, func(word string) bool { return !wanted[word] }) {
			continue
		}
		sure := p.sureness(n, keep)
		if sure < leastSure {
			continue
		}
		note := toponym.NewNote(sure, false)
		if n.town != places.NoTown {
			note = note.WithTown(n.town.Point(), &n.observations, &v.draft.Cells)
		}
		n.observations.Note = uint32(note)
		v.add([]byte(n.key), &n.observations)
		for k, word := range n.words {
			switch {
			case len(n.words) == 1:
				v.mark([]byte(word), format.IsName)
			case k == 0:
				v.mark([]byte(word), format.StartsName)
			default:
				v.mark([]byte(word), format.ContinuesName)
			}
		}
	}
}
