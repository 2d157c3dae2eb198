package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// asProgram makes the test binary run as the command, for tests that need a process.
const asProgram = "GEOKDE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

type outcome struct{ stdout, stderr string }

// expectExit runs a command line, which is split at blanks, and checks its exit code.
func expectExit(t *testing.T, want int, line string, more ...string) outcome {
	t.Helper()
	return expectExitWith(t, want, "", line, more...)
}

func expectExitWith(t *testing.T, want int, stdin, line string, more ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	args := append(strings.Fields("geokde "+line), more...)
	if got := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr); got != want {
		t.Fatalf("%q: exit code %d, want %d\n%s", args, got, want, &stderr)
	}
	return outcome{stdout.String(), stderr.String()}
}

func expectText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

// townPosts is a table of posts from three towns. Each post has its town's word, one shared word and one rare word.
func townPosts(seed uint64, n int) string {
	towns := []struct {
		word     string
		lat, lon float64
	}{{"fjord", 59.91, 10.75}, {"ceviche", -12.05, -77.04}, {"matatu", -1.29, 36.82}}
	random := rand.New(rand.NewPCG(seed, 0))
	var table strings.Builder
	table.WriteString("user\tlat\tlon\ttext\n")
	for i := range n {
		town := towns[i%len(towns)]
		fmt.Fprintf(&table, "u%d\t%.3f\t%.3f\t%s today w%d\n",
			i%60, town.lat+random.Float64()/50, town.lon+random.Float64()/50, town.word, random.IntN(n))
	}
	return table.String()
}

// enterWorkspace changes to a new folder that holds posts.tsv and a paper model of it, m.geokde.
func enterWorkspace(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	putFile(t, "posts.tsv", townPosts(1, 300))
	expectExit(t, exitOK, "train posts.tsv --method paper --grid 5 -o m.geokde")
}

func putFile(t *testing.T, path, text string) {
	t.Helper()
	noError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	noError(t, os.WriteFile(path, []byte(text), 0o666))
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	noError(t, err)
	return string(text)
}

// filesUnder maps the names of all files under a folder, hidden ones too, to their content.
func filesUnder(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	noError(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name] = textOf(t, filepath.Join(folder, name))
		}
		return err
	}))
	return files
}

// columnOf returns a column of CSV, without its header.
func columnOf(t *testing.T, text, name string) (values []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	noError(t, err)
	for i, header := range rows[0] {
		if header == name {
			for _, row := range rows[1:] {
				values = append(values, row[i])
			}
			return values
		}
	}
	t.Fatalf("no column %s in %q", name, rows[0])
	return nil
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	newRoot := func() *cobra.Command { return (&app{log: new(console), stdout: new(results)}).newRoot() }
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !cmd.Hidden && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", " ")) {
			for _, call := range strings.Split(" "+line, " geokde ")[1:] {
				call, _, _ = strings.Cut(call, " | ")
				called, args, err := newRoot().Find(strings.Fields(call))
				if err == nil {
					err = called.ParseFlags(args)
				}
				if err != nil {
					t.Errorf("%s: %v", line, err)
				}
			}
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(newRoot())
}

func TestVersion(t *testing.T) {
	defer func(was string) { version = was }(version)
	version = "v9.8.7"
	if got := expectExit(t, exitOK, "--version").stdout; got != "geokde v9.8.7\n" {
		t.Errorf("got %q", got)
	}
}

func TestCompletion(t *testing.T) {
	expectText(t, expectExit(t, exitOK, "completion bash").stdout, "__start_geokde")
	for line, want := range map[string]string{
		"train --method": "adaptive\npaper\n", "locate --kernels": "precomputed\non-demand\n", "eval --classifier": "nb\nkl\n",
		"locate --output-format": "geojson\nparquet\n", "locate --compress": "gzip\nzstd\n", "tune --format": "csv\ntsv\n",
	} {
		expectText(t, expectExit(t, exitOK, "__complete "+line, "").stdout, want)
	}
}
