package geolocfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"geokde/engine/geo"
	"geokde/format"
)

const testRoom = 8 << 20

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/counts.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func gzipped(t testing.TB, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(text)); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot gzip")
	}
	return packed.String()
}

func parseText(text string) (*File, error) {
	return parse(context.Background(), strings.NewReader(text), testRoom)
}

func TestReadsEverySection(t *testing.T) {
	f, err := parseText(sample(t))
	if err != nil {
		t.Fatal(err)
	}
	want := File{
		Grid:        geo.Grid{Rows: 2},
		Prior:       []float32{0.0909091, 0.0909091, 0.0909091, 0.181818, 0.0909091, 0.0909091, 0.272727, 0.0909091},
		Centroids:   map[uint32]geo.Point{3: {Lat: -34, Lon: 151}, 6: {Lat: 50, Lon: 10}},
		WordMass:    []float32{3: 2, 6: 3, 7: 0},
		Words:       f.Words,
		Sites:       []geo.Point{{Lat: 48, Lon: 8}, {Lat: 52, Lon: 12}, {Lat: -34, Lon: 151}},
		Occurrences: []Occurrence{0, 1, 1, 1<<32 | 2, 1<<32 | 2},
	}
	if !reflect.DeepEqual(*f, want) || string(f.Words.Key(0)) != "Brezel" || string(f.Words.Key(1)) != "#arvo" {
		t.Errorf("got %+v\nwant %+v", *f, want)
	}
	for name, text := range map[string]string{
		"gzip": gzipped(t, sample(t)), "CRLF": strings.ReplaceAll(sample(t), "\n", "\r\n"), "no last newline": strings.TrimSpace(sample(t)),
	} {
		path := filepath.Join(t.TempDir(), "model")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if same, err := Read(t.Context(), path); !Is(path) || !reflect.DeepEqual(same, f) {
			t.Errorf("%s: recognized %t, error %v, content %+v", name, Is(path), err, same)
		}
	}
	if Is("file.go") || Is("testdata") || Is("absent") {
		t.Error("something else passed for a model")
	}
}

func TestCutFilesAreDamaged(t *testing.T) {
	for _, whole := range []string{strings.TrimSpace(sample(t)), gzipped(t, sample(t))} {
		for length := range len(whole) {
			if _, err := parseText(whole[:length]); !errors.Is(err, format.ErrDamaged) {
				t.Fatalf("the first %d of %d bytes: %v", length, len(whole), err)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"# 4", "# 45", "even number"},
		{"# 4", "# 2000000000", "even number"},
		{"# 4", "# 3600", "gunzip it first"},
		{"2 1 3\n#END#\n#WORD#", "2 1 3\n#WORD#", "#END# is missing"},
		{"3 0 0.181818", "4 0 0.181818", "line 9: the cell or its mass"},
		{"3 0 0.181818", "3 0 nan", "3 numbers"},
		{"48 8", "48 8 1", "2 numbers"},
		{"48 8", "98 8", "not on the globe"},
		{"Brezel", strings.Repeat("z", mostLineBytes), "too long"},
		{"48 8\n", strings.Repeat("48 8\n", testRoom/occurrenceBytes), "gunzip it first"},
		{"#WORD# 0", strings.Repeat("#WORD# 0 x\n#END#\n", testRoom/wordBytes) + "#WORD# 0", "gunzip it first"},
	} {
		if _, err := parseText(strings.Replace(sample(t), c.from, c.to, 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.30q: got %v, want %q", c.to, err, c.want)
		}
	}
}

// spreadByHand follows the description of geoloc, cell by cell, and rounds as its file does.
func spreadByHand(rows int, sigma float64, points []geo.Point) *File {
	f := &File{Grid: geo.Grid{Rows: rows}, WordMass: make([]float32, 2*rows*rows)}
	density := func(squared float64) float64 {
		return math.Exp(-squared/(2*sigma*sigma)) / (2 * math.Pi * sigma * sigma)
	}
	r := 0
	for sigma > 0 && density(math.Pow(float64(r)*f.Grid.Degrees(), 2)) >= 0.001 {
		r++
	}
	for i, point := range points {
		f.Sites = append(f.Sites, geo.Point{Lat: Round(point.Lat, 6), Lon: Round(point.Lon, 6)})
		f.Occurrences = append(f.Occurrences, Occurrence(i))
		if sigma == 0 {
			f.WordMass[f.Grid.Cell(point)]++
		}
		atX, atY := f.Grid.XY(point)
		for y := max(0, atY-r); y < min(rows, atY+r); y++ {
			for x := max(0, atX-r); x < min(2*rows, atX+r); x++ {
				f.WordMass[y*2*rows+x] += float32(density(squaredDegrees(point, f.Grid.MidpointXY(x, y))))
			}
		}
	}
	return f
}

func scattered(n int) (points []geo.Point) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		points = append(points, geo.Point{Lat: -45 + 30*random.Float64(), Lon: 150 + 29.9*random.Float64()})
	}
	return points
}

func TestSigmaIsRecovered(t *testing.T) {
	for _, rows := range []int{36, 180, 360} {
		for _, sigma := range []float64{0, 0.3, 1, 1.75, 3, 5, 7.5, 12} {
			t.Run(fmt.Sprint(rows, " rows, sigma ", sigma), func(t *testing.T) {
				if got, ok := spreadByHand(rows, sigma, scattered(200)).Sigma(); !ok || got != sigma {
					t.Errorf("got %g, %t", got, ok)
				}
			})
		}
	}
}

func TestSigmaIsNotGuessed(t *testing.T) {
	edited := spreadByHand(180, 3, scattered(200))
	for cell := range edited.WordMass {
		edited.WordMass[cell] *= 10
	}
	for name, f := range map[string]*File{
		"no mass":                         spreadByHand(180, 13, scattered(200)),
		"masses that no sigma gives":      edited,
		"one mass, which two sigmas give": spreadByHand(9, 0.7, []geo.Point{{Lat: 21, Lon: 11}}),
	} {
		if sigma, ok := f.Sigma(); ok {
			t.Errorf("%s: got %g", name, sigma)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add(gzipped(f, sample(f)))
	f.Add(strings.ReplaceAll(sample(f), "2 1 3\n", "2 1 3.1e-5\n"))
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseText(text)
		if err != nil {
			return
		}
		if slices.ContainsFunc(file.Occurrences, func(o Occurrence) bool {
			return int(o.Word()) >= file.Words.Len() || !file.Sites[o.Site()].Valid()
		}) {
			t.Error("an occurrence has no word, or no point on the globe")
		}
		if sigma, ok := file.Sigma(); ok && sigma != 0 && !(sigma >= leastSigma && sigma < 13) {
			t.Errorf("sigma is %g", sigma)
		}
	})
}
