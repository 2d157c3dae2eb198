package output

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"geokde/engine/geo"
	"geokde/engine/post"
)

type table struct {
	docs      []post.Document
	estimates []geo.Estimate
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func layoutOf(t testing.TB, path string, options Options) *Layout {
	t.Helper()
	l, err := NewLayout(path, options)
	must(t, err)
	return l
}

func (rows table) writeTo(w io.Writer, l *Layout, batch int) error {
	encoder, writer := l.NewEncoder(), l.NewWriter(w)
	var chunk Chunk
	for start := 0; start <= len(rows.docs); start += batch {
		end := min(start+batch, len(rows.docs))
		encoder.Encode(&chunk, rows.docs[start:end], rows.estimates[start:end])
		_ = writer.Write(&chunk) // Close must repeat it
	}
	return writer.Close()
}

func (rows table) bytes(t testing.TB, path string, options Options, batch int) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, rows.writeTo(&out, layoutOf(t, path, options), batch))
	return out.Bytes()
}

// sample has a full estimate, one below the minimum confidence, a paper model's, and an unknown text.
func sample() table {
	saoPaulo := geo.Spot{Point: geo.Point{Lat: -23.55, Lon: -46.65}, Place: "São Paulo", Country: "BR"}
	saoPaulo.Region, saoPaulo.RegionCode, saoPaulo.District, saoPaulo.DistrictCode, saoPaulo.GeonamesID = "São Paulo", "BR-SP", "Centro", "00123", 3448439
	levels := geo.Levels{CountryConfidence: 1, RegionConfidence: 0.9, PlaceConfidence: 0.0004}
	capital := geo.Spot{Point: geo.Point{Lat: 38.875, Lon: -0.00004}, Place: "Washington, D.C.", Country: "US"}
	top := []geo.Candidate{{Spot: saoPaulo, Probability: 0.8126}, {Spot: capital, Probability: 0.05}}
	return table{
		[]post.Document{
			{ID: []byte("1212345678901234567"), Kept: [][]byte{[]byte("-8.5")}, Timed: true, Time: 1577934245},
			{ID: []byte("007"), Kept: [][]byte{[]byte("=1+1")}, Retweet: true},
			{ID: []byte("a.csv:3"), Kept: [][]byte{[]byte("say \"hi\"\n\xff")}},
			{ID: []byte("-4")},
		},
		[]geo.Estimate{
			{Spot: saoPaulo, Placed: true, Rated: true, Levelled: true, Levels: levels, Posts: 3, Words: 12, Confidence: 0.8126, RadiusKm: 412.31, Top: top},
			{Spot: saoPaulo, Rated: true, Words: 2, Confidence: 0.04, RadiusKm: 9000, Top: top},
			{Spot: capital, Placed: true, Words: 1, FromGeotag: true, Posts: 1},
			{},
		},
	}
}

func seeded(n int) table {
	random := rand.New(rand.NewPCG(1, 2))
	places := []string{"Lagos", "São Paulo", "Manchester", "Jakarta", "Los Angeles", "Osaka", "Buenos Aires"}
	rows := table{make([]post.Document, n), make([]geo.Estimate, n)}
	for i := range n {
		spot := geo.Spot{
			Point: geo.Point{Lat: float64(random.IntN(180)) - 89.5, Lon: float64(random.IntN(360)) - 179.5},
			Place: places[random.IntN(len(places))], Country: "XX", Region: places[random.IntN(len(places))],
		}
		rows.docs[i] = post.Document{
			ID:      strconv.AppendInt(nil, random.Int64(), 10),
			Kept:    [][]byte{bytes.Repeat([]byte(`@a, "é" `), random.IntN(40))},
			Raw:     fmt.Appendf(nil, "{\n \"n\": %d\n}", i),
			Retweet: random.IntN(2) == 0,
		}
		rows.estimates[i] = geo.Estimate{
			Spot: spot, Placed: random.IntN(20) > 0, Rated: true, Words: random.IntN(20), Confidence: random.Float64(),
			Levelled: true, Levels: geo.Levels{CountryConfidence: random.Float64(), RegionConfidence: random.Float64(), PlaceConfidence: random.Float64()},
			RadiusKm: random.Float64() * 12000, Top: []geo.Candidate{{Spot: spot, Probability: random.Float64()}},
		}
	}
	return rows
}

func everyName() []string {
	if testing.Short() {
		return []string{"o.csv.gz", "o.parquet"} // the two with state between chunks
	}
	return []string{"o.csv", "o.tsv", "o.jsonl", "o.geojson", "o.parquet", "o.csv.gz", "o.jsonl.zst"}
}

