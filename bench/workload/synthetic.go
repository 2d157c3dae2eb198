package workload

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// script spells numbers as words.
type script struct {
	first   rune // of a run of letters
	letters int
	space   string
}

var (
	latin      = script{'a', 26, " "}
	cyrillic   = script{'а', 32, " "}
	arabic     = script{'ب', 19, " "}
	devanagari = script{'क', 20, " "}
	han        = script{'一', 2000, ""}
	thai       = script{'ก', 46, ""}
)

// spell gives each number a word of its own, and small numbers short ones.
func (s script) spell(number int) string {
	var word []rune
	for number++; number > 0; number = (number - 1) / s.letters {
		word = append(word, s.first+rune((number-1)%s.letters))
	}
	return string(word)
}

// languages are made up; each borrows a real one's code, script and rough whereabouts.
var languages = [...]struct {
	code     string
	script   script
	lat, lon float64
}{
	{"en", latin, 39, -95}, {"es", latin, 20, -100}, {"pt", latin, -15, -48}, {"de", latin, 50, 10},
	{"id", latin, -4, 110}, {"sw", latin, -2, 34}, {"ru", cyrillic, 55, 45}, {"ar", arabic, 26, 40},
	{"hi", devanagari, 23, 78}, {"zh", han, 32, 112}, {"th", thai, 16, 101},
}

const (
	towns           = 12 * len(languages)
	wordsOfLanguage = 100_000
	wordsOfTown     = 300
	postsOfAuthor   = 3
)

// Synthetic makes n posts of about so many words, in made-up languages of six scripts. Word frequencies
// follow Zipf's law, and each town has words of its own. Every seed draws from the same world, with other
// authors: train on one seed and test on another.
func Synthetic(n, words int, seed uint64) Posts {
	return func(yield func(Post) bool) {
		random := rand.New(rand.NewPCG(seed, 3))
		var author Post
		var town int
		for i := range n {
			if i%postsOfAuthor == 0 {
				town = random.IntN(towns)
				author = resident(town, random)
				author.User = "s" + strconv.FormatUint(seed, 10) + "u" + strconv.Itoa(i/postsOfAuthor)
			}
			post := author
			post.Text = sentence(town, 1+random.IntN(2*words-1), random)
			if !yield(post) {
				return
			}
		}
	}
}

func resident(town int, random *rand.Rand) Post {
	language, site := &languages[town%len(languages)], rand.New(rand.NewPCG(uint64(town), 4))
	near := func(centre float64) float64 {
		return math.Round((centre+16*site.Float64()-8+0.4*random.NormFloat64())*100) / 100
	}
	post := Post{Lang: language.code, Lat: near(language.lat), Lon: near(language.lon)}
	if random.IntN(3) > 0 {
		post.Location = townWord(town, 0)
	}
	return post
}

func townWord(town, rank int) string {
	return languages[town%len(languages)].script.spell(len(languages)*wordsOfLanguage + town*wordsOfTown + rank)
}

func sentence(town, words int, random *rand.Rand) string {
	language := town % len(languages)
	script := languages[language].script
	zipf := func(n float64) int { return int(math.Pow(n, random.Float64())) - 1 }
	var text strings.Builder
	for range words {
		switch kind := random.IntN(100); {
		case kind < 8:
			text.WriteString(townWord(town, zipf(wordsOfTown)))
		case kind < 11:
			text.WriteString(" @" + latin.spell(random.IntN(1<<30)) + " ")
		case kind < 13:
			text.WriteString(" https://example.org/" + latin.spell(random.IntN(1<<30)) + " ")
		case kind < 16:
			text.WriteRune('😀' + rune(zipf(64)))
		default:
			text.WriteString(script.spell(zipf(wordsOfLanguage)*len(languages) + language))
		}
		text.WriteString(script.space)
	}
	return strings.TrimSpace(text.String())
}
