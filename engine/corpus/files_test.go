package corpus

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func zipOf(t *testing.T, namesAndContents ...string) string {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(namesAndContents, 2) {
		w, err := archive.Create(pair[0])
		must(t, err)
		_, err = w.Write([]byte(pair[1]))
		must(t, err)
	}
	must(t, archive.Close())
	return packed.String()
}

func gzipOf(t *testing.T, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(content))
	must(t, err)
	must(t, w.Close())
	return packed.String()
}

func expectFiles(t *testing.T, paths []string, want string) {
	t.Helper()
	if got, err := Expand(paths); err != nil || filepath.ToSlash(strings.Join(got, " ")) != want {
		t.Errorf("Expand(%q) = %q, %v; want %s", paths, got, err, want)
	}
}

func TestAFileThatIsReachedTwiceIsListedOnce(t *testing.T) {
	write(t, "in/a/1.txt", "one", "in/b/2.txt", "two", "in/c/3.txt", "one")
	for _, link := range [][2]string{{"../b", "in/a/b"}, {"../a", "in/b/a"}, {"3.txt", "in/c/latest.txt"}, {"..", "in/c/up"}} {
		if err := os.Symlink(link[0], link[1]); err != nil {
			t.Skip(err)
		}
	}
	expectFiles(t, list("in"), "in/a/1.txt in/a/b/2.txt in/c/3.txt")
	expectFiles(t, list("in/b/2.txt", "./in/b/2.txt", "in/b", "in/a"), "in/b/2.txt in/b/a/1.txt")
}

func TestOneFormOfAnArchiveIsListed(t *testing.T) {
	both := zipOf(t, "d/1.txt", "one", "d/.git/HEAD", "main", "d/2.txt", "two")
	for want, files := range map[string][]string{
		"a.txt":                     {"a.txt", "one", "a.txt.gz", gzipOf(t, "one")},
		"a.txt a.txt.gz":            {"a.txt", "one", "a.txt.gz", gzipOf(t, "one more")},
		"a.txt b.txt.gz":            {"a.txt", "one", "b.txt.gz", gzipOf(t, "one")},
		"d/1.txt d/2.txt":           {"d/1.txt", "one", "d/2.txt", "two", "x.zip", both},
		"x/d/1.txt x/d/2.txt":       {"x/d/1.txt", "one", "x/d/2.txt", "two", "x.zip", both},
		"d/2.txt x.zip":             {"d/1.txt", "one", "d/2.txt", "edited", "x.zip", both},
		"data/js/tweets/2013_01.js": {"data/js/tweets/2013_01.js", "", "tweets.csv", ""},
	} {
		write(t, files...)
		expectFiles(t, list("."), want)
		if all, err := List(list(".")); len(all) != len(files)/2 {
			t.Errorf("List gives %q, %v", all, err)
		}
	}
}

func TestArchivesLeaveOutHiddenFoldersAndSecondForms(t *testing.T) {
	const post = `{"id":1,"text":"a"}`
	files := write(t, ".saved/x.zip", zipOf(t, "me/data/js/tweets/2013_01.js", "Grailbird.data.tweets_2013_01 = ["+post+"]",
		"me/tweets.csv", "tweet_id,text\n1,a\n", "me/.ipynb_checkpoints/p.jsonl", post))
	if r := readInChunks(t, files, Options{}, 0); r.err != nil || !slices.Equal(r.docs, list("1|a")) || r.summary.Unreadable > 0 {
		t.Errorf("%+v", r)
	}
}

func TestATarOfTheOldestFormatIsRead(t *testing.T) {
	const post = `{"id":1,"text":"a"}`
	archive := make([]byte, 4*512)
	for offset, field := range map[int]string{0: "p.json", 100: "0000644", 124: fmt.Sprintf("%011o", len(post)), 148: "        "} {
		copy(archive[offset:], field)
	}
	sum := 0
	for _, c := range archive {
		sum += int(c)
	}
	copy(archive[148:], fmt.Sprintf("%06o\x00", sum))
	copy(archive[512:], post)
	checkCases(t, map[string]fileCase{"v7": {content: string(archive), docs: list("1|a")}})
}

func TestAFileThatShrinksIsNoSuccess(t *testing.T) {
	const line = "some words here\n"
	files := write(t, "a.txt", strings.Repeat(line, 100_000))
	r := readInChunks(t, files, Options{Workers: 1, Progress: func(Progress) {
		if err := os.Truncate("a.txt", int64(50_000*len(line))); err != nil {
			t.Error(err)
		}
	}}, 0)
	if len(r.docs) != 50_000 || r.summary.Unreadable != 1 || !strings.Contains(r.summary.Problems[0].Reason, "shrank") {
		t.Errorf("%+v, %v", r.summary, r.err)
	}
}

func TestSoundFilesOfOtherKindsAreUnsupported(t *testing.T) {
	// A zstd frame of one raw block, whose header names dictionary 7.
	const needsDictionary = "\x28\xb5\x2f\xfd\x21\x07\x01\x09\x00\x00a"
	checkCases(t, map[string]fileCase{
		"7z":         {content: "7z\xbc\xaf\x27\x1c\x00\x04", err: "7-Zip archives are not supported"},
		"lz4":        {content: "\x04\x22\x4d\x18\x64\x40\xa7", err: "LZ4 files are not supported"},
		"dictionary": {content: needsDictionary, err: "input: zstd compression with a dictionary is not supported"},
	})
}
