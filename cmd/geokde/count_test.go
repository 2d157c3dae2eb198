package main

import (
	"strings"
	"testing"
)

func enterCountWorkspace(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	putFile(t, "posts.csv", "user,lat,lon,text\n"+strings.Repeat("siren,29.76,-95.37,flood warning\n", 30)+"ann,48.86,2.35,bonjour\nbob,,,qzxjvk\n")
}

func TestCountWritesATableAndSaysWhatItLeavesOut(t *testing.T) {
	enterCountWorkspace(t)
	got := expectExit(t, exitOK, "count posts.csv --by region --within US --use-geotags")
	expectText(t, got.stdout, "area,name,period,expected,low,high,named,population\nUS-TX,Texas,,30.000,30.000,30.000,30,", "\nelsewhere,", "\nunknown,No evidence,,1.000,")
	expectText(t, got.stderr, "Used 31 geotags", "No evidence for 1 post", "About 1 post outside", "siren wrote at least 100% of Texas")
	expectExit(t, exitOK, "count posts.csv --by region --word flood --use-geotags -o map.svg")
	expectText(t, textOf(t, "map.svg"), "Texas", "flood")
}

func TestCountNamesTheWrongFlag(t *testing.T) {
	enterCountWorkspace(t)
	for flags, want := range map[string]string{
		"--by state":             "--by",
		"--word a,,b":            "--word",
		"--every day -o map.png": "--every",
		"--show share -o m.png":  "--show share needs --word",
		"-o map.pdf":             ".png, .svg or .geojson",
		"--show rate":            ".png or .svg",
		"--by-user --shard 1/2":  "--by-user",
		"-o counts/":             "one table",
	} {
		expectText(t, expectExit(t, exitUsage, "count posts.csv "+flags).stderr, want)
	}
}

func TestLocateKeepsThePostsWithoutAGeotag(t *testing.T) {
	enterCountWorkspace(t)
	got := expectExitWith(t, exitOK, "greetings from Paris\n", "locate --use-geotags posts.csv -")
	if sources := strings.Join(columnOf(t, got.stdout, "source")[30:], ","); sources != "geotag,,model" || strings.Contains(got.stderr, "Left out") {
		t.Errorf("the sources end in %s, and it says:\n%s", sources, got.stderr)
	}
}
