package main

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"geokde/engine/places/internal/atlas"
	"geokde/engine/places/internal/fold"
)

// name is one way to write a place.
type name struct {
	text   string
	target int     // as atlas.Sense has it
	people float64 // how many would write it
	use    atlas.Use
	known  bool // whether the word is seldom anything else, however short
	listed bool // whether it is common in running text
	whole  bool // whether it needs its generic words
}

// The shares of a place's people who give it, and not a smaller or larger place, as their location.
const (
	areaShare, regionShare, countryShare = 0.2, 0.2, 0.25
	namesakeShare                        = 0.25 // of that, for an area called after a town in it
	rareShare                            = 0.04
)

func (g *globe) areaTarget(row int) int { return len(g.towns) + row }
func (g *globe) regionTarget(r *region) int {
	return g.areaTarget(len(g.districts)+len(g.areas)) + r.row
}

func (g *globe) countryTarget(code string) int {
	return g.regionTarget(g.regions[0]) + len(g.regions) + slices.Index(g.codes, code)
}

// notAName matches airport codes, links, postcodes, and machine transliterations, which are in lower case.
var notAName = regexp.MustCompile(`^$|^[A-Z]{2,4}$|://|[0-9]|^[a-z]`)

var (
	generic = regexp.MustCompile(`(^| )(province|provincia|region|regiao|state|estado|department|departement|departamento|governorate|` +
		`oblast|kray|krai|county|district|distrito|prefecture|municipality|municipio|partido|republic|division|parish|canton|kanton|` +
		`voivodeship|wojewodztwo|autonomous|regency|kabupaten|kota|city|and borough|borough|metropolitan|sheng|shi|ku|gun|si|ilcesi|` +
		`landkreis|kreis|amphoe|special|territory|gemeente|kommun|kommune|urban|область|краи|республика|محافظه|منطقه|ولايه|استان|اماره)` +
		`( (of|de|del|do|da|di|du)( the)?)?( |$)`)
	affix   = regexp.MustCompile(`^(จังหวัด|อําเภอ|เทศบาลนคร|เทศบาลเมือง|เขต)|(特别行政区|自治区|특별자치도|특별시|광역시|[市県府都区町村省县縣區州시군구도])$`)
	article = regexp.MustCompile(`^(A[ldnrstz]h?|El)[ -]`)
	bracket = regexp.MustCompile(`\s*[(\[].*`)
)

// bare folds a name, and drops the words that only say what kind of place it is.
func bare(name string) string {
	folded := fold.String(bracket.ReplaceAllString(name, ""))
	for range 2 {
		folded = strings.TrimSpace(generic.ReplaceAllString(folded, " "))
	}
	if stem := affix.ReplaceAllString(folded, ""); utf8.RuneCountInString(stem) > 1 {
		return stem
	}
	return folded
}

var scripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Cyrillic, unicode.Arabic, unicode.Han, unicode.Hangul, unicode.Thai, unicode.Greek, unicode.Hebrew,
	unicode.Devanagari, unicode.Bengali, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Gujarati,
	unicode.Gurmukhi, unicode.Oriya, unicode.Sinhala, unicode.Georgian, unicode.Armenian, unicode.Ethiopic, unicode.Myanmar,
	unicode.Khmer, unicode.Lao, unicode.Katakana, unicode.Hiragana,
}

// scriptOf returns the script of a name's first letter, or nil for a rare one.
func scriptOf(name string) *unicode.RangeTable {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(name, "'‘’"))
	if i := slices.IndexFunc(scripts, func(s *unicode.RangeTable) bool { return unicode.Is(s, first) }); i >= 0 {
		return scripts[i]
	}
	return nil
}

// native reports whether a language is official in a country, or spoken by many there.
func (g *globe) native(country, language string) bool {
	spoken, ok := g.territories[country].Languages[strings.ReplaceAll(language, "-", "_")]
	return ok && (spoken.Official != "" || spoken.Percent >= 15)
}

// widespread are the languages in which people often name foreign places.
var widespread = []string{"en", "es", "pt", "fr", "de", "it", "ru", "ar", "ja", "zh", "ko", "tr", "id"}

// gatherNames lists every name of every place.
func (g *globe) gatherNames(from sources) ([]name, error) {
	nicknames, err := g.readNicknames()
	if err != nil {
		return nil, err
	}
	countries, written, err := g.countryNames(from)
	if err != nil {
		return nil, err
	}
	regions, err := g.regionNames(from)
	if err != nil {
		return nil, err
	}
	return slices.Concat(g.townNames(written), g.districtNames(), regions, countries, nicknames), nil
}

