package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	"reddit":  {0, 1400, 200},
	"india":   {0, 340_000, tweetWords},
	"mixed":   {0, 250_000, tweetWords},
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
	return l.written(name+".tsv.gz", func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		return cmp.Or(workload.Write(packed, "tsv", workload.Synthetic(max(fewest, l.scaled(n)), standIn.words, xxhash.Sum64String(name)%million)), packed.Close())
	})
}

// unpacked is the text of a corpus.
func (l *lab) unpacked(corpus string) string {
	var text strings.Builder
	l.check(withFile(l.corpus(corpus), func(file *os.File) error {
		packed, err := gzip.NewReader(file)
		if err == nil {
			_, err = io.Copy(&text, packed)
		}
		return err
	}))
	return text.String()
}

func withFile(path string, use func(*os.File) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

func (l *lab) load(corpus string) []workload.Post {
	if l.loaded[corpus] == nil {
		if posts, err := parseCorpus(l.unpacked(corpus)); l.check(err) {
			l.loaded[corpus] = posts
		}
	}
	return l.loaded[corpus]
}

// parseCorpus reads TSV with a header and no quoting. It does not use geokde's reader,
// since the peers must get the text as it was written, and the truth must not depend on what is measured.
func parseCorpus(text string) ([]workload.Post, error) {
	header, rows, _ := strings.Cut(text, "\n")
	columns, posts := strings.Split(header, "\t"), make([]workload.Post, 0, strings.Count(rows, "\n"))
	for row := range strings.Lines(rows) {
		var post workload.Post
		row = strings.TrimSuffix(row, "\n")
		for _, column := range columns {
			var cell string
			var err error
			switch cell, row, _ = strings.Cut(row, "\t"); column {
			case "user":
				post.User = cell
			case "text":
				post.Text = cell
			case "location":
				post.Location = cell
			case "lang":
				post.Lang = cell
			case "lat":
				post.Lat, err = strconv.ParseFloat(cell, 64)
			case "lon":
				post.Lon, err = strconv.ParseFloat(cell, 64)
			}
			if err != nil {
				return nil, fmt.Errorf("a corpus's row %d: %w", len(posts)+1, err)
			}
		}
		posts = append(posts, post)
	}
	return posts, nil
}

// exported is a whole corpus in another format.
func (l *lab) exported(corpus, format string) string {
	return l.written(corpus+"."+format, func(w io.Writer) error { return workload.Write(w, format, slices.Values(l.load(corpus))) })
}

// recipe makes workloads of any size. A smaller one is a prefix of a larger.
type recipe struct {
	name    string
	corpora []string
	change  func(posts workload.Posts, n int) workload.Posts
}

var (
	worldHeldOut   = []string{"world-dev", "world-test"}
	tweets         = recipe{name: "tweets", corpora: worldHeldOut}
	topicalCorpora = []string{"india-dump", "mixed-dump"}
	topical        = recipe{name: "topical", corpora: topicalCorpora}
	timelines      = recipe{name: "timelines", corpora: []string{"geotext-test"}}
	growing        = recipe{name: "growing", corpora: []string{"world-train"}, change: func(posts workload.Posts, _ int) workload.Posts {
		return workload.Growing(posts, seed)
	}}
)

// authorsOfTwo is posts of which each author has two.
var authorsOfTwo = recipe{name: "authors", corpora: topicalCorpora, change: func(posts workload.Posts, n int) workload.Posts {
	return workload.WithAuthors(posts, max(1, n/2))
}}

// posts is empty after an error.
func (l *lab) posts(r recipe, n int) workload.Posts {
	var sources []workload.Post
	for _, corpus := range r.corpora {
		sources = append(sources, l.load(corpus)...)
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
