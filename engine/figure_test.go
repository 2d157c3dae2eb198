package engine

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/engine/geo"
	"geokde/engine/maps"
	"geokde/engine/output"
	"geokde/format/atomicfile"
)

func valueOnMap(f *maps.Figure, p geo.Point) float64 {
	for _, c := range f.Cells {
		if c.Contains(p) {
			return c.Value
		}
	}
	return 0
}

func TestPostFigure(t *testing.T) {
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		m := threeTownModel(t, train, Options{})
		f, err := m.PostFigure(Post{Text: "ok gone"}, FigureOptions{})
		if err != nil {
			t.Fatal(err)
		}
		lyon, paris := valueOnMap(f, atLyon), valueOnMap(f, atParis)
		if lyon <= paris || train.Paper != nil && math.Abs(lyon-0.75)+math.Abs(paris-0.25) > 0.002 {
			t.Errorf("Lyon has %v and Paris %v", lyon, paris)
		}
		word := f.Marks[max(0, slices.IndexFunc(f.Marks, func(m maps.Mark) bool { return m.Kind == maps.Word }))]
		if !strings.HasPrefix(f.Marks[0].Label, "Lyon") || word.Label != "gone" || geo.Km(word.Point, atLyon) > 5 {
			t.Errorf("marks %+v", f.Marks)
		}
		if !f.View.Contains(atLyon) || train.Paper != nil && f.View.Contains(atLima) {
			t.Errorf("view %+v", f.View)
		}
		if _, err := m.PostFigure(Post{Text: "zzz"}, FigureOptions{}); err == nil {
			t.Error("mapped a text with no known word")
		}
	})
}

func TestWordFigure(t *testing.T) {
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		m := threeTownModel(t, train, Options{})
		const peak = 10000 / (2 * math.Pi * 50 * 50) // of one use, per 10,000 km²
		// 40 of 480 words are "gone", so 13⅓ are expected in each town. Half a count is added to both sides.
		for relative, want := range map[bool][2]float64{false: {30 * peak, 10 * peak}, true: {30.5 / (40.0/3 + 0.5), 10.5 / (40.0/3 + 0.5)}} {
			f, err := m.WordFigure(t.Context(), "GONE", relative, FigureOptions{SmoothKm: 50})
			if err != nil {
				t.Fatal(err)
			}
			for i, town := range []geo.Point{atLyon, atParis} {
				if got := valueOnMap(f, town); math.Abs(got/want[i]-1) > 0.02 {
					t.Errorf("relative %v at %v: got %v, want %v", relative, town, got, want[i])
				}
			}
		}
		for word, want := range map[string]string{"zzz": "does not know", "ok oui": `"ok", "oui"`, "...": "nothing"} {
			if _, err := m.WordFigure(t.Context(), word, false, FigureOptions{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", word, err, want)
			}
		}
	})
}

func TestDensityFigureReadsEveryOutput(t *testing.T) {
	m := threeTownModel(t, byPlainCounts(), Options{})
	// Each post has a geotag of its own, far from its estimate.
	const posts = `{"text":"gone","lat":9,"lon":9}
{"text":"zzz","lat":9,"lon":9}
{"text":"gone","lat":9,"lon":9}
{"text":"pata","lat":9,"lon":9}
`
	for name, o := range map[string]WriteOptions{
		"csv": {}, "tsv.gz": {Format: output.TSV, Compression: output.Gzip}, "jsonl": {Format: output.JSONL},
		"geojson": {Format: output.GeoJSON}, "parquet": {Format: output.Parquet}, "original": {Format: output.JSONL},
	} {
		var located bytes.Buffer
		var in Input
		in.Stdin, in.Raw = strings.NewReader(posts), name == "original"
		if _, err := m.LocateTo(t.Context(), in, &located, o); err != nil {
			t.Fatal(err)
		}
		in.Paths = []string{filepath.Join(t.TempDir(), "located")}
		if err := os.WriteFile(in.Paths[0], located.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		f, summary, err := DensityFigure(t.Context(), in, FigureOptions{})
		if err != nil {
			t.Fatal(name, err)
		}
		if len(f.Cells) != 2 || valueOnMap(f, atLyon) != 2 || valueOnMap(f, atLima) != 1 || summary.NoGeotag != 1 || summary.Unreadable != 0 {
			t.Errorf("%s: got %+v and %+v", name, f.Cells, summary)
		}
	}
}

func TestFigureFile(t *testing.T) {
	t.Chdir(t.TempDir())
	figure := &maps.Figure{Title: "東京", Caption: "Москва", Width: 400, Marks: []maps.Mark{{Point: atLyon}}}
	for path, want := range map[string]struct {
		start   string
		leftOut []string
	}{"a.PNG": {"\x89PNG", []string{"東京"}}, "a.svg": {"<svg", nil}, "a.geojson": {`{"type":"FeatureCollection"`, nil}} {
		file, err := CreateFigure(path)
		if err != nil {
			t.Fatal(err)
		}
		leftOut, err := file.Commit(t.Context(), figure)
		if content, _ := os.ReadFile(path); err != nil || !bytes.HasPrefix(content, []byte(want.start)) || !slices.Equal(leftOut, want.leftOut) {
			t.Errorf("%s: left out %q, error %v", path, leftOut, err)
		}
	}
	if _, err := CreateFigure("a.geojson", "./a.geojson"); !errors.Is(err, atomicfile.ErrOverwritesInput) {
		t.Errorf("over an input: %v", err)
	}
	if _, err := CreateFigure("a.pdf"); !errors.Is(err, ErrOption) {
		t.Errorf("an unknown extension: %v", err)
	}
}

func TestVariantFigure(t *testing.T) {
	withEitherMethod(t, func(t *testing.T, train TrainOptions) {
		m := threeTownModel(t, train, Options{})
		f, err := m.VariantFigure([]string{"gone", "GONE"}, []string{"pata"}, FigureOptions{SmoothKm: 50})
		if err != nil {
			t.Fatal(err)
		}
		if lyon, lima := valueOnMap(f, atLyon), valueOnMap(f, atLima); lyon != 1 || lima != 0 || !f.View.Contains(atLima) || !strings.Contains(f.Caption, "40 of “gone”") {
			t.Errorf("Lyon has %v and Lima %v in %+v; %s", lyon, lima, f.View, f.Caption)
		}
		for _, c := range f.Cells {
			if km := geo.Km(geo.Point{Lat: c.South, Lon: c.West}, atLyon); km < 50 && c.Thin || km > 130 && km < 160 && !c.Thin {
				t.Fatalf("%.0f km from Lyon: %+v", km, c)
			}
		}
		if _, err := m.VariantFigure([]string{"gone"}, []string{"Gone"}, FigureOptions{}); err == nil {
			t.Error("mapped a word against itself")
		}
	})
}

func TestFixedScale(t *testing.T) {
	m := threeTownModel(t, byPlainCounts(), Options{})
	o := FigureOptions{SmoothKm: 50, Scale: maps.Range{High: 200}}
	for _, word := range []string{"gone", "ok"} {
		if f, err := m.WordFigure(t.Context(), word, false, o); err != nil || f.Range != o.Scale || f.Min != 2 {
			t.Errorf("%s: %v", word, err)
		}
	}
	if _, err := m.WordFigure(t.Context(), "gone", true, o); !errors.Is(err, ErrOption) {
		t.Errorf("ratios from 0: %v", err)
	}
}