// countryNames also returns the scripts that each country writes.
func (g *globe) countryNames(from sources) (names []name, written map[string][]*unicode.RangeTable, err error) {
	paths, err := filepath.Glob(from.npm("cldr-localenames-full/main/*/territories.json"))
	if err != nil {
		return nil, nil, err
	}
	written = map[string][]*unicode.RangeTable{}
	for _, path := range paths {
		var file struct {
			Main map[string]struct {
				LocaleDisplayNames struct{ Territories map[string]string }
			}
		}
		if err := readJSON(path, &file); err != nil {
			return nil, nil, err
		}
		language := filepath.Base(filepath.Dir(path))
		called := file.Main[language].LocaleDisplayNames.Territories
		for _, key := range slices.Sorted(maps.Keys(called)) {
			code, text := key[:2], called[key]
			if g.names[code] == "" || text == code {
				continue
			}
			n := name{text: text, target: g.countryTarget(code), people: g.countryPeople(code)}
			switch native := g.native(code, language); {
			case native || language == "en":
				n.known, n.listed = true, true
				if native {
					written[code] = append(written[code], scriptOf(text))
				}
			case slices.Contains(widespread, language):
				n.people /= 8
			case strings.Contains(language, "-") || utf8.RuneCountInString(text) < 5:
				continue
			default:
				n.people, n.use = min(50_000, n.people*rareShare), atlas.Rare
			}
			names = append(names, n)
		}
	}
	var codes struct {
		Supplemental struct {
			CodeMappings map[string]struct {
				Alpha3 string `json:"_alpha3"`
			}
		}
	}
	err = readJSON(from.npm("cldr-core/supplemental/codeMappings.json"), &codes)
	for _, code := range g.codes {
		target, people := g.countryTarget(code), g.countryPeople(code)
		names = append(names,
			name{text: g.names[code], target: target, people: people, known: true, listed: true},
			name{text: string([]rune{'🇦' + rune(code[0]-'A'), '🇦' + rune(code[1]-'A')}), target: target, people: 1e6},
			name{text: code, target: target, people: min(20_000, people/200), use: atlas.Code},
			name{text: codes.Supplemental.CodeMappings[code].Alpha3, target: target, people: min(10_000, people/200), use: atlas.Code})
	}
	return names, written, err
}

// countryPeople has a floor, since even a small country's name is better known than a town's.
func (g *globe) countryPeople(code string) float64 {
	people := float64(g.populations[code])
	return max(countryShare*people, min(500_000, 3*people))
}

// postal has the countries whose people write their regions' codes, and how many do.
var postal = map[string]float64{"US": 0.4, "CA": 0.2, "AU": 0.3, "BR": 0.2, "MX": 0.002, "IN": 0.0005}

func (g *globe) regionNames(from sources) ([]name, error) {
	paths, err := filepath.Glob(from.subdivisions("*"))
	if err != nil {
		return nil, err
	}
	var names []name
	add := func(r *region, text string, share float64, own bool) {
		n := name{text: text, target: g.regionTarget(r), people: share * regionPeople(r, text), listed: own}
		if share < 1 {
			n.use = atlas.Rare
		}
		names = append(names, n)
	}
	for _, path := range paths {
		called, err := readSubdivisions(path)
		if err != nil {
			return nil, err
		}
		language := strings.TrimSuffix(filepath.Base(path), ".xml")
		for _, r := range g.regions {
			text := cmp.Or(called[r.code], called[formerly[r.code]])
			if text == "" {
				continue
			}
			if language == "en" || g.native(r.country(), language) {
				add(r, text, 1, true)
				if language == "th" { // its capital's district
					add(r, "เมือง"+strings.TrimPrefix(text, "จังหวัด"), 1, false)
				}
			} else if slices.Contains(widespread, language) && peopleOf(r.towns) > 3e6 {
				add(r, text, rareShare, false)
			}
		}
	}
	for _, r := range g.regions {
		if r.name != g.names[r.country()] {
			add(r, r.name, 1, true)
		}
		for _, other := range r.others {
			if scriptOf(other) == unicode.Latin {
				add(r, other, rareShare, false)
			}
		}
		if r.code == "" {
			continue
		}
		target, people := g.regionTarget(r), regionPeople(r, "")
		if r.country() == "GB" {
			tags := strings.Map(func(c rune) rune { return 0xe0000 + c }, strings.ToLower("GB"+r.code[3:]))
			names = append(names, name{text: tags, target: target, people: 1e6})
		}
		if share := postal[r.country()]; share > 0 {
			names = append(names, name{text: r.code[3:], target: target, people: share * people, use: atlas.Code, known: share > 0.1})
		} else if r.code[3] > '9' && len(r.code) > 4 {
			names = append(names, name{text: r.code[3:], target: target, people: 10, use: atlas.Rare})
		}
	}
	return names, nil
}

