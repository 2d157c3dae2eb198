package explain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"geokde/engine/geo"
	"geokde/engine/places"
)

// placeNames are the words that name the places of an area, folded. Names from elsewhere are not among them,
// since nearly every word is a town somewhere.
type placeNames struct{ whole, stems map[string]bool }

// A name may be inflected, as Zenica is in "u Zenici" and Split in "splitski".
const leastStem, longestEnding = 5, 3 // in letters

// leastPart is the fewest letters of a word that counts as a name for being part of one, which spares "de" and "la".
const leastPart = 3

// namesOf gathers the towns in an area, their districts, regions and countries, and the cities of those countries.
func namesOf(inArea func(geo.Point) bool) placeNames {
	const cityPeople = 100_000
	n := placeNames{map[string]bool{}, map[string]bool{}}
	regions, countries := map[places.RegionID]bool{}, map[string]bool{}
	for town := range places.TownID(places.TownCount()) {
		if !inArea(town.Point()) {
			continue
		}
		regions[town.Region()], countries[town.Region().Country()] = true, true
		n.add(town.District().Name(), false)
		n.add(town.Name(), false)
	}
	for name := range places.Names() {
		switch {
		case name.Town != places.NoTown && inArea(name.Town.Point()), name.Town == places.NoTown && regions[name.Region]:
			n.add(name.Text, true)
		case countries[name.Country] && (name.Region == places.NoRegion || name.Town != places.NoTown && name.Population >= cityPeople):
			n.add(name.Text, true)
		}
	}
	return n
}

// add takes the name without its spaces, as in a hashtag. A well-known one also gives each of its words, and its stem.
func (n placeNames) add(name string, wellKnown bool) {
	words := strings.Fields(places.Fold(name))
	n.whole[strings.Join(words, "")] = true
	if !wellKnown {
		return
	}
	for i, word := range words {
		if letters := utf8.RuneCountInString(word); letters >= leastPart {
			n.whole[word] = true
		} else if letters == 1 && i > 0 { // a script without spaces, which a model reads in pairs of characters
			n.whole[words[i-1]+word] = true
		}
	}
	if stem := strings.TrimRight(strings.Join(words, ""), "aeiouаеиоуя"); utf8.RuneCountInString(stem) >= leastStem {
		n.stems[stem] = true
	}
}

func (n placeNames) has(word string) bool {
	word = strings.ReplaceAll(places.Fold(strings.TrimLeft(word, "#@")), " ", "")
	if word != "" && n.whole[word] {
		return true
	}
	for range longestEnding + 1 {
		if n.stems[word] {
			return true
		}
		_, size := utf8.DecodeLastRuneInString(word)
		word = word[:len(word)-size]
	}
	return false
}

// isSymbol reports whether a word has no letter: an emoji, a sign or a number.
func isSymbol(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }
