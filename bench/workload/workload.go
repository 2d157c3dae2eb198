// Package workload makes large, seeded inputs for benchmarks.
//
// A short file repeated would flatter the caches, so a large workload joins the
// head of one post to the tail of another. The same seed gives the same posts.
package workload

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"geokde/engine/corpus"
)

// Post is a document with its author, profile and geotag.
type Post struct {
	User, Text, Location, Lang string
	Lat, Lon                   float64
}

// Posts is a stream that gives the same posts each time it is read.
type Posts = iter.Seq[Post]

// Load reads the posts of geotagged corpora.
func Load(ctx context.Context, paths ...string) ([]Post, error) {
	convert := func(_ context.Context, docs []corpus.Document, out *[]Post) error {
		*out = (*out)[:0]
		for i := range docs {
			d := &docs[i]
			*out = append(*out, Post{oneLine(d.User), oneLine(d.Text), oneLine(d.Location), oneLine(d.Lang), d.Geotag.Lat, d.Geotag.Lon})
		}
		return nil
	}
	var posts []Post
	_, err := corpus.Read(ctx, paths, corpus.Options{Geotags: true},
		func() func(context.Context, []corpus.Document, *[]Post) error { return convert },
		func(out *[]Post) error {
			posts = append(posts, *out...)
			return nil
		})
	if err == nil && len(posts) == 0 {
		err = fmt.Errorf("%s holds no posts: give a corpus with text and coordinates", strings.Join(paths, ", "))
	}
	return posts, err
}

// oneLine makes a value safe for the formats that have no quoting.
func oneLine(value []byte) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || r == '\n' || r == '\r' {
			return ' '
		}
		return r
	}, string(value))
}

// Splice makes n posts, each the head of one source joined to the tail of another, so that the mean
// length stays that of the sources. The author, profile and geotag are the head's.
func Splice(sources []Post, n int, seed uint64) Posts {
	return func(yield func(Post) bool) {
		random := rand.New(rand.NewPCG(seed, 1))
		for range n {
			post, tail, share := sources[random.IntN(len(sources))], sources[random.IntN(len(sources))].Text, random.Float64()
			post.Text = join(post.Text, tail, share)
			if !yield(post) {
				return
			}
		}
	}
}

// join gives the first share of head and the rest of tail.
func join(head, tail string, share float64) string {
	return strings.TrimSpace(head[:boundary(head, share)] + " " + strings.TrimLeft(tail[boundary(tail, share):], " "))
}

// boundary is the end of the word at a share of the text. Scripts without spaces are cut between characters.
func boundary(text string, share float64) int {
	at := int(share * float64(len(text)))
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	for i, r := range text[at:] {
		if r == ' ' || r >= 0x0E00 && unicode.IsLetter(r) && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			return at + i
		}
	}
	return len(text)
}

// WithAuthors deals the posts out to so many authors in turn, so that no author's posts are together.
func WithAuthors(posts Posts, authors int) Posts {
	return rewrite(posts, 0, func(post *Post, i int, _ *rand.Rand) { post.User = "u" + strconv.Itoa(i%authors) })
}

// Growing adds to each post a word that is new half of the time, so that the vocabulary grows
// in proportion to the corpus. Real vocabularies grow more slowly.
func Growing(posts Posts, seed uint64) Posts {
	return rewrite(posts, seed, func(post *Post, i int, random *rand.Rand) {
		if random.IntN(2) == 0 {
			i = random.IntN(i + 1)
		}
		post.Text += " zq" + latin.spell(i)
	})
}

func rewrite(posts Posts, seed uint64, change func(post *Post, i int, random *rand.Rand)) Posts {
	return func(yield func(Post) bool) {
		random, i := rand.New(rand.NewPCG(seed, 2)), 0
		var changed Post
		for changed = range posts {
			if change(&changed, i, random); !yield(changed) {
				return
			}
			i++
		}
	}
}
