package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLocateAddsColumns(t *testing.T) {
	inFolderWithModel(t)
	const posts = `{"id":"1","user":"a","text":"gone","created_at":"2020-01-02T04:04:05+01:00"}` + "\n" + `{"id":"2","user":"a","text":"oui"}`
	rows, _ := explainOrMap(t, exitOK, posts, "locate|-m|m|--add|region_code,time")
	expectText(t, rows, "place_confidence,region_code,time\n", ",FR-ARA,2020-01-02T03:04:05Z\n", ",FR-ARA,\n")
	rows, _ = explainOrMap(t, exitOK, posts, "locate|-m|m|--by-user")
	expectText(t, rows, "place_confidence,posts\n")
	_, log := explainOrMap(t, exitUsage, posts, "locate|-m|m|--add|state")
	expectText(t, log, `--add "state" is unknown`, "--keep copies")
}

func TestLocateFromStandardInput(t *testing.T) {
	enterWorkspace(t)
	got := expectExitWith(t, exitOK, "the fjord\nunheard of\nceviche today\n", "locate -m m.geokde")
	if countries := columnOf(t, got.stdout, "country"); !slices.Equal(countries, []string{"NO", "", "PE"}) {
		t.Errorf("got %s", got.stdout)
	}
	expectText(t, got.stderr, "3 documents")
	got = expectExitWith(t, exitOK, "fjord\n", "locate -m m.geokde --within KE -q -o -")
	if columnOf(t, got.stdout, "country")[0] == "NO" || got.stderr != "" {
		t.Errorf("got %+v", got)
	}
}

func TestLocateReadsAndWritesAsTold(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "odd.csv", "nr,words,mood\n7,caf\xe9 matatu,=glad\n")
	rows := expectExit(t, exitOK, "locate odd.csv -m m.geokde --format csv --encoding windows-1252 --text-field words --id-field nr --keep mood,words").stdout
	expectText(t, rows, "\n7,", ",KE,false,", ",'=glad,café matatu\n")
	const posts = `{"id":1,"text":"fjord"}` + "\n" + `{"id":2,"text":"RT @a: fjord"}` + "\n"
	got := expectExitWith(t, exitOK, posts, "locate -m m.geokde --original --skip-retweets")
	if !strings.HasPrefix(got.stdout, `{"id":1,"text":"fjord","geokde":{`) || strings.Count(got.stdout, "\n") != 1 {
		t.Errorf("got %s", got.stdout)
	}
	expectText(t, got.stderr, "1 skipped (1 retweet)")
	if ids := columnOf(t, expectExit(t, exitOK, "locate posts.tsv -m m.geokde --by-user").stdout, "id"); len(ids) != 60 || !slices.Contains(ids, "u59") {
		t.Errorf("got %q", ids)
	}
}

