package main

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func TestErrorsNameTheCauseAndTheRemedy(t *testing.T) {
	enterWorkspace(t)
	putFile(t, "empty.tsv", "")
	putFile(t, "untagged.tsv", "id\ttext\n1\thello\n")
	putFile(t, "textless.tsv", "id\tlat\tlon\n1\t2\t3\n")
	putFile(t, "range.tsv", "text\tlat\tlon\nhello\t95\t10\n")
	putFile(t, "latin.txt", "caf\xe9\n")
	putFile(t, "stop.txt", "today\n")
	putFile(t, "dump/a.tsv", townPosts(2, 3))
	const paper, locate = "train -o new.geokde --method paper ", "locate -m m.geokde "
	before := filesUnder(t, ".")
	for _, c := range []struct {
		code        int
		line, wants string
	}{
		{exitFailed, paper + "gone.tsv", "gone.tsv|does not exist|check the path"},
		{exitFailed, paper + "empty.tsv", "no documents|give files"},
		{exitFailed, paper + "untagged.tsv", "no latitude and longitude|--lat-field"},
		{exitFailed, paper + "textless.tsv", "no text column|--text-field"},
		{exitFailed, paper + "range.tsv", "range.tsv:2|latitude 95|--lat-field"},
		{exitFailed, paper + "posts.tsv --stopwords gone.txt", "stopwords|gone.txt"},
		{exitFailed, paper + "posts.tsv --stopwords latin.txt", "latin.txt|save the file as UTF-8"},
		{exitFailed, "locate -m gone.geokde posts.tsv", "gone.geokde|geokde train"},
		{exitFailed, "inspect posts.tsv", "not a geokde model"},
		{exitFailed, locate + "posts.tsv -o nowhere/out.csv", "create its folder"},
		{exitFailed, locate + "posts.tsv --within gone.geojson", "gone.geojson"},
		{exitFailed, locate + "textless.tsv -o out.csv --rejects bad.txt", "no text column"},

		{exitFailed, "train posts.tsv -o posts.tsv", "must not overwrite"},
		{exitFailed, "train posts.tsv --stopwords stop.txt -o stop.txt", "must not overwrite"},
		{exitFailed, "tune posts.tsv --dev dump -o dump/a.tsv", "must not overwrite"},
		{exitFailed, locate + "posts.tsv -o ./posts.tsv", "must not overwrite"},
		{exitFailed, locate + "posts.tsv -o m.geokde", "must not overwrite"},
		{exitFailed, locate + "dump -o dump/a.tsv", "must not overwrite"},
		{exitFailed, locate + "dump --rejects dump/a.tsv", "must not overwrite"},
		{exitFailed, locate + "posts.tsv --rejects m.geokde", "must not overwrite"},
		{exitFailed, locate + "posts.tsv --cpuprofile posts.tsv", "must not overwrite"},
		{exitFailed, "convert m.geokde -o new.geokde --memprofile m.geokde", "must not overwrite"},
		{exitFailed, locate + "posts.tsv -o out.csv --rejects ./out.csv", "named twice"},
		{exitFailed, locate + "posts.tsv --trace p --cpuprofile p", "named twice"},

		{exitUsage, "lokate", "unknown command|locate"},
		{exitUsage, "help lokate", "unknown command"},
		{exitUsage, "completion csh", "unknown command"},
		{exitUsage, "locate --nothing", "unknown flag|geokde locate --help"},
		{exitUsage, "train posts.tsv", `"output" not set`},
		{exitUsage, "train posts.tsv -o -", "file name"},
		{exitUsage, "train posts.tsv -o new.geokde --method best", "adaptive or paper"},
		{exitUsage, "train posts.tsv -o new.geokde --sigma 1", "add --method paper"},
		{exitUsage, "train posts.tsv -o new.geokde --alpha 1", "add --method paper"},
		{exitUsage, "train posts.tsv -o new.geokde --beta 1", "add --method paper"},
		{exitUsage, "train posts.tsv -o new.geokde --near-km 0", "--near-km|above 0"},
		{exitUsage, paper + "posts.tsv --gazetteer", "--gazetteer|adaptive method"},
		{exitUsage, paper + "posts.tsv --grid 0", "--grid|above 0"},
		{exitUsage, paper + "posts.tsv --grid NaN", "--grid|above 0"},
		{exitUsage, paper + "posts.tsv --grid Inf", "--grid|too large"},
		{exitUsage, paper + "posts.tsv --grid 0.0001", "out of range|0.1"},
		{exitUsage, paper + "posts.tsv --sigma -1", "--sigma|out of range"},
		{exitUsage, paper + "posts.tsv --beta NaN", "--beta|out of range"},
		{exitUsage, paper + "posts.tsv --threshold 0", "--threshold|above 0"},
		{exitUsage, paper + "posts.tsv --threshold 1.5", "whole number"},
		{exitUsage, "tune posts.tsv", "--dev"},
		{exitUsage, "tune posts.tsv --dev posts.tsv --grid 0", "out of range"},
		{exitUsage, "convert -o new.geokde", "one model file"},
		{exitUsage, "convert m.geokde -o new.geokde --kernels some", "precomputed or on-demand"},
		{exitUsage, "locate --model=", "empty"},
		{exitUsage, locate + "--workers 0", "--workers|above 0"},
		{exitUsage, locate + "--workers -2", "--workers|above 0"},
		{exitUsage, locate + "--top 0", "--top|above 0"},
		{exitUsage, locate + "--top 2", "--top|train an adaptive one"},
		{exitUsage, locate + "--cache-mb 0", "--cache-mb|above 0"},
		{exitUsage, locate + "--min-confidence 50", "0 to 1"},
		{exitUsage, locate + "--within ZZ", "ZZ|country code"},
		{exitUsage, locate + "--format xml", "xml|csv"},
		{exitUsage, locate + "--encoding runes", "runes|windows-1252"},
		{exitUsage, locate + "--pprof here", "no port"},
		{exitUsage, locate + "--rejects -", "give a name"},
		{exitUsage, locate + "posts.tsv -o out.xlsx", ".xlsx|.csv"},
		{exitUsage, locate + "dump --shard 0/2", "counts from 1"},
		{exitUsage, locate + "dump --shard 0/0", "counts from 1"},
		{exitUsage, locate + "dump --shard 3/2", "counts from 1"},
		{exitUsage, locate + "dump --shard 2", "counts from 1"},
		{exitUsage, locate + "dump --shard 1/2 -o dump/part1.csv", "input folder dump|outside"},
		{exitUsage, locate + ". --shard 1/2 -o out/ --rejects dump/bad1.txt", "input folder .|outside"},
		{exitUsage, locate + "--shard 1/2", "standard input"},
		{exitUsage, locate + "-o out/", "standard input"},
		{exitUsage, locate + "dump --by-user --shard 1/2", "--by-user|--shard"},
		{exitUsage, locate + "dump --by-user -o out/", "--by-user|write to a file"},
		{exitUsage, locate + "dump --by-user --keep text", "--by-user|--keep"},
		{exitUsage, locate + "dump --by-user --original", "--by-user|--original"},
	} {
		t.Run(c.line, func(t *testing.T) {
			got := expectExit(t, c.code, c.line)
			if expectText(t, got.stderr, strings.Split(c.wants, "|")...); got.stdout != "" {
				t.Errorf("printed %q", got.stdout)
			}
		})
	}
	if _, err := os.Stat("out"); err == nil || !maps.Equal(before, filesUnder(t, ".")) {
		t.Error("a command that failed changed the folder")
	}
}

