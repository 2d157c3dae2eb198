// Package languages tells where each widely spoken language is written, and which words are common in it.
// It is for training: its figures are rough, and serve where a corpus has no posts in a language.
package languages

import (
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/places"
	"geokde/engine/places/internal/atlas"
)

//go:embed data/languages.txt.gz
var packed string

// Language is a written language.
type Language struct {
	Code     string   // ISO 639-1 where there is one, and else 639-3
	Aliases  []string // what platforms call it otherwise, such as Twitter's "in" and "iw"
	Speakers []Speakers
	Words    []Word // commonest first
}

// Speakers are the people of one place who write a language as their main one.
type Speakers struct {
	Country string
	Region  places.RegionID // NoRegion where they live all over the country
	People  int
}

// Word is a word in lower case and NFC. In a script without spaces it can be a short phrase.
type Word struct {
	Text      string
	Frequency float64 // a language's sum to 1
}

// All unpacks the languages, in order of code.
func All() []Language {
	var all []Language
	for lines := range slices.Chunk(slices.Collect(strings.Lines(atlas.Unpack(packed))), 3) {
		codes := strings.Fields(lines[0])
		l := Language{Code: codes[0], Aliases: codes[1:]}
		for key, people := range counted(lines[1]) {
			region, _ := places.RegionByKey(key)
			l.Speakers = append(l.Speakers, Speakers{key[:2], region, people})
		}
		total := 0
		for text, count := range counted(lines[2]) {
			l.Words, total = append(l.Words, Word{text, float64(count)}), total+count
		}
		for i := range l.Words {
			l.Words[i].Frequency /= float64(total)
		}
		all = append(all, l)
	}
	return all
}

// counted yields the texts and numbers that alternate in a line.
func counted(line string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for pair := range slices.Chunk(strings.Fields(line), 2) {
			if n, err := strconv.Atoi(pair[1]); err != nil {
				panic(err) // only a damaged program embeds such
			} else if !yield(pair[0], n) {
				return
			}
		}
	}
}
