package engine_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"geokde/engine"
	"geokde/engine/internal/synthetic"
	"geokde/engine/output"
	"geokde/engine/places"
)

func countsOf(t *testing.T, m *engine.Model, in engine.Input, o engine.CountOptions) *engine.Counts {
	t.Helper()
	counts, _, err := m.Count(t.Context(), in, o, engine.Shard{})
	mustSucceed(t, err)
	return counts
}

// rowsByKey has the rows by their area, and a blank and the period if they have one.
func rowsByKey(counts *engine.Counts) map[string]engine.CountRow {
	rows := map[string]engine.CountRow{}
	for row := range counts.Rows() {
		rows[strings.TrimSpace(row.Code+" "+row.Period)] = row
	}
	return rows
}

func tableInput(t *testing.T, table string) engine.Input {
	t.Helper()
	return engine.Input{Paths: []string{scratchFile(t, []byte(table))}}
}

func isAbout(got, want float64) bool { return math.Abs(got-want) < 0.01 }

func TestCountsAreNearerTheTruthThanBestGuesses(t *testing.T) {
	m, posts := openedModel(t, largeAdaptive.path(t), engine.Options{NameAbove: new(0.0), TextOnly: true}), unseenPosts(4000, 1)
	for by, codeAt := range map[string]func(places.RegionID) string{engine.ByCountry: places.RegionID.Country, engine.ByRegion: places.RegionID.Code} {
		truth := map[string]float64{}
		for _, p := range posts {
			truth[codeAt(places.RegionAt(p.Point))]++
		}
		rows := rowsByKey(countsOf(t, m, postsInput(t, posts), engine.CountOptions{By: by}))
		var summed, guessed, large, covered float64
		for code, n := range truth {
			r := rows[code]
			summed, guessed = summed+math.Abs(r.Expected-n), guessed+math.Abs(float64(r.Named)-n)
			if n >= 20 {
				if large++; r.Low <= n && n <= r.High {
					covered++
				}
			}
		}
		if summed > guessed/2 || large < 8 || covered < 0.8*large {
			t.Errorf("by %s: off by %.0f posts, and best guesses by %.0f; %g of %g areas in their interval", by, summed, guessed, covered, large)
		}
	}
}

func TestEveryPostIsCountedOnceAndNamedAsByLocate(t *testing.T) {
	m, in := openedModel(t, largeAdaptive.path(t), engine.Options{}), postsInput(t, append(unseenPosts(500, 1), synthetic.Post{Text: "zzz"}))
	estimates := estimatesOf(t, m, in)
	for by, codeOf := range map[string]func(*engine.Estimate) string{
		engine.ByCountry:  func(e *engine.Estimate) string { return e.Country },
		engine.ByRegion:   func(e *engine.Estimate) string { return e.RegionCode },
		engine.ByDistrict: func(e *engine.Estimate) string { return e.DistrictCode },
		engine.ByPlace:    func(e *engine.Estimate) string { return fmt.Sprint(e.GeonamesID) },
	} {
		named, total, unplaced := map[string]int64{}, 0.0, int64(0)
		for i := range estimates {
			if estimates[i].Placed {
				named[codeOf(&estimates[i])]++
			} else {
				unplaced++
			}
		}
		counts := countsOf(t, m, in, engine.CountOptions{By: by})
		for r := range counts.Rows() {
			if total += r.Expected; r.Named != named[r.Code] || !(r.Low >= 0 && r.Low <= r.Expected && r.Expected <= r.High && r.High <= 501) {
				t.Errorf("by %s: %+v, where locate names %d", by, r, named[r.Code])
			}
		}
		if math.Abs(total-501) > 0.2 || counts.Total != 501 || counts.Unknown != unplaced || unplaced == 0 {
			t.Errorf("by %s: the rows sum to %g, the total is %d, and %d of %d are unknown", by, total, counts.Total, counts.Unknown, unplaced)
		}
	}
}

func TestOnePostCountsAsItsConfidences(t *testing.T) {
	m := openedModel(t, largeAdaptive.path(t), engine.Options{NameAbove: new(0.0)})
	for town := range synthetic.Globe().Towns {
		text := synthetic.LocalWord(town, 3) + " " + synthetic.CommonWord(1)
		e, in := estimateOf(t, m, engine.Post{Text: text}), tableInput(t, "id,text\n1,"+text+"\n")
		if got := rowsByKey(countsOf(t, m, in, engine.CountOptions{}))[e.Country].Expected; !isAbout(got, e.CountryConfidence) {
			t.Errorf("%s has %g, and the confidence %g", e.Country, got, e.CountryConfidence)
		}
		// A region also gets the rest of its country, where the model has no cell there.
		got := rowsByKey(countsOf(t, m, in, engine.CountOptions{By: engine.ByRegion}))[e.RegionCode].Expected
		if !isAbout(got, e.RegionConfidence) && (e.Country == "US" || !isAbout(got, e.CountryConfidence)) {
			t.Errorf("%s has %g, and the confidence %g", e.RegionCode, got, e.RegionConfidence)
		}
	}
}

