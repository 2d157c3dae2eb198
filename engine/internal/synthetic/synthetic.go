// Package synthetic makes geotagged posts for tests. A seed gives the same posts on every CPU.
package synthetic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine/geo"
)

// Post is one row of a corpus.
type Post struct {
	User string
	geo.Point
	Text, Location, Lang string
	Zone                 string // a further field, which tells the town
}

// World is a set of towns, each with words of its own. Earlier towns have more authors.
type World struct {
	Towns  []geo.Point
	Spread float64 // how many degrees authors live from their town, at most
}

// Globe has towns on every inhabited continent, some of them near one another.
func Globe() World {
	return World{Spread: 0.6, Towns: []geo.Point{
		{Lat: 40.7, Lon: -74}, {Lat: 35.7, Lon: 139.7}, {Lat: 51.5, Lon: -0.1}, {Lat: -23.5, Lon: -46.6},
		{Lat: 34.1, Lon: -118.2}, {Lat: -6.2, Lon: 106.8}, {Lat: 48.9, Lon: 2.3}, {Lat: 19.4, Lon: -99.1},
		{Lat: 6.5, Lon: 3.4}, {Lat: 41.9, Lon: -87.6}, {Lat: -33.9, Lon: 151.2}, {Lat: 28.6, Lon: 77.2},
	}}
}

// Name is a word that only a town's profiles use.
func Name(town int) string { return spell("burg", town) }

// LocalWord is the n-th commonest of a town's own words.
func LocalWord(town, n int) string { return spell(spell("lo", town)+"x", n) }

// CommonWord is the n-th commonest of the words that every town uses.
func CommonWord(n int) string { return spell("co", n) }

// spell writes a number in letters, since tokenizers and training treat digits apart.
func spell(prefix string, n int) string {
	return prefix + strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(n))
}

// Posts returns the posts of some authors, author by author. Most words say
// nothing of place, and some words, profiles and languages mislead.
func (w World) Posts(seed uint64, authors, postsEach int) []Post {
	const commonWords, localWords = 200, 16
	random := rand.New(rand.NewPCG(seed, 0))
	skewed := func(n int) int { return random.IntN(1 + random.IntN(n)) }
	anyTown := func() int { return min(random.IntN(len(w.Towns)), random.IntN(2*len(w.Towns))) }
	posts := make([]Post, 0, authors*postsEach)
	for author := range authors {
		town := anyTown()
		usuallyOwn := func() int {
			if random.IntN(5) == 0 {
				return anyTown()
			}
			return town
		}
		post := Post{User: fmt.Sprintf("u%d-%d", seed, author), Point: w.near(random, w.Towns[town]), Zone: spell("zone", town)}
		post.Lang = []string{"en", "ja", "id", "pt"}[usuallyOwn()%4]
		if random.IntN(3) > 0 {
			post.Location = Name(usuallyOwn())
		}
		for range postsEach {
			words := make([]string, 2+random.IntN(8))
			for i := range words {
				if words[i] = CommonWord(skewed(commonWords)); random.IntN(5) == 0 {
					words[i] = LocalWord(usuallyOwn(), skewed(localWords))
				}
			}
			post.Text = strings.Join(words, " ")
			posts = append(posts, post)
		}
	}
	return posts
}

// near works in whole ten-thousandths of a degree, which every CPU rounds alike.
func (w World) near(random *rand.Rand, town geo.Point) geo.Point {
	const degree = 10_000
	whole := func(degrees float64) int { return int(math.Round(degrees * degree)) }
	offset := func() int { return random.IntN(whole(w.Spread)+1) - random.IntN(whole(w.Spread)+1) }
	lat, lon := whole(town.Lat)+offset(), whole(town.Lon)+offset()
	if lon < -180*degree || lon > 180*degree {
		lon = (lon+540*degree)%(360*degree) - 180*degree
	}
	return geo.Point{Lat: float64(min(max(lat, -90*degree), 90*degree)) / degree, Lon: float64(lon) / degree}
}

// TSV is the posts as a table with a header.
func TSV(posts []Post) []byte {
	table := []byte("user\tlat\tlon\ttext\tlocation\tlang\tzone\n")
	for _, p := range posts {
		table = fmt.Appendf(table, "%s\t%g\t%g\t%s\t%s\t%s\t%s\n", p.User, p.Lat, p.Lon, p.Text, p.Location, p.Lang, p.Zone)
	}
	return table
}

// File writes the posts to a file that lasts as long as the test, and returns its path.
func File(t testing.TB, posts []Post) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "posts.tsv")
	if err := os.WriteFile(path, TSV(posts), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
