package corpus

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// result is all that a run reports.
type result struct {
	docs     []string // as show prints them
	summary  Summary
	warnings []string
	rejects  string
	err      error
}

// show prints a document's id and text, and then whatever else it has.
func show(d Document) string {
	s := fmt.Sprintf("%s|%s", d.ID, d.Text)
	for i, value := range [][]byte{d.User, d.Location, d.Lang, d.Raw} {
		if len(value) > 0 {
			s += fmt.Sprintf("|%s=%s", []string{"user", "from", "lang", "raw"}[i], value)
		}
	}
	if len(d.Features)+len(d.Kept) > 0 {
		s += fmt.Sprintf("|%q%q", d.Features, d.Kept)
	}
	if d.Geotagged {
		s += fmt.Sprintf("|at=%.6g,%.6g", d.Geotag.Lat, d.Geotag.Lon)
	}
	if d.Timed {
		s += "|time=" + time.Unix(d.Time, 0).UTC().Format(time.RFC3339)
	}
	if len(d.Handle)+len(d.Mentions) > 0 {
		s += fmt.Sprintf("|@%s%s", d.Handle, d.Mentions)
	}
	if d.Retweet {
		s += "|retweet"
	}
	return s
}

// readInChunks reads files in chunks of the given size, or of the usual one if that is 0.
func readInChunks(t testing.TB, files []string, opts Options, size int) (r result) {
	t.Helper()
	var rejects bytes.Buffer
	opts.Rejects, opts.Warn = &rejects, func(message string) { r.warnings = append(r.warnings, message) }
	p, err := newPlan(opts)
	if err != nil {
		return result{err: err}
	}
	if size > 0 {
		p.lineChunk, p.jsonChunk = size, size
	}
	workers := make([]worker, p.Workers)
	for i := range workers {
		workers[i].work = func(context.Context, *batch) error { return nil }
	}
	r.summary, r.err = p.run(context.Background(), files, workers, func(b *batch) error {
		for _, doc := range b.docs {
			r.docs = append(r.docs, show(doc))
		}
		return nil
	})
	r.rejects = rejects.String()
	if s := r.summary; s.Records != s.Documents+s.Skipped.Total()+s.Unreadable || s.Documents != int64(len(r.docs)) {
		t.Errorf("%d documents do not add up with %+v", len(r.docs), s)
	}
	return r
}

// write makes files in a fresh working folder, from names and contents in turn, and returns their names.
func write(t *testing.T, namesAndContents ...string) (names []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(namesAndContents, 2) {
		must(t, os.MkdirAll(filepath.Dir(pair[0]), 0o755))
		must(t, os.WriteFile(pair[0], []byte(pair[1]), 0o644))
		names = append(names, pair[0])
	}
	return names
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fileCase is a file and what reading it must give.
type fileCase struct {
	name, content string
	opts          Options

	docs     []string
	skipped  Skipped
	problems []string // a part of each
	rejects  string   // checked if set
	warning  string   // a part of the only one
	err      string   // a part of it
}

// checkCases reads each file with several chunk sizes and worker counts, which must not matter.
func checkCases(t *testing.T, cases map[string]fileCase) {
	t.Helper()
	for title, c := range cases {
		t.Run(title, func(t *testing.T) {
			if c.name == "" {
				c.name = "input"
			}
			files := write(t, c.name, c.content)
			for i, size := range []int{0, 1, 23, 100} {
				c.opts.Workers = 1 + i
				c.check(t, readInChunks(t, files, c.opts, size))
			}
		})
	}
}

func (c fileCase) check(t *testing.T, r result) {
	t.Helper()
	if c.err != "" {
		if r.err == nil || !strings.Contains(r.err.Error(), c.err) {
			t.Fatalf("error %v, want one with %q", r.err, c.err)
		}
		return
	}
	must(t, r.err)
	if !slices.Equal(r.docs, c.docs) {
		t.Fatalf("documents\n got %.200q\nwant %.200q\n%+v", r.docs, c.docs, r.summary)
	}
	if r.summary.Skipped != c.skipped {
		t.Fatalf("skipped %+v, want %+v", r.summary.Skipped, c.skipped)
	}
	if !slices.EqualFunc(r.summary.Problems, c.problems, func(p Problem, part string) bool { return strings.Contains(p.String(), part) }) {
		t.Fatalf("problems %q, want %q", r.summary.Problems, c.problems)
	}
	if c.rejects != "" && r.rejects != c.rejects {
		t.Fatalf("rejects %q, want %q", r.rejects, c.rejects)
	}
	if len(r.warnings) != boolToInt(c.warning != "") || c.warning != "" && !strings.Contains(r.warnings[0], c.warning) {
		t.Fatalf("warnings %q, want %q", r.warnings, c.warning)
	}
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

func list(each ...string) []string { return each }

var geotags = Options{Geotags: true}
