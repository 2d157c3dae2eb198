package train

import (
	"math"
	"strings"
	"unicode"

	"geokde/engine/corpus"
	"geokde/engine/internal/token"
	"geokde/engine/places"
)

// AddGazetteer adds towns as documents that name them, in the text and as a
// profile would. A town counts by the root of its population.
func (c *Corpus) AddGazetteer() error {
	const leastPeople, leastPeopleWithCountry, peopleOfOne = 5000, 15000, 10000
	preparer := c.NewPreparer()
	var chunk Chunk
	var docs []corpus.Document
	for town := range places.Gazetteer() {
		if town.Population < leastPeople {
			break
		}
		docs = docs[:0]
		add := func(text, location string) {
			docs = append(docs, corpus.Document{Text: []byte(text), Location: []byte(location), Geotag: town.Point, Geotagged: true})
		}
		add(town.Name, town.Name)
		if town.Population >= leastPeopleWithCountry {
			add("", town.Name+", "+places.CountryName(town.Country))
		}
		if len(town.Admin1) == 2 && strings.IndexFunc(town.Admin1, unicode.IsDigit) < 0 {
			add("", town.Name+", "+town.Admin1)
		}
		phrases := len(docs)
		for _, name := range town.Alternates {
			add("", name)
		}
		preparer.Prepare(&chunk, docs, gazetteer)
		for i := range chunk.docs {
			doc := &chunk.docs[i]
			doc.anonymous, doc.author = false, mix(uint64(len(c.docs)), 2)
			doc.weight = uint8(min(max(math.Round(math.Sqrt(float64(town.Population)/peopleOfOne)), 1), math.MaxUint8))
		}
		if err := c.Add(&chunk); err != nil {
			return err
		}
		// Each key costs the model some 30 bytes, and the words of a name say nearly all that it does.
		for i := range docs {
			uses := c.usesOf(&c.docs[len(c.docs)-len(docs)+i])
			for k, u := range uses {
				if class := token.ClassOf(c.words.Key(u.word())); class == token.LocationWhole && i > 0 || class == token.LocationPair && i >= phrases {
					uses[k] |= muted
				}
			}
		}
		c.towns++
	}
	return nil
}
