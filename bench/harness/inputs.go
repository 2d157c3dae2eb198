package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"geokde/bench/workload"
)

const (
	seed       = 7
	tweetWords = 14
	million    = 1_000_000
)

// standIns gives each corpus's synthetic stand-in: its training and held-out documents, and their words.
var standIns = map[string]struct{ train, heldOut, words int }{
	"world":   {600_000, 10_000, tweetWords},
	"stream":  {40_000, 10_000, tweetWords},
	"bcms":    {40_000, 40_000, tweetWords},
	"geotext": {2000, 2000, 450},
}

// corpus returns the file of a name such as "world-train".
func (l *lab) corpus(name string) string {
	if l.data != "" {
		return filepath.Join(l.data, "corpora", name+".tsv.gz")
	}
	family, split, _ := strings.Cut(name, "-")
	standIn := standIns[family]
	n := standIn.heldOut
	if split == "train" {
		n = standIn.train
	}
	const fewest = 600
	return l.written(name+".tsv", func(w io.Writer) error {
		return workload.Write(w, "tsv", workload.Synthetic(max(fewest, l.scaled(n)), standIn.words, xxhash.Sum64String(name)%million))
	})
}

func (l *lab) load(corpus string) []workload.Post {
	if l.loaded[corpus] == nil {
		if posts, err := workload.Load(l.ctx, l.corpus(corpus)); l.check(err) {
			l.loaded[corpus] = posts
		}
	}
	return l.loaded[corpus]
}

// exported is a whole corpus in another format.
func (l *lab) exported(corpus, format string) string {
	return l.written(corpus+"."+format, func(w io.Writer) error { return workload.Write(w, format, slices.Values(l.load(corpus))) })
}

// recipe makes workloads of any size. A smaller one is a prefix of a larger.
type recipe struct {
	name    string
	corpora []string
	pick    func([]workload.Post) []workload.Post
	change  func(posts workload.Posts, n int) workload.Posts
}

var (
	worldHeldOut = []string{"world-dev", "world-test"}
	tweets       = recipe{name: "tweets", corpora: worldHeldOut}
	nonLatin     = recipe{name: "non-latin", corpora: worldHeldOut, pick: workload.NonLatin}
	profiles     = recipe{name: "profiles", corpora: []string{"stream-dev", "stream-test"}}
	timelines    = recipe{name: "timelines", corpora: []string{"geotext-test"}}
	growing      = recipe{name: "growing", corpora: []string{"world-train"}, change: func(posts workload.Posts, _ int) workload.Posts {
		return workload.Growing(posts, seed)
	}}
)

// byAuthors is tweets of which each author has so many.
func byAuthors(each int) recipe {
	return recipe{name: fmt.Sprint("authors-", each), corpora: worldHeldOut, change: func(posts workload.Posts, n int) workload.Posts {
		return workload.WithAuthors(posts, max(1, n/each))
	}}
}

// posts is empty after an error.
func (l *lab) posts(r recipe, n int) workload.Posts {
	var sources []workload.Post
	for _, corpus := range r.corpora {
		sources = append(sources, l.load(corpus)...)
	}
	if r.pick != nil {
		sources = r.pick(sources)
	}
	if len(sources) == 0 {
		l.check(fmt.Errorf("the corpora hold no posts for the workload %q", r.name))
		n = 0
	}
	posts := workload.Splice(sources, n, seed)
	if r.change != nil {
		return r.change(posts, n)
	}
	return posts
}

// workload is a file of n posts.
func (l *lab) workload(r recipe, n int, format string) string {
	return l.written(fmt.Sprintf("%s-%d.%s", r.name, n, format), func(w io.Writer) error { return workload.Write(w, format, l.posts(r, n)) })
}
