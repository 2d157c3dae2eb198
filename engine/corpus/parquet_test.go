package corpus

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

type parquetAuthor struct {
	ID       uint64  `parquet:"id"`
	Location *string `parquet:"location,optional"`
}

type parquetPost struct {
	ID   int64         `parquet:"id"`
	Text string        `parquet:"text,dict,zstd"`
	User parquetAuthor `parquet:"user"`
	Lat  float64       `parquet:"lat"`
	Lon  int32         `parquet:"lon,decimal(2:9)"`
	Tags []string      `parquet:"tags,list"`
	Time time.Time     `parquet:"time,timestamp(millisecond)"`
}

func parquetFile(t testing.TB, posts []parquetPost) string {
	var out bytes.Buffer
	must(t, parquet.Write(&out, posts, parquet.MaxRowsPerRowGroup(3000), parquet.PageBufferSize(1024)))
	return out.String()
}

func TestParquet(t *testing.T) {
	oslo, noon := "Oslo", time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC)
	small := parquetFile(t, []parquetPost{
		{9007199254740993, "a\nb", parquetAuthor{1 << 63, &oslo}, 59.9, -5, []string{"x", "y"}, noon},
		{2, "c", parquetAuthor{7, nil}, 99, 1070, nil, noon},
		{3, "d", parquetAuthor{7, nil}, 1, 1070, nil, noon},
	})
	var posts []parquetPost
	var many []string
	for i := range 7000 {
		posts = append(posts, parquetPost{ID: int64(i), Text: fmt.Sprint("post ", i), Tags: []string{"x", fmt.Sprint(i)}})
		many = append(many, fmt.Sprintf(`%d|post %[1]d|user=0|[]["x,%[1]d"]`, i))
	}
	large := parquetFile(t, posts)
	checkFilesAndPipes(t, map[string]fileCase{
		"types": {
			content: small, opts: Options{Geotags: true, Keep: list("tags", "time")}, problems: list("stdin:2: latitude 99"),
			rejects: `"2"	"c"	"7"	""	"99"	"10.70"	""	"2020-01-02T12:00:00Z"` + "\n",
			docs: list("9007199254740993|a\nb|user=9223372036854775808|from=Oslo|[][\"x,y\" \"2020-01-02T12:00:00Z\"]|at=59.9,-0.05",
				`3|d|user=7|[]["" "2020-01-02T12:00:00Z"]|at=1,10.7`),
		},
		"row groups":          {content: large, opts: Options{Keep: list("tags")}, docs: many},
		"a damaged row group": {content: large[:100] + "damage" + large[106:], opts: Options{Keep: list("tags")}, docs: many[3000:], problems: list("stdin:1: 3000 rows")},
		"cut short":           {content: small[:len(small)-20], err: "cut short"},
		"no such column":      {content: small, opts: Options{Keep: list("nope")}, err: "--keep"},
		"something else":      {content: "a\n", opts: Options{Format: "parquet"}, err: "not a Parquet file"},
	})
}
