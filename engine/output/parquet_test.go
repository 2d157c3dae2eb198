package output

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func openParquet(t *testing.T, data []byte) *parquet.File {
	t.Helper()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	return file
}

func TestParquetValues(t *testing.T) {
	const want = `id lat lon confidence radius_km words place country retweet region country_confidence region_confidence place_confidence time top1_lat top1_lon top1_probability top1_place top1_country user.name
[1212345678901234567 -23.55 -46.65 0.813 412.4 12 São Paulo BR false São Paulo 1 0.9 0 1577934245000 -23.55 -46.65 0.813 São Paulo BR -8.5]
[007 _ _ 0.04 _ 2 _ _ true _ _ _ _ _ _ _ _ _ _ =1+1]
[a.csv:3 38.875 0 _ _ 1 Washington, D.C. US false _ _ _ _ _ _ _ _ _ _ say "hi"
` + replacement + `]
[-4 _ _ _ _ 0 _ _ false _ _ _ _ _ _ _ _ _ _ _]`
	for _, compression := range []Compression{"", Uncompressed, Gzip, Zstd} {
		file := openParquet(t, sample().bytes(t, "o.parquet", Options{Top: 1, Add: []string{"time"}, Keep: []string{"user.name"}, Compression: compression}, 3))
		var names []string
		for _, field := range file.Schema().Fields() {
			names = append(names, field.Name())
		}
		lines := []string{strings.Join(names, " ")}
		rows := make([]parquet.Row, 5)
		n, _ := parquet.NewReader(file).ReadRows(rows)
		for _, row := range rows[:n] {
			lines = append(lines, strings.ReplaceAll(fmt.Sprint([]parquet.Value(row)), "<null>", "_"))
		}
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("compression %q:\n%s", compression, got)
		}
	}
}

func TestParquetRowGroupsAreBounded(t *testing.T) {
	rows, long := seeded(50), bytes.Repeat([]byte("x"), 1<<20)
	for i := range rows.docs {
		rows.docs[i].Kept[0] = long
	}
	options := Options{Keep: []string{"text"}}
	data := rows.bytes(t, "o.parquet", options, 7)
	if file := openParquet(t, data); len(file.RowGroups()) != 2 || file.NumRows() != 50 {
		t.Errorf("%d rows in %d groups", file.NumRows(), len(file.RowGroups()))
	}
	if !bytes.Equal(data, rows.bytes(t, "o.parquet", options, 3)) {
		t.Error("row groups depend on batching")
	}
}

func TestParquetWithoutRows(t *testing.T) {
	if file := openParquet(t, table{}.bytes(t, "o.parquet", Options{}, 1)); file.NumRows() != 0 || len(file.Schema().Fields()) != 13 {
		t.Errorf("%d rows, schema %v", file.NumRows(), file.Schema())
	}
}