func TestCountsDoNotDependOnWorkersAndAddUpOverShards(t *testing.T) {
	m, posts := openedModel(t, largeAdaptive.path(t), engine.Options{Fit: true}), unseenPosts(3000, 2)
	o := engine.CountOptions{By: engine.ByRegion, Word: []string{synthetic.CommonWord(0)}}
	for _, byUser := range []bool{false, true} {
		var tables [2]bytes.Buffer
		for i, workers := range []int{1, 5} {
			in := splitInput(t, posts, 6, workers)
			in.ByUser = byUser
			mustSucceed(t, countsOf(t, m, in, o).Write(t.Context(), &tables[i], output.CSV, ""))
		}
		if tables[0].String() != tables[1].String() {
			t.Errorf("by user %t: the tables differ", byUser)
		}
	}
	in := splitInput(t, posts, 3, 2)
	left := rowsByKey(countsOf(t, m, in, o))
	for i := 1; i <= 4; i++ { // the last has no file
		counts, _, err := m.Count(t.Context(), in, o, engine.Shard{Index: i, Count: 4})
		mustSucceed(t, err)
		for part := range counts.Rows() {
			r := left[part.Code]
			r.Expected, r.WithWord, r.Named = r.Expected-part.Expected, r.WithWord-part.WithWord, r.Named-part.Named
			left[part.Code] = r
		}
	}
	for code, r := range left {
		if !isAbout(r.Expected, 0) || !isAbout(r.WithWord, 0) || r.Named != 0 {
			t.Errorf("%s: the shards leave %+v", code, r)
		}
	}
}

// diary has geotags in Paris and Tokyo, so its counts are exact.
const diary = `user,created_at,lat,lon,text
ann,2020-02-29T23:30:00-02:00,48.86,2.35,Got the FLU!
ann,2020-03-01T12:00:00Z,48.86,2.35,fluent at last
ann,2020-03-02T00:00:00Z,48.86,2.35,sore throat
bob,2020-02-29T12:00:00Z,48.86,2.35,throat not sore
cho,2020-03-02T12:00:00Z,35.68,139.69,今日はインフルエンザです
cho,,35.68,139.69,flu
`

