package main

import (
	"bytes"
	"encoding/json"
	"image/png"
	"os"
	"strings"
	"testing"

	"geokde/engine"
)

// explainOrMap runs a command line, whose arguments are parted by |, in the folder of inFolderWithModel.
func explainOrMap(t *testing.T, wantCode int, stdin, line string) (stdout, stderr string) {
	t.Helper()
	var out, log bytes.Buffer
	if code := run(t.Context(), strings.Split("geokde|"+line, "|"), strings.NewReader(stdin), &out, &log); code != wantCode {
		t.Fatalf("%s: exit code %d, want %d\n%s", line, code, wantCode, &log)
	}
	return out.String(), log.String()
}

// inFolderWithModel trains "m" on plain counts of words that are taken as they are, control codes too.
func inFolderWithModel(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	posts := strings.Repeat("35.68,139.69,東京,ok,\x1b[31m\n45.75,4.85,gone,ok,oui\n", 10)
	if err := os.WriteFile("posts.geoloc", []byte(posts), 0o600); err != nil {
		t.Fatal(err)
	}
	explainOrMap(t, exitOK, "", "train|posts.geoloc|--format|geoloc|--method|paper|--sigma|0|-o|m")
}

func TestExplainPrints(t *testing.T) {
	inFolderWithModel(t)
	table, _ := explainOrMap(t, exitOK, "", "explain|-m|m|東京 ok \x1b[31m \x1b[2J")
	// ln(10.01/0.01) is 6.91, and half the prior lies at the estimate.
	const pushes = `  push  over runner-up  alone points to  word
 +3.45           +6.91  Tokyo, JP        東京
 +3.45           +6.91  Tokyo, JP        �[31m
 +0.00           +0.00  Tokyo, JP        ok
`
	if !strings.Contains(table, pushes) || !strings.Contains(table, "uncalibrated") || strings.Contains(table, "\x1b") {
		t.Errorf("got\n%s", table)
	}
	var e engine.Explanation
	printed, _ := explainOrMap(t, exitOK, "\xff\xfeo\x00u\x00i\x00\r\x00\n\x00", "explain|-m|m|--json|-")
	if err := json.Unmarshal([]byte(printed), &e); err != nil || e.Estimate.Name != "Lyon" || e.Words[0].Word != "oui" {
		t.Errorf("from UTF-16: got %s (%v)", printed, err)
	}
	for _, area := range []string{"--place|Lyon", "--place|45.7,4.8|--radius-km|20", "--within|fr"} {
		var typical engine.Typical
		printed, _ := explainOrMap(t, exitOK, "", "explain|-m|m|--json|"+area)
		if err := json.Unmarshal([]byte(printed), &typical); err != nil || len(typical.Words) != 2 || typical.Words[0].Word != "gone" || typical.Here != 30 {
			t.Errorf("%s: got %s (%v)", area, printed, err)
		}
	}
}

func TestMapWrites(t *testing.T) {
	inFolderWithModel(t)
	if _, log := explainOrMap(t, exitOK, "", "map|-m|m|--text|東京|--width|400|-o|a.png"); !strings.Contains(log, "font lacks") {
		t.Errorf("no warning about the font: %s", log)
	}
	picture, _ := os.ReadFile("a.png")
	if config, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || config.Width != 400 {
		t.Errorf("got %+v (%v)", config, err)
	}
	if _, log := explainOrMap(t, exitOK, "", "map|-m|m|--word|gone|--view|AU|-o|a.geojson"); !strings.Contains(log, "blank") {
		t.Errorf("no warning about the view: %s", log)
	}
	explainOrMap(t, exitUnreadable, "lat,lon\n1,2\n1,2\n,\n91,200\n", "map|--title|東京|-o|a.geojson")
	before, _ := os.ReadFile("a.geojson")
	if !bytes.Contains(before, []byte(`"value":2`)) || !bytes.Contains(before, []byte("東京")) {
		t.Errorf("got %s", before)
	}
	if _, log := explainOrMap(t, exitFailed, "id,text\n1,ok\n", "map|-o|a.geojson"); !strings.Contains(log, "geokde locate first") {
		t.Errorf("no remedy for posts without positions: %s", log)
	}
	for _, line := range []string{"a.geojson", ".", "-m|m|--word|gone|--view|a.geojson", "-m|m|--text|gone|--within|a.geojson", "-m|m|--word|zzz"} {
		explainOrMap(t, exitFailed, "", "map|-o|a.geojson|"+line)
		if after, _ := os.ReadFile("a.geojson"); !bytes.Equal(before, after) {
			t.Fatalf("%s changed the file", line)
		}
	}
}

func TestExplainAndMapRefuse(t *testing.T) {
	inFolderWithModel(t)
	for line, want := range map[string]string{
		"explain|-m|m|":                                             "empty",
		"explain|-m|m|--place|New|York":                             "quotes",
		"explain|-m|m|--place|Lyon|--within|FR":                     "--against",
		"explain|-m|m|--place|99,0":                                 "not on the globe",
		"explain|-m|m|ok|--radius-km|5":                             "--radius-km works only",
		"explain|-m|m|ok|--feature|a=b":                             "NAME=VALUE",
		"map|-m|m|--word|ok":                                        "output",
		"map|-m|m|--word|ok|-o|a.pdf":                               ".png, .svg or .geojson",
		"map|-m|m|--word|ok|--width|9|-o|a.png":                     "--width",
		"map|-m|m|--text|a|--relative|-o|a.png":                     "--relative works only",
		"map|-m|m|posts.geoloc|-o|a.png":                            "--model works only",
		"map|-m|m|--word|ok|--against|oui|--relative|-o|a.png":      "without --against",
		"map|-m|m|--word|ok|--scale|5|-o|a.png":                     "the low end and the high one",
		"map|-m|m|--word|ok|--against|oui|--scale|60%,80%|-o|a.png": "each side of 0.5",
		"map|no such file|-o|a.png":                                 "--text",
	} {
		if _, log := explainOrMap(t, exitUsage, "", line); !strings.Contains(log, want) {
			t.Errorf("%s: got %s, want %s", line, log, want)
		}
	}
}
