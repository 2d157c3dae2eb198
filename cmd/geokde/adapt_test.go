package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"geokde/engine"
)

func TestAdaptLearnsHashtagsFromProfiles(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	enterDump(t, 1500)
	var adapted engine.Adapted
	noError(t, json.Unmarshal([]byte(rowsOf(t, "adapt dump.tsv --kernels on-demand --json -o my.geokde")), &adapted))
	if adapted.Geotagged != 0 || adapted.Placed < 700 || adapted.After.Within161 < adapted.Before.Within161+0.15 {
		t.Errorf("placed %d, and within 161 km went from %g to %g", adapted.Placed, adapted.Before.Within161, adapted.After.Within161)
	}
	if got := columnOf(t, expectExitWith(t, exitOK, townTag(2), "locate -m my.geokde --name-above 0").stdout, "place")[0]; got != "Chennai" {
		t.Errorf("Chennai's hashtag gave %q", got)
	}
}

func TestAdaptAddsGeotaggedPostsToAModel(t *testing.T) {
	t.Chdir(t.TempDir())
	expectExitWith(t, exitOK, townPosts(1, 300), "train -o m.geokde")
	later := strings.NewReplacer("fjord", "brunost", "\nu", "\nv").Replace(townPosts(2, 300))
	putFile(t, "later.tsv", later)
	expectText(t, expectExit(t, exitOK, "adapt later.tsv -m m.geokde --workers 1 -o file.geokde").stderr, "300 geotagged posts", "held-out authors")
	expectExitWith(t, exitOK, later, "adapt -m m.geokde --workers 4 -o pipe.geokde")
	if textOf(t, "pipe.geokde") != textOf(t, "file.geokde") {
		t.Error("four workers on a pipe gave other bytes than one on the file")
	}
	expectText(t, expectExit(t, exitFailed, "adapt later.tsv -m m.geokde -o m.geokde").stderr, "must not overwrite")
	rows := expectExitWith(t, exitOK, "fjord\nbrunost\nmatatu\n", "locate -m pipe.geokde --name-above 0").stdout
	if got := strings.Join(columnOf(t, rows, "country"), " "); got != "NO NO KE" {
		t.Errorf("an old word, a new one and one of both gave %s", got)
	}
}

func TestAdaptTakesAModelOfVersion1(t *testing.T) {
	stored, err := filepath.Abs("../../engine/testdata/v1")
	noError(t, err)
	t.Chdir(t.TempDir())
	expectExitWith(t, exitOK, townPosts(1, 300), "adapt -o new.geokde -m", filepath.Join(stored, "adaptive-on-demand.geokde"))
	expectExit(t, exitOK, "verify new.geokde")
	if got := columnOf(t, expectExitWith(t, exitOK, "ceviche", "locate -m new.geokde").stdout, "country")[0]; got != "PE" {
		t.Errorf("a new word gave %q", got)
	}
}

func TestAdaptSaysWhyItCannot(t *testing.T) {
	enterWorkspace(t)
	expectText(t, expectExitWith(t, exitFailed, "good morning\n", "adapt -o new.geokde").stderr, "nothing to learn")
	expectText(t, expectExit(t, exitUsage, "adapt posts.tsv -m m.geokde -o new.geokde").stderr, "paper model")
	expectText(t, expectExit(t, exitFailed, "adapt posts.tsv -o posts.tsv").stderr, "posts.tsv")
	if files := filesUnder(t, "."); len(files) != 2 || files["posts.tsv"] != townPosts(1, 300) {
		t.Errorf("%d files are left, or the input changed", len(files))
	}
}
