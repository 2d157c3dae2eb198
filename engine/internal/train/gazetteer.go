package train

import (
	"math"
	"slices"
	"strings"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/engine/places/languages"
	"geokde/engine/places/profile"
	"geokde/engine/post"
)

// townCells says which towns get a cell without a post.
type townCells int

const (
	noTowns    townCells = iota
	nearTowns            // near the posts, and in their main countries
	worldTowns           // all; and every large language is placed where it is spoken
)

// chooseGazetteer reads names unless told not to: their weights are fitted on held-out authors, and fall where they do not help.
// Towns get cells, which cost time, only where asked for or where the profiles of authors to be held out name their own towns.
func (p *placed) chooseGazetteer() error {
	const worldCountries = 20
	if p.Gazetteer != nil && !*p.Gazetteer {
		p.Recipe.Gazetteer = ""
		return nil
	}
	p.Recipe.Gazetteer = profile.Version
	switch {
	case p.base != nil && p.base.Settings.Provenance.Towns:
		p.towns = nearTowns // it has brought its cells and languages along
	case p.Gazetteer != nil || p.profilesNameTowns() && len(p.mainCountries()) >= worldCountries:
		p.towns = worldTowns
		return p.addLanguages()
	case p.profilesNameTowns():
		p.towns = nearTowns
	}
	return nil
}

func (p *placed) profilesNameTowns() bool {
	const sampleSize, hitKm, leastShare, leastHits = 5000, 50, 0.05, 5
	var reader profile.Reader
	n, hits := 0, 0
	for i := 0; i < len(p.docs) && n < sampleSize && p.Recipe.Profile; i++ {
		if doc := p.texts.of(&p.docs[i]); doc != nil {
			n++
			if read := reader.Read(doc.Location).Places; len(read) > 0 && read[0].Level == profile.Town && geo.Km(read[0].Point, p.docs[i].point()) <= hitKm {
				hits++
			}
		}
	}
	return hits >= leastHits && float64(hits) >= leastShare*float64(n)
}

// mainCountries are those with a thousandth of the posts, and more than a visitor's few.
func (p *placed) mainCountries() map[string]bool {
	const sampleSize, perPost = 20_000, 1000
	counts, main, n := map[string]int{}, map[string]bool{}, 0
	for i := 0; i < len(p.docs); i += 1 + len(p.docs)/sampleSize {
		if p.docs[i].role.isPost() {
			counts[places.RegionAt(p.docs[i].point()).Country()]++
			n++
		}
	}
	for country, count := range counts {
		if count >= max(leastAuthors, n/perPost) {
			main[country] = true
		}
	}
	return main
}

// A language's commonest words are taken as used at the largest towns of its speakers. That is
// little beside a corpus's own posts, and all that there is to go on where it has none.
const (
	listedWords       = 500 // of one language: each costs the model 32 bytes
	speakersPerTown   = 4e6
	mostSpeakersTowns = 10
	leastSpeakerShare = 0.03 // of the language's speakers, or else
	leastPeopleShare  = 0.3  // of the area's people
	frequencyBands    = 4    // a word of each band is used twice as often as one of the next
	codeSightings     = 15   // of the language's code, at each town
)

func (p *placed) addLanguages() error {
	large := slices.DeleteFunc(places.Largest(leastTownPeople), func(t places.TownID) bool { return t.City() != t })
	preparer, chunk := p.NewPreparer(), &Chunk{}
	for _, language := range languages.All() {
		var docs []post.Document
		var weights []uint32
		bands := bandsOf(language.Words)
		for _, town := range townsOf(language.Speakers, large) {
			for band, text := range bands {
				docs, weights = append(docs, post.Document{Text: text, Geotag: town.Point(), Geotagged: true}), append(weights, 1<<band)
			}
			for _, code := range append([]string{language.Code}, language.Aliases...) {
				docs, weights = append(docs, post.Document{Lang: []byte(code), Geotag: town.Point(), Geotagged: true}), append(weights, codeSightings)
			}
		}
		preparer.Prepare(chunk, docs, listed)
		for i := range chunk.docs {
			doc := &chunk.docs[i]
			doc.anonymous, doc.author, doc.weight = false, mix(uint64(len(p.docs)+i), 2), weights[i]
		}
		if err := p.Add(chunk); err != nil {
			return err
		}
	}
	return nil
}

// bandsOf joins the words into a text per band, rarest first. By Zipf's law a band has a quarter as many as the one before, roughly.
func bandsOf(words []languages.Word) (bands [frequencyBands][]byte) {
	words = words[:min(len(words), listedWords)]
	for band := range bands {
		end, start := len(words)>>(2*band), len(words)>>(2*band+2)
		if band == frequencyBands-1 {
			start = 0
		}
		var texts []string
		for _, word := range words[start:end] {
			texts = append(texts, word.Text)
		}
		bands[band] = []byte(strings.Join(texts, " "))
	}
	return bands
}

func townsOf(speakers []languages.Speakers, large []places.TownID) (towns []places.TownID) {
	total := 0
	for _, s := range speakers {
		total += s.People
	}
	for _, s := range speakers {
		people := places.CountryPopulation(s.Country)
		if s.Region != places.NoRegion {
			people = s.Region.Population()
		}
		if float64(s.People) < min(leastSpeakerShare*float64(total), leastPeopleShare*float64(people)) {
			continue
		}
		wanted := int(min(math.Ceil(float64(s.People)/speakersPerTown), mostSpeakersTowns))
		for i := 0; i < len(large) && wanted > 0; i++ {
			if region := large[i].Region(); region == s.Region || s.Region == places.NoRegion && region.Country() == s.Country {
				towns, wanted = append(towns, large[i]), wanted-1
			}
		}
	}
	return towns
}
