package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestTheSettingsOfVersion1AreCompleted(t *testing.T) {
	const weights = `{"bandwidths_km":[0,9],"word":[[1,2]],"field":[[3],[0,4]],"prior":[5],"length":[0,0,0,6]}`
	const named = `{"bandwidths_km":[0,9],"field":{"location_words":{"always":0,"terms":4},"text":{"always":3}},` +
		`"length":{"documents":0,"documents_around":0,"words":0,"words_squared":6},"prior":{"documents":5},"word":[{"always":1,"seen":2}]}`
	for stored, want := range map[string]Settings{
		`{"method":"paper","tokenizer":"paper-1","parameters":{"sigma":3}}`: {
			Recipe: Recipe{Tokenizer: "paper-1", Unicode: "15.0.0", Repeats: true}, Parameters: []byte(`{"sigma":3}`),
		},
		`{"method":"paper","tokenizer":"paper-1","provenance":{"shareable":true}}`: {
			Recipe: Recipe{Tokenizer: "paper-1", Unicode: "15.0.0", Repeats: true, DropLinks: true},
		},
		`{"method":"adaptive","tokenizer":"posts-1","profile":true,"features":["zone"],"parameters":{"near_km":161,"exponent":0.5,` +
			`"tile":` + weights + `,"cell":` + weights + `,"calibration":[{"knots":[7],"confidence":[8,9],"radius":[10]}]}}`: {
			Recipe: Recipe{Tokenizer: "posts-1", Unicode: "15.0.0", Stems: true, DropLinks: true, Profile: true, Features: []string{"zone"}},
			Parameters: []byte(`{"calibration":[{"confidence":{"always":8,"near_odds":9},"knots":[7],"radius":{"always":10}}],"cell":` + named +
				`,"exponent":0.5,"near_km":161,"prior_count":0.2,"tile":` + named + `}`),
		},
	} {
		var got Settings
		check(t, json.Unmarshal([]byte(stored), &got))
		check(t, got.migrateVersion1([]byte(stored)))
		if !reflect.DeepEqual(got.Recipe, want.Recipe) || !bytes.Equal(got.Parameters, want.Parameters) {
			t.Errorf("%s\nbecame %+v with %s", stored, got.Recipe, got.Parameters)
		}
	}
}

func TestMarksAreRowBitsWithoutAGazetteer(t *testing.T) {
	for gazetteer, want := range map[string][]uint32{"g": {0}, "": {IsName, StartsName | NoRow}} {
		d := tinyDraft(t)
		d.Settings.Recipe.Gazetteer, d.Vocabulary = gazetteer, NewVocabulary(2)
		check(t, d.Vocabulary.Add([]byte("york"), IsName))
		check(t, d.Vocabulary.Add([]byte("new"), StartsName|NoRow))
		m, err := d.Model()
		check(t, err)
		var listed []uint32
		check(t, m.EachWord(func(_ []byte, word Word) error {
			listed = append(listed, word.Row)
			return nil
		}))
		slices.Sort(listed)
		slices.Sort(want)
		found := lookUp(t, m, []string{"york", "new"})
		if !slices.Equal(listed, want) || found[0].Row != IsName || found[1].Row != StartsName|NoRow || (m.Verify(t.Context()) == nil) != (gazetteer != "") {
			t.Errorf("gazetteer %q: listed the rows %x, and found %x", gazetteer, listed, found)
		}
	}
}

func TestACellsRegionMustHaveAKey(t *testing.T) {
	d := tinyDraft(t)
	m, err := d.Model()
	if err != nil || m.Cells.RegionKeys[m.Cells.Region[0]] != "B.2" {
		t.Fatalf("got %v", err)
	}
	for _, regions := range [][]uint32{{0}, slices.Repeat([]uint32{2}, 1024)} {
		d.Cells.Region = regions
		if _, err := d.Model(); !errors.Is(err, ErrDamaged) {
			t.Errorf("%d cells in region %d: got %v", len(regions), regions[0], err)
		}
	}
}
