package workload

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/parquet-go/parquet-go"
)

// firstID is the size of a tweet's id, which is above 2^53.
const firstID = 1_200_000_000_000_000_000

// record is a post as the tabular formats hold it.
type record struct {
	ID       string  `json:"id" parquet:"id"`
	User     string  `json:"user" parquet:"user"`
	Lat      float64 `json:"lat" parquet:"lat"`
	Lon      float64 `json:"lon" parquet:"lon"`
	Text     string  `json:"text" parquet:"text"`
	Location string  `json:"location" parquet:"location"`
	Lang     string  `json:"lang" parquet:"lang"`
}

var header = []string{"id", "user", "lat", "lon", "text", "location", "lang"}

func (r record) row() []string {
	return []string{r.ID, r.User, degrees(r.Lat), degrees(r.Lon), r.Text, r.Location, r.Lang}
}

func degrees(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// A format starts a file, and returns how to add a record and, unless nil, how to end.
type format func(w *bufio.Writer) (add func(record) error, end func() error)

var formats = map[string]format{
	"tsv": func(w *bufio.Writer) (func(record) error, func() error) {
		_ = writeLine(w, header, "\t") // a bufio.Writer repeats its error
		return func(r record) error { return writeLine(w, r.row(), "\t") }, nil
	},
	"csv": func(w *bufio.Writer) (func(record) error, func() error) {
		table := csv.NewWriter(w) // shares w's buffer, and so its errors and its flush
		_ = table.Write(header)
		return func(r record) error { return table.Write(r.row()) }, nil
	},
	"jsonl": func(w *bufio.Writer) (func(record) error, func() error) {
		encoder := json.NewEncoder(w)
		return func(r record) error { return encoder.Encode(r) }, nil
	},
	"parquet": func(w *bufio.Writer) (func(record) error, func() error) {
		table := parquet.NewGenericWriter[record](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
		return func(r record) error {
			_, err := table.Write([]record{r})
			return err
		}, table.Close
	},
	"v1.1":          lines("", func(r record) []string { return []string{tweet(r)} }),
	"text":          lines("", func(r record) []string { return []string{r.Text} }),
	"geoloc-docs":   lines(",", func(r record) []string { return paperTokens(r.Text) }),
	"fasttext-docs": lines(" ", func(r record) []string { return paperTokens(r.Text) }),
	"geoloc": lines(",", func(r record) []string {
		return append([]string{degrees(r.Lat), degrees(r.Lon)}, paperTokens(r.Text)...)
	}),
	"fasttext": lines(" ", func(r record) []string {
		return append([]string{fmt.Sprintf(FastTextLabel, int(math.Floor(r.Lat)), int(math.Floor(r.Lon)))}, paperTokens(r.Text)...)
	}),
}

// FastTextLabel is how fastText's labels name the south-west corner of a 1° cell.
const FastTextLabel = "__label__%d_%d"

func lines(separator string, fields func(record) []string) format {
	return func(w *bufio.Writer) (func(record) error, func() error) {
		return func(r record) error { return writeLine(w, fields(r), separator) }, nil
	}
}

func writeLine(w *bufio.Writer, fields []string, separator string) error {
	_, _ = w.WriteString(strings.Join(fields, separator))
	return w.WriteByte('\n')
}

// paperTokens splits a text for the peers, which have no tokenizer of their own.
func paperTokens(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("#@'", r)
	})
}

// tweet has the shape of the API v1.1. It is shorter than a real one, which averages 5 kB.
func tweet(r record) string {
	quoted := func(s string) []byte {
		text, _ := json.Marshal(s) // a string always encodes
		return text
	}
	return fmt.Sprintf(`{"created_at":"Wed Jan 01 00:00:00 +0000 2020","id":%[1]s,"id_str":"%[1]s","text":%[2]s,`+
		`"source":"<a href=\"https:\/\/example.org\" rel=\"nofollow\">Client<\/a>","truncated":false,"in_reply_to_status_id":null,`+
		`"user":{"id_str":%[3]s,"screen_name":%[3]s,"location":%[4]s,"url":null,"description":%[2]s,"protected":false,`+
		`"followers_count":120,"friends_count":80,"statuses_count":4000,"geo_enabled":true,`+
		`"profile_image_url_https":"https:\/\/example.org\/profile_images\/%[1]s\/normal.jpg","default_profile":true},`+
		`"geo":null,"coordinates":{"type":"Point","coordinates":[%[5]s,%[6]s]},"place":null,"is_quote_status":false,"retweet_count":0,`+
		`"entities":{"hashtags":[],"urls":[],"user_mentions":[],"symbols":[]},"lang":%[7]s,"timestamp_ms":"1577836800000"}`,
		r.ID, quoted(r.Text), quoted(r.User), quoted(r.Location), degrees(r.Lon), degrees(r.Lat), quoted(r.Lang))
}

// Formats lists the names that Write takes. The -docs forms are the peers' inputs without labels.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Write writes the posts in one of the Formats.
func Write(out io.Writer, format string, posts Posts) error {
	start, ok := formats[format]
	if !ok {
		return fmt.Errorf("the format %q is unknown: give one of %s", format, strings.Join(Formats(), ", "))
	}
	w := bufio.NewWriterSize(out, 1<<20)
	add, end := start(w)
	id := int64(firstID)
	for p := range posts {
		id++
		if err := add(record{strconv.FormatInt(id, 10), p.User, p.Lat, p.Lon, p.Text, p.Location, p.Lang}); err != nil {
			return err
		}
	}
	if end != nil {
		if err := end(); err != nil {
			return err
		}
	}
	return w.Flush()
}