// formerly has the codes by which CLDR's names know some regions.
var formerly = map[string]string{"IN-OD": "IN-OR", "IN-CG": "IN-CT", "IN-UK": "IN-UT", "IN-TS": "IN-TG"}

// namesake returns the one of the largest towns that an area is called after, or nil.
func namesake(towns []*town, text string) *town {
	stem := bare(text)
	for _, t := range towns[:min(5, len(towns))] {
		if stem != "" && t.stems()[stem] {
			return t
		}
	}
	return nil
}

// stems returns the bare forms of all that a town is called.
func (t *town) stems() map[string]bool {
	if t.bares == nil {
		t.bares = map[string]bool{bare(t.name): true}
		for _, other := range t.alternates {
			t.bares[bare(other)] = true
		}
	}
	return t.bares
}

func regionPeople(r *region, text string) float64 {
	people := regionShare * float64(peopleOf(r.towns))
	if t := namesake(r.towns, text); t != nil && t.population > 50_000 && (r.country() != "US" || r.key == "US.NY") {
		return min(namesakeShare*people, float64(t.population)/2)
	}
	return people
}

func (g *globe) districtNames() []name {
	var names []name
	for _, d := range g.townless { // all that is known is the region
		names = append(names, name{text: d.name, target: g.regionTarget(d.region), people: 10_000})
	}
	for _, d := range g.districts {
		people := float64(peopleOf(d.towns))
		n := name{text: d.name, target: g.areaTarget(d.row), people: areaShare * people}
		t := namesake(d.towns, d.name)
		switch _, radiusKm := middle(d.towns); {
		case d.name == "":
			continue
		case d.region.country() == "US": // nobody leaves out "County"
			names = append(names, name{text: bare(d.name), target: n.target, people: n.people * rareShare, use: atlas.Rare})
			n.text = fold.String(d.name)
			n.whole = true
		case t != nil && radiusKm < 20:
			n.target, n.people = t.row, max(t.fame(), n.people)
		case t != nil:
			n.people = min(n.people*namesakeShare, t.fame())
		}
		names = append(names, n)
	}
	return names
}

// fame is how many give a town as their location. A large one lends its name to the suburbs.
func (t *town) fame() float64 {
	people := float64(t.population) + float64(t.suburbs)/2
	if people == 0 && t.districtSeat {
		people = 25_000
	} else if people == 0 {
		people = min(20_000, max(300, float64(peopleOf(t.district.towns))/float64(len(t.district.towns))/2))
	}
	if t.kind == atlas.Section || t.borough {
		people /= 2
	}
	if t.kind == atlas.Capital {
		people *= 2
	}
	return people * math.Pow(people/100_000, 0.1)
}

func (g *globe) townNames(written map[string][]*unicode.RangeTable) []name {
	const listed, wellKnown, famous = 15_000, 150_000, 500_000
	var names []name
	for _, t := range g.towns {
		own := name{text: t.name, target: t.row, people: t.fame(), known: t.population >= wellKnown, listed: t.population >= listed}
		if t.country == "CN" && t.population < 3e6 { // many are spelled alike, and few write them so
			own.people /= 10
		}
		names = append(names, own)
		for _, own.text = range append(strings.FieldsFunc(t.name, func(r rune) bool { return r == '/' || r == ',' }), t.ascii) {
			own.text = strings.TrimSpace(own.text)
			names = append(names, own)
		}
		if rest := article.ReplaceAllString(t.ascii, ""); rest != t.ascii && len(rest) > 4 && g.native(t.country, "ar") {
			own.text = rest
			names = append(names, own)
		}
		words := " " + fold.String(t.name) + " "
		for _, other := range t.alternates {
			n := name{text: other, target: t.row, people: t.fame() * rareShare, use: atlas.Rare}
			switch script := scriptOf(other); {
			case notAName.MatchString(other) || script == nil:
				continue
			case script == unicode.Hiragana && t.population >= 50_000 && strings.HasSuffix(other, "市"),
				script != unicode.Latin && slices.Contains(written[t.country], script):
				n.people, n.use, n.listed = t.fame(), atlas.Usual, own.listed
			case script == unicode.Latin && strings.HasPrefix(words, " "+fold.String(other)+" "):
				n.people = own.people / 3
			case script == unicode.Latin && t.population >= listed && len(other) > 4:
				n.people = min(60_000, own.people*rareShare)
			case t.population < famous:
				continue
			}
			names = append(names, n)
		}
	}
	return names
}
