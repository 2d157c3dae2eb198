package places

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"

	"geokde/engine/places/internal/atlas"
	"geokde/engine/places/internal/fold"
)

//go:embed data/toponyms.tsv.gz
var packedToponyms string

// NamedPeople is how large a town must be for Names to yield it.
const NamedPeople = 15_000

// Name is one way in which a town, a region or a country is written.
type Name struct {
	Text       string
	Country    string
	Region     RegionID // NoRegion for a country
	Town       TownID   // NoTown for a region or a country
	Population int
	Primary    bool // whether Text is the name that geokde prints
}

// Names yields the names that running text uses for countries, regions and towns of NamedPeople or more: the
// primary one, that in ASCII, those in the country's own languages and scripts, and common nicknames.
// A place's names come together, the primary first. It unpacks a table each time, so it is for training.
func Names() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		others := unpackLists(packedToponyms)
		place := func(kind byte, row int, n Name) bool {
			n.Primary = true
			if n.Text != "" && !yield(n) {
				return false
			}
			n.Primary = false
			for _, n.Text = range others[listKey(kind, row)] {
				if !yield(n) {
					return false
				}
			}
			return true
		}
		for row, c := range &countries {
			if !place('C', row, Name{Text: c.name, Country: c.code, Region: NoRegion, Town: NoTown, Population: c.population}) {
				return
			}
		}
		for id := range RegionID(RegionCount()) {
			n := Name{Text: id.Name(), Country: id.Country(), Region: id, Town: NoTown, Population: id.Population()}
			if n.Text != CountryName(n.Country) && !place('R', int(id), n) {
				return
			}
		}
		for _, id := range Largest(NamedPeople) {
			if !place('T', int(id), Name{Text: id.Name(), Country: id.Region().Country(), Region: id.Region(), Town: id, Population: id.Population()}) {
				return
			}
		}
	}
}

// Fold spells a name as it is compared: in lower case and without diacritics, with one space between its words.
func Fold(name string) string { return fold.String(name) }

// unpackLists reads lines of a key and its names, between tabs.
func unpackLists(packed string) map[string][]string {
	lists := map[string][]string{}
	for line := range strings.Lines(atlas.Unpack(packed)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		lists[fields[0]] = fields[1:]
	}
	return lists
}

func listKey(kind byte, row int) string { return string(kind) + strconv.Itoa(row) }