func TestCountsByPeriodAndWord(t *testing.T) {
	m := openedModel(t, largeAdaptive.path(t), engine.Options{UseGeotags: true})
	for _, c := range []struct {
		every  engine.Every
		byUser bool
		want   string
	}{
		{"", false, "FR:2/4 JP:2/2"},
		{"", true, "FR:1/2 JP:1/1"},
		{engine.EveryYear, false, "FR2020:2/4 JP2020:1/1 JP:1/1"},
		{engine.EveryMonth, true, "FR2020-02:0/1 FR2020-03:1/1 JP2020-03:1/1 JP:1/1"},
		{engine.EveryWeek, false, "FR2020-02-24:1/3 FR2020-03-02:1/1 JP2020-03-02:1/1 JP:1/1"},
		{engine.EveryDay, false, "FR2020-02-29:0/1 FR2020-03-01:1/2 FR2020-03-02:1/1 JP2020-03-02:1/1 JP:1/1"},
	} {
		in := tableInput(t, diary)
		in.ByUser = c.byUser
		var got []string
		for r := range countsOf(t, m, in, engine.CountOptions{Every: c.every, Word: []string{"Flu", "sore throat", "インフル"}}).Rows() {
			got = append(got, fmt.Sprintf("%s%s:%g/%g", r.Code, r.Period, r.WithWord, r.Expected))
			if r.Low != r.Expected || r.High != r.Expected || r.Share != r.WithWord/r.Expected || r.ShareLow > r.Share || r.ShareHigh < r.Share || r.ShareLow == r.ShareHigh {
				t.Errorf("geotags leave the count no doubt, and the share some: %+v", r)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("every %q, by user %t: %q, want %s", c.every, c.byUser, got, c.want)
		}
	}
}

const aroundParis = `{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"code":"007","name":"Basin","population":1000},
"geometry":{"type":"Polygon","coordinates":[[[1,48],[4,48],[4,50],[1,50],[1,48]]]}}]}`

func TestPostsOutsideTheAreasAreNotForcedIntoThem(t *testing.T) {
	path, in := largeAdaptive.path(t), postsInput(t, unseenPosts(1000, 1))
	m := openedModel(t, path, engine.Options{})
	france := rowsByKey(countsOf(t, m, in, engine.CountOptions{}))["FR"].Expected
	for code, counts := range map[string]*engine.Counts{
		"FR":  countsOf(t, openedModel(t, path, engine.Options{Within: regionOf(t, "FR")}), in, engine.CountOptions{}),
		"007": countsOf(t, m, in, engine.CountOptions{By: scratchFile(t, []byte(aroundParis))}),
	} {
		rows := slices.Collect(counts.Rows())
		if len(rows) < 2 || rows[0].Code != code || math.Abs(rows[0].Expected/france-1) > 0.1 || rows[1].Code != engine.AreaElsewhere || !isAbout(rows[1].Expected, counts.Elsewhere) {
			t.Errorf("France has %g, and the rows are %+v", france, rows)
		}
	}
}

func TestALoudAccountIsFoundAmongMany(t *testing.T) {
	m := openedModel(t, largeAdaptive.path(t), engine.Options{UseGeotags: true})
	table := []byte("user,lat,lon,text\n")
	for i := range 900 {
		table = fmt.Appendf(table, "fr%d,48.86,2.35,x\njp%d,35.68,139.69,x\n", i, i%30)
		if i >= 300 {
			table = append(table, "siren,48.86,2.35,x\n"...)
		}
	}
	in := tableInput(t, string(table))
	loud := countsOf(t, m, in, engine.CountOptions{}).Accounts
	if len(loud) != 1 || loud[0].User != "siren" || loud[0].Area.Code != "FR" || loud[0].Share > 0.4 || loud[0].Share < 0.33 {
		t.Errorf("siren wrote 40%% of FR, and the accounts are %+v", loud)
	}
	if in.ByUser = true; len(countsOf(t, m, in, engine.CountOptions{}).Accounts) > 0 {
		t.Error("an author who counts once is reported")
	}
}

func TestCountRefusesWithTheReason(t *testing.T) {
	good := largeAdaptive.path(t)
	for _, c := range []struct {
		model string
		o     engine.CountOptions
		want  string
	}{
		{smallPaper.path(t), engine.CountOptions{}, "a paper model"},
		{storedModelPath("testdata/v1", smallAdaptive, engine.OnDemand), engine.CountOptions{}, "train"},
		{good, engine.CountOptions{By: "state"}, "give country, region"},
		{good, engine.CountOptions{Every: "hour"}, "give day, week"},
		{good, engine.CountOptions{Every: engine.EveryDay}, "no post has a time"},
		{good, engine.CountOptions{Word: []string{"flu", ""}}, "holds no word"},
	} {
		_, _, err := openedModel(t, c.model, engine.Options{}).Count(t.Context(), tableInput(t, "id,text\n1,hello\n"), c.o, engine.Shard{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v, want %q", c.o, err, c.want)
		}
	}
}

func TestAShareThatRestsOnOnePostIsThin(t *testing.T) {
	m := openedModel(t, largeAdaptive.path(t), engine.Options{UseGeotags: true})
	table := "lat,lon,text\n35.68,139.69,flu\n" + strings.Repeat("35.68,139.69,x\n", 50) + strings.Repeat("48.86,2.35,x\n", 500) + strings.Repeat("48.86,2.35,flu\n", 10)
	f, err := countsOf(t, m, tableInput(t, table), engine.CountOptions{Word: []string{"flu"}}).Figure("", engine.FigureOptions{})
	mustSucceed(t, err)
	if france, japan := f.Areas[0], f.Areas[1]; france.Thin || !japan.Thin {
		t.Errorf("thin: %s %t, %s %t", france.Code, france.Thin, japan.Code, japan.Thin)
	}
}

func TestCountsAsMaps(t *testing.T) {
	o := engine.CountOptions{Word: []string{"flu"}}
	counts := countsOf(t, openedModel(t, largeAdaptive.path(t), engine.Options{UseGeotags: true}), tableInput(t, diary), o)
	for show, want := range map[engine.Show]float64{"": 0.25, engine.ShowCount: 1, engine.ShowRate: 1e5 / float64(places.CountryPopulation("FR"))} {
		f, err := counts.Figure(show, engine.FigureOptions{})
		mustSucceed(t, err)
		if a := f.Areas[0]; len(f.Areas) != 2 || a.Code != "FR" || a.Value != want || !a.Thin || a.Shape == nil {
			t.Errorf("%q: %d areas, and %s has %g, want %g", show, len(f.Areas), a.Code, a.Value, want)
		}
	}
	written := func(name string) []byte {
		path := filepath.Join(t.TempDir(), name)
		file, err := engine.CreateCountFile(path, o, engine.CountFileOptions{})
		mustSucceed(t, err)
		defer file.Discard()
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is there before it is whole", name)
		}
		_, err = file.Commit(t.Context(), counts)
		mustSucceed(t, err)
		return fileBytes(t, path)
	}
	_, err := png.DecodeConfig(bytes.NewReader(written("map.png")))
	mustSucceed(t, err)
	var joined struct {
		Features []struct {
			Geometry   struct{ Type string }
			Properties struct {
				Area            string
				Expected, Share float64
			}
		}
	}
	mustSucceed(t, json.Unmarshal(written("map.geojson"), &joined))
	if got := fmt.Sprint(joined.Features); got != "[{{MultiPolygon} {FR 4 0.25}} {{MultiPolygon} {JP 2 0.5}}]" {
		t.Errorf("the features are %s", got)
	}
}
