package main

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// asGeoloc runs the program under that name, and returns its output, or its messages if it fails.
func asGeoloc(t *testing.T, wantCode int, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := run(t.Context(), append([]string{"bin/geoloc"}, args...), strings.NewReader(stdin), &stdout, &stderr); code != wantCode {
		t.Fatalf("geoloc %v: exit code %d, want %d\n%s", args, code, wantCode, &stderr)
	} else if code != exitOK {
		return stderr.String()
	}
	return stdout.String()
}

func TestGeolocTrainsAndClassifiesUnderTheDefaultName(t *testing.T) {
	t.Chdir(t.TempDir())
	const documents = "48,8,Brezel,und\n49,9,Brezel Brezel,und\n-34,151,arvo,and,rare\n-33,152,arvo,and\n90,180,pole,pole"
	if err := os.WriteFile("stop", []byte("\ufeffand\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const europe, australia = "47.5,7.5\n", "-32.5,152.5\n"
	for _, storing := range []string{"-r", "-rN"} {
		asGeoloc(t, exitOK, documents, storing, "--long=72", "--nok", "-x2", "-s", "stop", "-")
		for _, c := range []struct{ args, stdin, want string }{
			{"-l72", "Brezel\narvo\npole", europe + australia + "87.5,-177.5\n"},
			{"-m model72.gz --cent", "und, Brezel\r\n", "48.5,8.5\n"},
			// Unknown words get the best prior, of which the lowest cell number wins.
			{"-l72", "brezel\n\n", australia + australia},
			{"-kl72", "brezel\nund\n", australia + europe},
			{"-l72", "und,x,x,x,x,x,x,x,x,x,x\n", europe},
			{"-l72 --unk", "und,x,x,x,x,x,x,x,x,x,x\n", australia},
			{"-l72 --prior 1000", "pole\n", australia},
			{"--train --eval -cl72", "48.5,8.5,und\n48.5,8.5,und\n45.5,8.5,und\n", "--------------------------\n" +
				"DATA POINTS: 3\nMEAN DISTANCE: 111.226\nMEDIAN DISTANCE: 0\n--------------------------\n"},
		} {
			if got := asGeoloc(t, exitOK, c.stdin, append([]string{"-"}, strings.Fields(c.args)...)...); got != c.want {
				t.Errorf("%s, %s on %q: got %q, want %q", storing, c.args, c.stdin, got, c.want)
			}
		}
		for _, left := range []string{"and", "rare"} {
			if asGeoloc(t, exitOK, left, "-Ml72", "-") != asGeoloc(t, exitOK, "unseen", "-Ml72", "-") {
				t.Errorf("%s: the model knows %q", storing, left)
			}
		}
	}
}

func TestGeolocErrorsNameTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"-c", exitUsage, "give one file"},
		{"-r -l45 -", exitUsage, "even number"},
		{"--pri 1 -", exitUsage, "unknown flag"},
		{"-p0 -", exitUsage, "above 0"},
		{"-", exitFailed, "model360.gz"},
		{"-r -l72 -", exitUnreadable, "latitude"},
	} {
		if got := asGeoloc(t, c.code, "1,2,word\nword\n", strings.Fields(c.args)...); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.args, got, c.want)
		}
	}
}

// geolocLines is the start of a corpus, tokenized as in the paper.
func geolocLines(t *testing.T, path string, count int, withPoints bool) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	table, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	var lines strings.Builder
	for _, row := range strings.Split(string(table), "\n")[1 : 1+count] {
		fields := strings.Split(row, "\t")
		if withPoints {
			lines.WriteString(fields[1] + "," + fields[2] + ",")
		}
		words := strings.FieldsFunc(cases.Lower(language.Und).String(fields[3]), func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("#@'", r)
		})
		lines.WriteString(strings.Join(words, ",") + "\n")
	}
	return lines.String()
}

func TestGeolocPrintsWhatTheOriginalPrints(t *testing.T) {
	data := os.Getenv("GEOKDE_DATA")
	if data == "" {
		t.Skip("GEOKDE_DATA is not set")
	}
	expected := func(name string) string {
		text, err := os.ReadFile(filepath.Join(data, "geoloc", "expected", name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	test, trained := filepath.Join(data, "corpora", "stream-test.tsv.gz"), filepath.Join(t.TempDir(), "trained")
	asGeoloc(t, exitOK, geolocLines(t, filepath.Join(data, "corpora", "stream-train.tsv.gz"), 3000, true), "-r", "-l72", "-x3", "-m", trained, "-")
	documents := geolocLines(t, test, 200, false)
	for _, model := range []string{filepath.Join(data, "geoloc", "model72.gz"), trained} {
		points, differing := strings.Fields(asGeoloc(t, exitOK, documents, "-c", "-m", model, "-")), 0
		for i, want := range strings.Fields(expected("model72-centroid.txt")) {
			if points[i] != want {
				differing++
			}
		}
		if len(points) != 200 || differing > 2 {
			t.Errorf("%s: %d of %d points differ", model, differing, len(points))
		}
		if got, want := asGeoloc(t, exitOK, geolocLines(t, test, 200, true), "-ec", "-m", model, "-"), expected("model72-eval.txt"); got != want {
			t.Errorf("%s: the report is\n%swant\n%s", model, got, want)
		}
		first, _, _ := strings.Cut(documents, "\n")
		matrix, want := asGeoloc(t, exitOK, first, "-M", "-m", model, "-"), expected("model72-matrix.txt")
		if strings.Count(matrix, "\n") != strings.Count(want, "\n") || strings.Count(matrix, "\t") != strings.Count(want, "\t") {
			t.Fatalf("%s: the matrix has another shape", model)
		}
		cells := strings.Fields(matrix)
		for i, cell := range strings.Fields(want) {
			theirs, _ := strconv.ParseFloat(cell, 64)
			if ours, err := strconv.ParseFloat(cells[i], 64); err != nil || !(math.Abs(ours-theirs) <= 0.001) {
				t.Errorf("%s: cell %d is %s, want %s", model, i, cells[i], cell)
			}
		}
	}
}
