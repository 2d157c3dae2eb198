package output

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

var tableColumns = []Column{
	{Name: "area", Type: Label}, {Name: "expected", Type: Decimal, Decimals: 2}, {Name: "people", Type: Int64},
	{Name: "thin", Type: Bool}, {Name: "from", Type: Time},
}

func tableBytes(t *testing.T, path string, rows []Row) []byte {
	t.Helper()
	table, err := NewTable(path, "", "", tableColumns)
	must(t, err)
	var out bytes.Buffer
	must(t, table.Write(&out, slices.Values(rows)))
	return out.Bytes()
}

func TestTableFormats(t *testing.T) {
	const point = `{"type":"Point","coordinates":[1,2]}`
	rows := []Row{
		{Values: []any{"=A1", 1234567890.126, int64(8_100_000_000), true, time.Date(2020, 1, 1, 0, 30, 0, 0, time.FixedZone("", 3600))}, Geometry: []byte(point)},
		{Values: []any{"a,b", math.NaN(), 0, nil, nil}},
	}
	const first = `{"area":"=A1","expected":1234567890.13,"people":8100000000,"thin":true,"from":"2019-12-31T23:30:00Z"}`
	const second = `{"area":"a,b","expected":null,"people":0,"thin":null,"from":null}`
	for name, want := range map[string]string{
		"t.csv":   "area,expected,people,thin,from\n'=A1,1234567890.13,8100000000,true,2019-12-31T23:30:00Z\n\"a,b\",,0,,\n",
		"t.jsonl": first + "\n" + second + "\n",
		"t.geojson": geoJSONHeader + "\n" + `{"type":"Feature","geometry":` + point + `,"properties":` + first + "},\n" +
			`{"type":"Feature","geometry":null,"properties":` + second + "}" + geoJSONFooter,
	} {
		if got := string(tableBytes(t, name, rows)); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
	}
	file := openParquet(t, tableBytes(t, "t.parquet", slices.Repeat(rows, 1500)))
	if schema := file.Schema().String(); file.NumRows() != 3000 || !strings.Contains(schema, "TIMESTAMP(isAdjustedToUTC=true,unit=MILLIS)") {
		t.Errorf("%d rows of %s", file.NumRows(), schema)
	}
}

func TestTableRefusesWhatDoesNotFit(t *testing.T) {
	for _, columns := range [][]Column{nil, {{}}, {{Name: "a"}, {Name: "A"}}, {{Name: "a", Type: Decimal}}} {
		if _, err := NewTable("", "", "", columns); err == nil {
			t.Errorf("%v passed", columns)
		}
	}
	table, err := NewTable("", "", "", tableColumns[:3])
	must(t, err)
	for _, values := range [][]any{{"a"}, {1, 1.0, 1}, {"a", 1, 1}, {"a", 1e300, 1}, {"a", 1.0, uint8(1)}} {
		if table.Write(io.Discard, slices.Values([]Row{{Values: values}})) == nil {
			t.Errorf("%v passed", values)
		}
	}
}
