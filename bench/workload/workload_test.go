package workload

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestJoinCutsAtBoundaries(t *testing.T) {
	for _, c := range []struct {
		head, tail string
		share      float64
		want       string
	}{
		{"one two three four", "alpha beta gamma delta", 0.5, "one two three delta"},
		{"one two", "alpha beta", 0, "one beta"},
		{"привет всем вам", "γεια σας φίλοι", 0.1, "привет σας φίλοι"},
		{"今日は晴れだ", "明天会下雨吗", 0.5, "今日は 下雨吗"},
		{"今日は晴れだ", "", 0.4, "今日は"},
		{"", "", 0.5, ""},
	} {
		if got := join(c.head, c.tail, c.share); got != c.want {
			t.Errorf("join(%q, %q, %v) = %q, want %q", c.head, c.tail, c.share, got, c.want)
		}
	}
}

func TestASeedDecidesThePosts(t *testing.T) {
	sources := slices.Collect(Synthetic(50, 10, 1))
	for name, seeded := range map[string]func(uint64) Posts{
		"synthetic": func(seed uint64) Posts { return Synthetic(200, 10, seed) },
		"spliced":   func(seed uint64) Posts { return Splice(sources, 200, seed) },
		"growing":   func(seed uint64) Posts { return Growing(Splice(sources, 200, 1), seed) },
	} {
		posts := seeded(1)
		first := slices.Collect(posts)
		if len(first) != 200 || !slices.Equal(first, slices.Collect(posts)) || slices.Equal(first, slices.Collect(seeded(2))) {
			t.Errorf("%s: %d posts, which must repeat with one seed and differ with another", name, len(first))
		}
	}
}

func TestSpliceMakesNewTextsOfTheSameLength(t *testing.T) {
	const few, many = 1000, 20_000
	sources, sourceBytes := slices.Collect(Synthetic(few, 14, 1)), 0
	for _, post := range sources {
		sourceBytes += len(post.Text)
	}
	distinct, splicedBytes := map[string]bool{}, 0
	for post := range Splice(sources, many, 1) {
		if !utf8.ValidString(post.Text) {
			t.Fatalf("%q is cut inside a character", post.Text)
		}
		distinct[post.Text] = true
		splicedBytes += len(post.Text)
	}
	if ratio := float64(splicedBytes) / many / (float64(sourceBytes) / few); len(distinct) < many*85/100 || ratio < 0.97 || ratio > 1.03 {
		t.Errorf("%d distinct texts of %d, %.2f times as long as their sources", len(distinct), many, ratio)
	}
}

func TestGrowingKeepsAddingWords(t *testing.T) {
	vocabulary := func(n int) int {
		words := map[string]bool{}
		for post := range Growing(Splice([]Post{{Text: "same"}}, n, 1), 1) {
			words[post.Text] = true
		}
		return len(words)
	}
	if small, large := vocabulary(1000), vocabulary(10_000); small < 500 || large < 9*small {
		t.Errorf("%d words in 1,000 posts, and %d in 10,000", small, large)
	}
}

func TestWithAuthorsDealsInTurn(t *testing.T) {
	var users []string
	for post := range WithAuthors(Synthetic(5, 3, 1), 3) {
		users = append(users, post.User)
	}
	if got := strings.Join(users, " "); got != "u0 u1 u2 u0 u1" {
		t.Error(got)
	}
}

func TestPeersFormats(t *testing.T) {
	posts := slices.Values([]Post{{Lat: -0.5, Lon: 34.06, Text: "It's ÜBER-cool, @you #1 🙂 नमस्ते"}, {Lat: 2, Lon: -3, Text: "?!"}})
	for format, want := range map[string]string{
		"geoloc":        "-0.5,34.06,it's,über,cool,@you,#1,नमस्ते\n2,-3\n",
		"geoloc-docs":   "it's,über,cool,@you,#1,नमस्ते\n\n",
		"fasttext":      "__label__-1_34 it's über cool @you #1 नमस्ते\n__label__2_-3\n",
		"fasttext-docs": "it's über cool @you #1 नमस्ते\n\n",
	} {
		var got bytes.Buffer
		if err := Write(&got, format, posts); err != nil || got.String() != want {
			t.Errorf("%s: %q, error %v; want %q", format, &got, err, want)
		}
	}
}

func TestGeokdeReadsBackWhatWasWritten(t *testing.T) {
	posts := slices.Collect(Synthetic(300, 10, 1))
	posts[7].Text, posts[8].Text = `"a quote that never ends, é`, `back\slash "and" comma,`
	for _, format := range []string{"tsv", "csv", "jsonl", "parquet", "v1.1"} {
		var file bytes.Buffer
		path := filepath.Join(t.TempDir(), "posts")
		if err := Write(&file, format, slices.Values(posts)); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Load(t.Context(), path); err != nil || !slices.Equal(got, posts) {
			t.Errorf("%s: %d posts came back, or changed; error %v", format, len(got), err)
		}
	}
}