func TestTextFormats(t *testing.T) {
	for _, c := range []struct {
		name    string
		options Options
		want    string
	}{
		{"o.csv", Options{}, `id,lat,lon,confidence,radius_km,words,place,country,retweet,region,country_confidence,region_confidence,place_confidence
1212345678901234567,-23.5500,-46.6500,0.813,412.4,12,São Paulo,BR,false,São Paulo,1.000,0.900,0.000
007,,,0.040,,2,,,true,,,,
a.csv:3,38.8750,0.0000,,,1,"Washington, D.C.",US,false,,,,
-4,,,,,0,,,false,,,,
`},
		{"o.tsv", Options{Top: 1, Keep: []string{"lat"}}, strings.ReplaceAll(
			`id|lat|lon|confidence|radius_km|words|place|country|retweet|region|country_confidence|region_confidence|place_confidence|top1_lat|top1_lon|top1_probability|top1_place|top1_country|input_lat
1212345678901234567|-23.5500|-46.6500|0.813|412.4|12|São Paulo|BR|false|São Paulo|1.000|0.900|0.000|-23.5500|-46.6500|0.813|São Paulo|BR|-8.5
007|||0.040||2|||true||||||||||'=1+1
a.csv:3|38.8750|0.0000|||1|Washington, D.C.|US|false||||||||||"say ""hi""
`+replacement+`"
-4|||||0|||false||||||||||
`, "|", "\t")},
		{"o.jsonl", Options{Top: 3, Keep: []string{"note"}}, `{"id":"1212345678901234567","lat":-23.5500,"lon":-46.6500,"confidence":0.813,"radius_km":412.4,"words":12,"place":"São Paulo","country":"BR","retweet":false,"region":"São Paulo","country_confidence":1.000,"region_confidence":0.900,"place_confidence":0.000,"top":[{"lat":-23.5500,"lon":-46.6500,"probability":0.813,"place":"São Paulo","country":"BR"},{"lat":38.8750,"lon":0.0000,"probability":0.050,"place":"Washington, D.C.","country":"US"}],"note":"-8.5"}
{"id":"007","lat":null,"lon":null,"confidence":0.040,"radius_km":null,"words":2,"place":null,"country":null,"retweet":true,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null,"top":[],"note":"=1+1"}
{"id":"a.csv:3","lat":38.8750,"lon":0.0000,"confidence":null,"radius_km":null,"words":1,"place":"Washington, D.C.","country":"US","retweet":false,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null,"top":[],"note":"say \"hi\"\n` + replacement + `"}
{"id":"-4","lat":null,"lon":null,"confidence":null,"radius_km":null,"words":0,"place":null,"country":null,"retweet":false,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null,"top":[],"note":null}
`},
		{"o.geojson", Options{}, `{"type":"FeatureCollection","features":[
{"type":"Feature","geometry":{"type":"Point","coordinates":[-46.6500,-23.5500]},"properties":{"id":"1212345678901234567","lat":-23.5500,"lon":-46.6500,"confidence":0.813,"radius_km":412.4,"words":12,"place":"São Paulo","country":"BR","retweet":false,"region":"São Paulo","country_confidence":1.000,"region_confidence":0.900,"place_confidence":0.000}},
{"type":"Feature","geometry":null,"properties":{"id":"007","lat":null,"lon":null,"confidence":0.040,"radius_km":null,"words":2,"place":null,"country":null,"retweet":true,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null}},
{"type":"Feature","geometry":{"type":"Point","coordinates":[0.0000,38.8750]},"properties":{"id":"a.csv:3","lat":38.8750,"lon":0.0000,"confidence":null,"radius_km":null,"words":1,"place":"Washington, D.C.","country":"US","retweet":false,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null}},
{"type":"Feature","geometry":null,"properties":{"id":"-4","lat":null,"lon":null,"confidence":null,"radius_km":null,"words":0,"place":null,"country":null,"retweet":false,"region":null,"country_confidence":null,"region_confidence":null,"place_confidence":null}}
]}
`},
	} {
		if got := string(sample().bytes(t, c.name, c.options, 3)); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", c.name, got, c.want)
		}
	}
}

func TestOptionalColumns(t *testing.T) {
	options := Options{Posts: true, Source: true, Add: append(Addable(), "time", "region"), Keep: []string{"time"}}
	for name, want := range map[string][]string{
		"o.csv": {
			",place_confidence,posts,source,region_code,district,district_code,geonames_id,time,author,input_time\n",
			",3,model,BR-SP,Centro,00123,3448439,2020-01-02T03:04:05Z,,-8.5\n", ",0,,,,,,,,'=1+1\n", ",1,geotag,,,,,,",
		},
		"o.jsonl": {
			`"posts":3,"source":"model","region_code":"BR-SP","district":"Centro","district_code":"00123","geonames_id":3448439,"time":"2020-01-02T03:04:05Z","author":null,"input_time":"-8.5"}`,
			`"source":null,"region_code":null,"district":null,"district_code":null,"geonames_id":null,"time":null,`,
		},
	} {
		got := string(sample().bytes(t, name, options, 3))
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%s", name, part, got)
			}
		}
	}
}

