package output

import (
	"slices"
	"strings"
	"testing"
)

func TestLayoutByExtensionOrOption(t *testing.T) {
	for _, c := range []struct {
		path    string
		options Options
		want    string // the extension, or part of the error
	}{
		{"", Options{}, ".csv"},
		{"out.txt", Options{}, ".csv"},
		{"a.jsonl/out.gz", Options{}, ".csv.gz"},
		{"OUT.TSV.ZST", Options{}, ".tsv.zst"},
		{"out.ndjson", Options{}, ".jsonl"},
		{"out.json.gz", Options{Format: GeoJSON}, ".geojson.gz"},
		{"out.csv.gz", Options{Compression: Uncompressed}, ".csv"},
		{"out.parquet", Options{Compression: Zstd}, ".parquet"},
		{"", Options{Original: true}, ".jsonl"},
		{"out.xlsx", Options{Format: CSV}, ".csv"},
		{"out.xlsx", Options{}, "cannot write .xlsx"},
		{"out.csv.bz2", Options{}, "cannot write .bz2"},
		{"out.parquet.gz", Options{}, "compressed inside"},
		{"out.csv", Options{Original: true}, "JSON Lines"},
		{"", Options{Format: "xml"}, "unknown output format"},
		{"", Options{Compression: "lz4"}, "unknown compression"},
		{"", Options{Top: -1}, "ask for 0 to"},
		{"", Options{Top: MaxTop + 1}, "ask for 0 to"},
		{"", Options{Keep: []string{""}}, "empty name"},
		{"", Options{Add: []string{"state"}}, `Add "state" is unknown: give region_code,`},
	} {
		l, err := NewLayout(c.path, c.options)
		switch {
		case err == nil && l.Extension() != c.want:
			t.Errorf("%q %+v: got %s, want %s", c.path, c.options, l.Extension(), c.want)
		case err != nil && (c.want[0] == '.' || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%q %+v: got %v, want %s", c.path, c.options, err, c.want)
		}
	}
}

func TestKeptNamesNeverClash(t *testing.T) {
	var got []string
	for _, c := range layoutOf(t, "", Options{Top: 1, Keep: []string{"user.name", "Place", "place", "top", "top1_lat", "top2_lat", "Region", "time"}}).tail {
		got = append(got, c.Name)
	}
	if want := []string{"user.name", "input_Place", "input_input_place", "input_top", "input_top1_lat", "top2_lat", "input_Region", "time"}; !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}
