package corpus

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"geokde/engine/post"
)

func dataFolder(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("GEOKDE_DATA")
	if folder == "" {
		t.Skip("GEOKDE_DATA is not set")
	}
	return filepath.Join(folder, name)
}

func TestRealDumps(t *testing.T) {
	folder := dataFolder(t, "dumps")
	expected, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	must(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		name, want, _ := strings.Cut(row, "\t")
		r := readInChunks(t, list(filepath.Join(folder, name)), Options{}, 0)
		must(t, r.err)
		first, _, _ := strings.Cut(r.docs[0], "|")
		last, _, _ := strings.Cut(r.docs[len(r.docs)-1], "|")
		if got := fmt.Sprintf("%d\t%d\t%d\t%s\t%s", len(r.docs), r.summary.Skipped.Total(), r.summary.Unreadable, first, last); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestRealCorporaGiveEachLineAsItStands(t *testing.T) {
	files, err := Expand(list(dataFolder(t, "corpora")))
	must(t, err)
	for _, file := range files {
		packed, err := os.Open(file)
		must(t, err)
		unpacked, err := gzip.NewReader(packed)
		must(t, err)
		content, err := io.ReadAll(unpacked)
		must(t, err)
		must(t, packed.Close())
		rows := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
		column := slices.Index(strings.Split(rows[0], "\t"), "text")
		if rows = rows[1:]; column < 0 {
			continue
		}
		r := readInChunks(t, list(file), Options{}, 0)
		if r.err != nil || len(r.docs) != len(rows) {
			t.Fatalf("%s: %d documents from %d rows, %v", file, len(r.docs), len(rows), r.err)
		}
		for i, row := range rows {
			text := strings.Split(row, "\t")[column]
			if post.Missing([]byte(text)) {
				text = ""
			}
			if want := fmt.Sprintf("%d|%s|", i+1, text); !strings.HasPrefix(r.docs[i]+"|", want) {
				t.Fatalf("%s: got %q, want %q", file, r.docs[i], want)
			}
		}
	}
}