func TestNoRows(t *testing.T) {
	for name, want := range map[string]string{
		"o.csv":     "id,lat,lon,confidence,radius_km,words,place,country,retweet,region,country_confidence,region_confidence,place_confidence\n",
		"o.jsonl":   "",
		"o.geojson": `{"type":"FeatureCollection","features":[` + "\n]}\n",
	} {
		if got := string(table{}.bytes(t, name, Options{}, 1)); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBytesIgnoreBatchingAndWorkers(t *testing.T) {
	rows := seeded(15000) // several blocks and pages
	for _, name := range everyName() {
		options := Options{Top: 2, Keep: []string{"text"}}
		want := rows.bytes(t, name, options, len(rows.docs))
		for workers, batch := range []int{1, 77, 4096} {
			options.Workers = workers + 1
			if !bytes.Equal(rows.bytes(t, name, options, batch), want) {
				t.Errorf("%s differs with batches of %d", name, batch)
			}
		}
	}
}

func TestCompressionRoundTrips(t *testing.T) {
	openers := map[string]func(io.Reader) (io.Reader, error){
		".gz":  func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		".zst": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	}
	for _, rows := range []table{{}, seeded(20000)} {
		want := rows.bytes(t, "o.jsonl", Options{}, 500)
		for extension, open := range openers {
			packed := rows.bytes(t, "o.jsonl"+extension, Options{Workers: 3}, 500)
			r, err := open(bytes.NewReader(packed))
			must(t, err)
			if got, err := io.ReadAll(r); err != nil || len(packed) == 0 || !bytes.Equal(got, want) {
				t.Errorf("%s: %d bytes unpack to %d, %v; want %d", extension, len(packed), len(got), err, len(want))
			}
		}
	}
}

var errFull = errors.New("disk full")

// hiccup fails once, at a given byte, so that a dropped error would not come up again.
type hiccup struct{ at int }

func (h *hiccup) Write(p []byte) (int, error) {
	h.at -= len(p)
	if n := h.at + len(p); n >= 0 && h.at < 0 {
		return n, errFull
	}
	return len(p), nil
}

func TestWriteErrorsAreNeverDropped(t *testing.T) {
	rows := seeded(8000)
	for _, name := range everyName() {
		options := Options{Keep: []string{"text"}, Workers: 2}
		size := len(rows.bytes(t, name, options, 1000))
		for _, at := range []int{0, size / 2, size - 1} {
			if err := rows.writeTo(&hiccup{at}, layoutOf(t, name, options), 1000); !errors.Is(err, errFull) {
				t.Errorf("%s at byte %d of %d: got %v", name, at, size, err)
			}
		}
	}
}

func TestWriteAfterCloseFails(t *testing.T) {
	w := layoutOf(t, "", Options{}).NewWriter(io.Discard)
	must(t, w.Close())
	if err := w.Write(&Chunk{}); !errors.Is(err, errClosed) {
		t.Fatalf("got %v", err)
	}
}

func TestEncodingDoesNotAllocate(t *testing.T) {
	rows := seeded(500)
	for _, options := range []Options{{Format: CSV}, {Format: JSONL}, {Original: true}, {Format: GeoJSON}, {Format: Parquet}} {
		options.Top, options.Keep, options.Add = 2, []string{"text"}, Addable()
		encoder := layoutOf(t, "", options).NewEncoder()
		var chunk Chunk
		if n := testing.AllocsPerRun(3, func() { encoder.Encode(&chunk, rows.docs, rows.estimates) }); n > 0 {
			t.Errorf("%+v: %v allocations a batch", options, n)
		}
	}
}

func BenchmarkRow(b *testing.B) {
	rows := seeded(20000)
	for _, name := range everyName() {
		b.Run(name, func(b *testing.B) {
			l := layoutOf(b, name, Options{})
			encoder, writer := l.NewEncoder(), l.NewWriter(io.Discard)
			var chunk Chunk
			b.ReportAllocs()
			for b.Loop() {
				for start := 0; start < len(rows.docs); start += 1000 {
					encoder.Encode(&chunk, rows.docs[start:start+1000], rows.estimates[start:start+1000])
					must(b, writer.Write(&chunk))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(rows.docs)), "ns/row")
		})
	}
}