func TestASentenceInPlaceOfAFileGetsAHint(t *testing.T) {
	enterWorkspace(t)
	for arg, wantHint := range map[string]bool{"see you at the fjord.": true, strings.Repeat("long ", 80): true, "my posts.csv": false} {
		if got := expectExit(t, exitFailed, "locate -m m.geokde", arg).stderr; strings.Contains(got, "echo") != wantHint {
			t.Errorf("%q: %s", arg, got)
		}
	}
}

func TestUnreadableRecordsAreToldAndKept(t *testing.T) {
	enterWorkspace(t)
	const good, broken = `{"text":"fjord","lat":59.9,"lon":10.7}` + "\n", `{"text":"cut o` + "\n"
	putFile(t, "posts.jsonl", good+broken+good)
	for _, line := range []string{
		"locate -m m.geokde", "eval -m m.geokde", "train --method paper -o new.geokde", "tune --dev posts.tsv --grid 10 --threshold 1",
	} {
		got := expectExit(t, exitUnreadable, line+" posts.jsonl --quiet --rejects bad.jsonl")
		if expectText(t, got.stderr, "posts.jsonl:2:"); strings.Contains(got.stderr, "Read ") {
			t.Errorf("--quiet printed %q", got.stderr)
		}
		if kept := textOf(t, "bad.jsonl"); kept != broken {
			t.Errorf("%s kept %q", line, kept)
		}
		noError(t, os.Remove("bad.jsonl"))
	}
	expectExit(t, exitOK, "verify new.geokde")
}

func TestControlCodesNeverReachStandardError(t *testing.T) {
	enterWorkspace(t)
	got := expectExit(t, exitFailed, "locate -m m.geokde", "a\x1b[2J\r\u009b\u202eb.csv").stderr
	expectText(t, got, "a\uFFFD[2J\uFFFD\uFFFD\uFFFDb.csv")
}
