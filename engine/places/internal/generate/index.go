package main

import (
	_ "embed"
	"errors"
	"math"
	"os"
	"slices"
	"strings"

	"geokde/engine/places/internal/atlas"
	"geokde/engine/places/internal/fold"
)

//go:embed tables/words.txt
var wordTable string

// How many people would write a word with no place in mind, on the scale of the places' weights.
const (
	stopPeople   = 5e6
	fillerPeople = 5e6
	jokePeople   = 2e6
	commonPeople = 40_000
	knownPeople  = 3000
)

// profileLength is where Twitter cuts a location off.
const profileLength = 30

// index has the senses of each folded name.
type index map[string][]atlas.Sense

func keyOf(folded string) string { return strings.ReplaceAll(folded, " ", "") }

// add keeps one sense for each meaning: the heaviest weight, and the commonest use.
func (x index) add(folded string, target int, people float64, use atlas.Use) {
	key := keyOf(folded)
	if len(key) < 2 && target != atlas.NoPlace {
		return
	}
	s := atlas.Sense{Target: target, Weight: float32(math.Log(max(1, people))), Use: use, Spaced: key != folded}
	i := slices.IndexFunc(x[key], func(o atlas.Sense) bool { return o.Target == target })
	if i < 0 {
		x[key] = append(x[key], s)
		return
	}
	old := &x[key][i]
	s.Spaced = s.Spaced || old.Spaced
	if s.Weight > old.Weight {
		*old = s
	}
	old.Spaced = s.Spaced
}

func (g *globe) index(from sources, names []name) (index, error) {
	x := index{}
	inNames, known := map[string]bool{}, map[string]bool{}
	for _, n := range names {
		folded := fold.String(n.text)
		x.add(folded, n.target, n.people, n.use)
		if stem := bare(n.text); stem != folded && !n.whole && n.use != atlas.Rare && len(stem) > 3 {
			share := 1.0
			if n.target < len(g.towns) && scriptOf(stem) == scripts[0] { // Kansas is not Kansas City
				share = 0.05
			}
			x.add(stem, n.target, share*n.people, n.use)
		}
		if letters := []rune(n.text); len(letters) > profileLength {
			x.add(fold.String(string(letters[:profileLength])), n.target, n.people, n.use)
		}
		if key := fold.Skeleton(nil, []byte(keyOf(folded))); key != nil && n.target < len(g.towns) && n.listed {
			x.add(string(key), n.target, n.people, atlas.Rare)
		}
		for word := range strings.FieldsSeq(folded) {
			inNames[word] = true
		}
		known[folded] = known[folded] || n.known
	}
	g.favourWholes(x)
	stop, common, err := ordinaryWords(from)
	if err != nil {
		return nil, err
	}
	for kind, words := range entries(wordTable) {
		for _, word := range words {
			// Beside another word, some are abbreviated.
			for _, folded := range []string{fold.String(word), strings.TrimPrefix(fold.String("x "+word), "x ")} {
				if kind == "filler" {
					x.add(folded, atlas.NoPlace, fillerPeople, atlas.Filler)
				} else {
					x.add(folded, atlas.NoPlace, jokePeople, atlas.Usual)
				}
			}
		}
	}
	for word := range stop {
		x.add(word, atlas.NoPlace, stopPeople, atlas.Usual)
	}
	for word := range common {
		if !known[word] && (inNames[word] || x[word] != nil) {
			x.add(word, atlas.NoPlace, commonPeople, atlas.Usual)
		}
	}
	for word, isKnown := range known {
		if isKnown && (len(word) < 6 || common[word]) && !strings.Contains(word, " ") {
			x.add(word, atlas.NoPlace, knownPeople, atlas.Usual)
		}
	}
	return x, nil
}

// favourWholes makes a name that a city shares with its country or US state mean that: Mexico, Panama, Oklahoma.
func (g *globe) favourWholes(x index) {
	const lead = 2.5
	rows := byRow(g.towns)
	for _, senses := range x {
		for i, s := range senses {
			if s.Target >= len(rows) || len(senses) == 1 {
				continue
			}
			t := rows[s.Target]
			whole := g.countryTarget(t.country)
			if t.country == "US" && t.admin1 != "NY" && t.admin1 != "DC" {
				whole = g.regionTarget(t.region)
			}
			if j := slices.IndexFunc(senses, func(o atlas.Sense) bool { return o.Target == whole }); j >= 0 && 2*t.population < g.populations[t.country] {
				senses[i].Weight = min(s.Weight, senses[j].Weight-lead)
			}
		}
	}
}

// ordinaryWords returns, folded, the grammatical and the everyday words of the languages of most profiles.
func ordinaryWords(from sources) (stop, common map[string]bool, err error) {
	stop, common = map[string]bool{}, map[string]bool{}
	var lists map[string][]string
	english, err := os.ReadFile(from.deb("usr/share/dict/american-english-small"))
	if err := errors.Join(err, readJSON(from.npm("stopwords-iso/stopwords-iso.json"), &lists)); err != nil {
		return nil, nil, err
	}
	for word := range strings.FieldsSeq(string(english)) {
		if word == strings.ToLower(word) && !strings.Contains(word, "'") {
			common[fold.String(word)] = true
		}
	}
	for _, word := range lists["en"] {
		// That list has every country's domain.
		if common[word] && (len(word) > 2 || strings.Contains(" am an as at be by do go hi if in is it me my no oh ok on or so to up we ", " "+word+" ")) {
			stop[word] = true
		}
	}
	for _, language := range []string{"es", "pt", "fr", "de", "it", "id", "tr", "tl", "nl", "ar", "ru", "hi", "sw"} {
		everyday, err := everydayWords(from, strings.Replace(language, "tl", "fil", 1))
		if err != nil {
			return nil, nil, err
		}
		for _, word := range slices.Concat(lists[language], everyday) {
			common[fold.String(word)] = true
		}
	}
	for word := range strings.FieldsSeq("el los las lo un una um uma tu su te se es na nas nos por con com que di du le les et") {
		stop[word] = true
	}
	return stop, common, nil
}
