package main

import (
	"encoding/json"
	"os"
	"testing"

	"geokde/bench"
)

func TestBenchShowsBothModes(t *testing.T) {
	enterWorkspace(t)
	t.Setenv(asProgram, "1") // for the children
	model, err := os.Stat("m.geokde")
	noError(t, err)
	expectText(t, expectExit(t, exitOK, "bench posts.tsv -m m.geokde").stdout,
		"precomputed  on-demand", size(model.Size()), "documents/s, cold", "peak memory", "300 of 300 documents")
}

func TestBenchReadsStandardInputAsItsFlagsSay(t *testing.T) {
	enterWorkspace(t)
	t.Setenv(asProgram, "1")
	const broken = `{"words":"cut` + "\n"
	const posts = `{"words":"fjord"}` + "\n" + broken + `{"words":"matatu"}` + "\n"
	out := expectExitWith(t, exitUnreadable, posts, "bench -m m.geokde --json --text-field words --rejects bad.txt")
	var c bench.Comparison
	noError(t, json.Unmarshal([]byte(out.stdout), &c))
	if c.Summary.Documents != 2 || c.Summary.Unreadable != 1 || c.Agreement != 1 || textOf(t, "bad.txt") != broken {
		t.Errorf("rejects %q, and %s", textOf(t, "bad.txt"), out.stdout)
	}
}
