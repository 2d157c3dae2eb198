package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func compress[W io.WriteCloser](t testing.TB, content string, open func(io.Writer) (W, error)) string {
	t.Helper()
	var out bytes.Buffer
	w, err := open(&out)
	must(t, err)
	_, err = io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

func gzipped(t testing.TB, content string) string {
	return compress(t, content, func(w io.Writer) (*gzip.Writer, error) { return gzip.NewWriter(w), nil })
}

func tarred(t testing.TB, namesAndContents ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		must(t, w.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
		_, err := io.WriteString(w, pair[1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func zipped(t testing.TB, namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		member, err := w.Create(pair[0])
		must(t, err)
		_, err = io.WriteString(member, pair[1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

// post is a line of JSON without an id.
func postLine(text string) string { return `{"text":"` + text + "\"}\n" }

// checkFilesAndPipes also reads each case from standard input, where nothing can be read at random.
func checkFilesAndPipes(t *testing.T, cases map[string]fileCase) {
	t.Helper()
	for title, c := range cases {
		c.name = "stdin"
		cases[title] = c
		t.Run(title+" from a pipe", func(t *testing.T) {
			c.opts.Stdin, c.opts.Workers = strings.NewReader(c.content), 3
			c.check(t, readInChunks(t, list(Stdin), c.opts, 0))
		})
	}
	checkCases(t, cases)
}

func TestCompressionsAndArchives(t *testing.T) {
	a, b := postLine("a"), postLine("b")
	bzipped, err := hex.DecodeString("425a6839314159265359b2594dfa000005d9800010100000102200044a200031064c4101a69ea0d0dc22c2fc5dc914e14242c96537e8") // of a
	must(t, err)
	zstandard := func(content string) string {
		return compress(t, content, func(w io.Writer) (*zstd.Encoder, error) { return zstd.NewWriter(w) })
	}
	// A frame that asks for a window of 1 GiB, as zstd --long=30 writes it, with one stored block.
	longWindow := "\x28\xb5\x2f\xfd\x00\xa0" + string([]byte{byte(len(b)<<3 | 1), 0, 0}) + b
	archive := tarred(t, "./x/1.json.gz", gzipped(t, a), "2.json", b+a)
	both, members := list("1|a", "2|b"), list("stdin/x/1.json.gz:1|a", "stdin/2.json:1|b", "stdin/2.json:2|a")
	nested := a
	for range 9 {
		nested = gzipped(t, nested)
	}
	checkFilesAndPipes(t, map[string]fileCase{
		"gzip":        {content: gzipped(t, a) + gzipped(t, b), docs: both},
		"bzip2":       {content: string(bzipped) + string(bzipped), docs: list("1|a", "2|a")},
		"xz":          {content: compress(t, a, xz.NewWriter) + compress(t, b, xz.NewWriter), docs: both},
		"zstd":        {content: "\x50\x2a\x4d\x18\x00\x00\x00\x00" + zstandard(a) + zstandard(b), docs: both},
		"tar":         {content: archive, docs: members},
		"tar.gz":      {content: gzipped(t, archive), docs: members},
		"joined tars": {content: tarred(t, "x/1.json.gz", gzipped(t, a)) + tarred(t, "2.json", b+a), docs: members},
		"zip":         {content: zipped(t, "x/", "", "x/1.json.gz", gzipped(t, a), "2.json", b+a), docs: members},
		"zip of one":  {content: zipped(t, "1.json", a+b), docs: both},
		"zip in tar":  {content: tarred(t, "x", zipped(t, "1.json.gz", gzipped(t, a)), "2.json", b+a), docs: members},
		"account archive": {
			content: zipped(t, "data/like.js", `window.YTD.like.part0 = [{"like":{"fullText":"theirs"}}]`,
				"data/tweets.js", `window.YTD.tweets.part0 = [{"tweet":{"id":"5","full_text":"mine"}}]`),
			docs: list("5|mine"), warning: "skipped stdin/data/like.js",
		},
		"too many layers": {content: nested, err: "more than 8"},
		"workbook":        {content: zipped(t, "xl/workbook.xml", "<workbook/>"), err: "save the sheet as CSV"},
		"image":           {content: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00", err: "not text"},
	})
	t.Run("long window", func(t *testing.T) {
		fileCase{docs: list("1|b")}.check(t, readInChunks(t, write(t, "input", longWindow), Options{}, 0))
	})
}

func TestDamagedArchives(t *testing.T) {
	a, b := postLine("a"), postLine("b")
	packed := gzipped(t, "id,text\n1,a\n2,b is cu")
	archive := tarred(t, "1.json", a, "2.json", b+a, "3.json", b)
	zipFile := zipped(t, "1.json", a, "2.json", b)
	checkFilesAndPipes(t, map[string]fileCase{
		"gzip cut short": {content: packed[:len(packed)-8], docs: list("1|a"), problems: list("stdin:3: the file is cut short"), rejects: "2,b is cu\n"},
		"gzip header":    {content: packed[:5], err: "cut short"},
		"wrong checksum": {content: gzipped(t, a)[:len(gzipped(t, a))-8] + "12345678", docs: list("1|a"), problems: list("damaged")},
		"tar cut in a member": {
			content: archive[:3*512+len(b)+3], docs: list("stdin/1.json:1|a", "stdin/2.json:1|b"), problems: list("stdin/2.json:2: the file is cut short"),
		},
		"tar cut between members": {content: archive[:2*512], docs: list("stdin/1.json:1|a"), problems: list("stdin: the file is cut short")},
		"tar with a bad header": {
			content: archive[:2*512] + "X" + archive[2*512+1:], docs: list("stdin/1.json:1|a", "stdin/3.json:1|b"), problems: list("invalid tar header"),
		},
		"tar with a bad member": {
			content: tarred(t, "1.json.gz", packed[:5], "2.json", b), docs: list("stdin/2.json:1|b"), problems: list("stdin/1.json.gz: the file is cut short"),
		},
		"zip without its directory": {
			content: zipFile[:strings.Index(zipFile, "PK\x01\x02")], docs: list("stdin/1.json:1|a", "stdin/2.json:1|b"), problems: list("cut short"),
		},
	})
}

func TestEveryCutOfAnArchiveIsNoticed(t *testing.T) {
	var posts strings.Builder
	for i := range 20 {
		posts.WriteString(postLine(fmt.Sprint("number ", i)))
	}
	for _, whole := range []string{
		gzipped(t, tarred(t, "1.json", posts.String(), "2.json.gz", gzipped(t, posts.String()))),
		zipped(t, "1.json", posts.String(), "2.json", posts.String()),
		compress(t, posts.String(), xz.NewWriter),
		compress(t, posts.String(), func(w io.Writer) (*zstd.Encoder, error) { return zstd.NewWriter(w) }),
	} {
		want := readInChunks(t, list(Stdin), Options{Stdin: strings.NewReader(whole)}, 0)
		for size := 6; size < len(whole); size += 3 {
			r := readInChunks(t, list(Stdin), Options{Stdin: strings.NewReader(whole[:size])}, 0)
			if r.err == nil && r.summary.Unreadable == 0 || !slices.Equal(r.docs, want.docs[:len(r.docs)]) {
				t.Fatalf("%q cut at %d of %d: %q, %+v", whole[:4], size, len(whole), r.docs, r.summary)
			}
		}
	}
}

func TestFolders(t *testing.T) {
	write(t, "in/b/2.json", postLine("b"), "in/a.csv", "text\na\n", "in/README", "About these files\n", "in/.DS_Store", "\x00\x00\x00\x01Bud1",
		"in/notes.md", "Some notes\n", "in/photo.jpg", "\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01", "in/c.txt", "c\n",
		"in/d.csv", "x,y\n1,2\n", "in/e.json.gz", "\x00\x00\x00\x00")
	must(t, os.Symlink("..", "in/b/loop"))
	files, err := Expand(list("in"))
	must(t, err)
	r := readInChunks(t, files, Options{}, 0)
	must(t, r.err)
	in := filepath.FromSlash
	if want := list(in("in/a.csv:1|a"), in("in/b/2.json:1|b"), in("in/c.txt:1|c")); !slices.Equal(r.docs, want) {
		t.Errorf("documents %q, want %q", r.docs, want)
	}
	if s := r.summary; s.Files != 3 || s.SkippedFiles != 3 || s.Unreadable != 2 || len(r.warnings) != 4 {
		t.Errorf("summary %+v, warnings %q", s, r.warnings)
	}

	if r := readInChunks(t, list("in/d.csv", "in/notes.md"), Options{}, 0); r.err == nil || !strings.Contains(r.err.Error(), "--text-field") {
		t.Errorf("with no usable file: %v", r.err)
	}
	fileCase{docs: list("in/a.csv:1|a")}.check(t, readInChunks(t, list("in/a.csv"), Options{Several: true}, 0))
	fileCase{problems: list("--text-field")}.check(t, readInChunks(t, list("in/d.csv"), Options{Several: true}, 0))
	fileCase{warning: "skipped in/README"}.check(t, readInChunks(t, list("in/README"), Options{Several: true}, 0))
}

func TestExpandAndShard(t *testing.T) {
	write(t, "empty/.hidden", "", "a", "")
	for want, paths := range map[string][]string{"missing": {"a", "missing"}, "no files": {"empty"}, "only once": {"-", "-"}} {
		if _, err := Expand(paths); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Expand(%q): %v", paths, err)
		}
	}
	if files, err := Expand(nil); err != nil || !slices.Equal(files, list("-")) {
		t.Errorf("Expand(nil) = %q, %v", files, err)
	}
	files := list("a", "b", "c")
	if first, second := Shard(files, 1, 2), Shard(files, 2, 2); !slices.Equal(first, list("a", "c")) || !slices.Equal(second, list("b")) {
		t.Errorf("shards %q and %q", first, second)
	}
}