func TestAFileGetsWhatStandardOutputWould(t *testing.T) {
	enterWorkspace(t)
	want := expectExit(t, exitOK, "locate posts.tsv -m m.geokde --output-format jsonl --workers 1").stdout
	expectExit(t, exitOK, "locate posts.tsv -m m.geokde -o out.jsonl.gz --workers 3 --kernels on-demand")
	unzipped, err := gzip.NewReader(strings.NewReader(textOf(t, "out.jsonl.gz")))
	noError(t, err)
	got, err := io.ReadAll(unzipped)
	if noError(t, err); string(got) != want || strings.Count(want, "\n") != 300 {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func putDump(t *testing.T, files, posts int) {
	t.Helper()
	for i := range files {
		putFile(t, fmt.Sprintf("dump/day%02d.tsv", i), townPosts(uint64(i), posts))
	}
}

func sortedRows(tables ...string) (rows []string) {
	for _, table := range tables {
		rows = append(rows, slices.Collect(strings.Lines(table))[1:]...)
	}
	slices.Sort(rows)
	return rows
}

func rowsInFolder(t *testing.T, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.csv"))
	noError(t, err)
	var tables []string
	for _, path := range paths {
		tables = append(tables, textOf(t, path))
	}
	return sortedRows(tables...)
}

func TestShardsAddUpToTheWholeRun(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 4, 10)
	want := sortedRows(expectExit(t, exitOK, "locate dump -m m.geokde").stdout)
	for _, n := range []int{1, 3, 5} {
		var tables []string
		for i := 1; i <= n; i++ {
			line := fmt.Sprintf("locate dump -m m.geokde --shard %d/%d", i, n)
			got := expectExitWith(t, exitOK, "not to be read\n", line)
			if tables = append(tables, got.stdout); strings.Contains(got.stderr, "nothing to do") != (i > 4) {
				t.Errorf("%s: %s", line, got.stderr)
			}
		}
		for i := 1; i <= n; i++ {
			expectExit(t, exitOK, fmt.Sprintf("locate dump -m m.geokde --shard %d/%d -o dump/out%d/", i, n, n))
		}
		folder := fmt.Sprint("dump/out", n)
		if !slices.Equal(sortedRows(tables...), want) || !slices.Equal(rowsInFolder(t, folder), want) || len(want) != 40 {
			t.Errorf("%d shards give other rows", n)
		}
		noError(t, os.RemoveAll(folder))
	}
}

func TestAFolderRunRedoesOnlyWhatChanged(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 3, 10)
	expectWritten := func(n int, flags string) {
		t.Helper()
		got := expectExit(t, exitOK, "locate dump -m m.geokde -o out/ "+flags)
		expectText(t, got.stderr, "Wrote "+count(n, "output"), "30 documents")
		if want := sortedRows(expectExit(t, exitOK, "locate dump -m m.geokde "+flags).stdout); !slices.Equal(rowsInFolder(t, "out"), want) {
			t.Errorf("with %q, the folder holds other rows than one output would", flags)
		}
	}
	putFile(t, "area.geojson", `{"type":"Polygon","coordinates":[[[0,50],[20,50],[20,70],[0,70],[0,50]]]}`)
	expectWritten(3, "")
	expectWritten(0, "--workers 1 --kernels on-demand --cache-mb 9")
	putFile(t, "dump/day01.tsv", townPosts(9, 10))
	expectWritten(1, "")
	for _, flags := range []string{"--classifier kl", "--point midpoint", "--keep user", "--id-field user", "--within area.geojson"} {
		expectWritten(3, flags)
		expectWritten(0, flags)
	}
	putFile(t, "area.geojson", `{"type":"Polygon","coordinates":[[[30,-9],[40,-9],[40,9],[30,9],[30,-9]]]}`)
	expectWritten(3, "--within area.geojson")
	expectExit(t, exitOK, "train posts.tsv --method paper --grid 2 -o m.geokde")
	expectWritten(3, "--within area.geojson")
}

func TestAFolderOfOneFileKeepsPlainIDs(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 1, 1)
	for _, written := range []string{"Wrote 1 output", "Wrote 0 outputs"} {
		expectText(t, expectExit(t, exitOK, "locate dump -m m.geokde -o dump/out/").stderr, written)
		if rows := rowsInFolder(t, "dump/out"); len(rows) != 1 || !strings.HasPrefix(rows[0], "1,") {
			t.Errorf("got %q", rows)
		}
	}
}

func TestAFolderRunKeepsItsRejectsInOrderAndItsExitCode(t *testing.T) {
	enterWorkspace(t)
	var want strings.Builder
	for i := range 6 {
		broken := strings.Repeat(fmt.Sprintf(`{"text":"cut %d%s`, i, strings.Repeat(" o", 300))+"\n", []int{2000, 0, 1}[i%3])
		want.WriteString(broken)
		putFile(t, fmt.Sprintf("dump/%d.jsonl", i), strings.Repeat(`{"text":"fjord"}`+"\n", 3000)+broken)
	}
	const line = "locate dump -m m.geokde -o out/ --workers 4"
	expectExit(t, exitUnreadable, line)
	first := filesUnder(t, "out")
	expectText(t, expectExit(t, exitUnreadable, line).stderr, "4,002 unreadable", "0.jsonl:3001", "Wrote 0 outputs")
	expectText(t, expectExit(t, exitUnreadable, line+" --rejects bad.txt").stderr, "4,002 unreadable", "Wrote 4 outputs")
	if textOf(t, "bad.txt") != want.String() || !maps.Equal(first, filesUnder(t, "out")) {
		t.Error("the rejects are not those of the input in order, or the outputs changed")
	}
}

func TestAFolderRunFailsIfNoFileCanBeUsed(t *testing.T) {
	enterWorkspace(t)
	putDump(t, 2, 3)
	expectText(t, expectExit(t, exitFailed, "locate dump -m m.geokde -o out/ --text-field body").stderr, "no input could be used", "body")
}
