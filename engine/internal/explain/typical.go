package explain

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Typical is the words that set an area apart.
type Typical struct {
	RadiusKm  float64       `json:"radius_km,omitempty"` // of the area, if it is a circle
	Unit      string        `json:"unit"`                // of the counts: authors, or for a paper model, uses
	Here      uint64        `json:"here"`                // the sum over all words of texts in the area
	Elsewhere uint64        `json:"elsewhere"`           // and in what it is compared with
	Gazetteer bool          `json:"gazetteer"`           // whether words of towns' names count at those towns too
	Words     []TypicalWord `json:"words"`               // highest G2 first
}

// TypicalWord is a word that is more frequent in an area than elsewhere.
type TypicalWord struct {
	Word      string  `json:"word"`
	Field     string  `json:"field"`
	G2        float64 `json:"g2"`    // the log-likelihood ratio against its being equally frequent on both sides
	Ratio     float64 `json:"ratio"` // of its shares of all words, where a count of 0 stands as 1/2
	Here      uint64  `json:"here"`
	Elsewhere uint64  `json:"elsewhere"`
}

// Contrast is two sides to compare, and what to list.
type Contrast struct {
	Here, Elsewhere         func(geo.Point) bool // a point in both is here
	Most                    int
	Handles, Profiles       bool
	NoPlaceNames, NoSymbols bool
}

// The sides of a contrast, and neither.
const (
	here = iota
	elsewhere
	outside
)

type tally [2]uint64

// TypicalWords ranks the vocabulary.
func TypicalWords(ctx context.Context, model *locate.Model, c Contrast) (Typical, error) {
	m := model.File
	rows, err := c.tallyRows(ctx, model)
	if err != nil {
		return Typical{}, err
	}
	// Each field has its own totals, as the share of authors who fill in a profile varies by place.
	var totals [token.Fields]tally
	err = eachWord(m, func(key []byte, row int) {
		total := &totals[fieldOf(m, key)]
		total[here], total[elsewhere] = total[here]+rows[row][here], total[elsewhere]+rows[row][elsewhere]
	})
	t := Typical{Unit: model.Unit, Gazetteer: m.Settings.Provenance.Gazetteer && m.Settings.Recipe.Gazetteer == "", Here: totals[token.Text][here], Elsewhere: totals[token.Text][elsewhere], Words: []TypicalWord{}}
	switch {
	case err != nil:
		return t, err
	case t.Here == 0:
		return t, errors.New("the model has no words from there: widen --radius-km or --within, or train on posts from there")
	case t.Elsewhere == 0:
		return t, errors.New("the model has no words from elsewhere to compare with: narrow --radius-km or --within, or widen --against")
	}
	var names placeNames
	if c.NoPlaceNames {
		names = namesOf(c.Here)
	}
	least := 0.0
	keepBest := func() {
		slices.SortFunc(t.Words, func(a, b TypicalWord) int {
			return cmp.Or(cmp.Compare(b.G2, a.G2), cmp.Compare(a.Word, b.Word), cmp.Compare(a.Field, b.Field))
		})
		if len(t.Words) > c.Most {
			t.Words, least = t.Words[:c.Most], t.Words[c.Most-1].G2
		}
	}
	err = eachWord(m, func(key []byte, row int) {
		count := rows[row]
		if count[here] == 0 {
			return
		}
		field := fieldOf(m, key)
		if field != token.Text && !c.Profiles || key[0] == '@' && !c.Handles {
			return
		}
		total := totals[field]
		if g2 := keyness(count, total); g2 > 0 && g2 >= least {
			w := TypicalWord{G2: g2, Here: count[here], Elsewhere: count[elsewhere]}
			w.Ratio = float64(count[here]) / float64(total[here]) / (max(0.5, float64(count[elsewhere])) / float64(total[elsewhere]))
			w.Word, w.Field = describe(m, key)
			if c.NoSymbols && isSymbol(w.Word) || c.NoPlaceNames && names.has(w.Word) {
				return
			}
			if t.Words = append(t.Words, w); len(t.Words) > 2*c.Most {
				keepBest()
			}
		}
	})
	keepBest()
	return t, err
}

func (c *Contrast) tallyRows(ctx context.Context, model *locate.Model) ([]tally, error) {
	m := model.File
	sites, err := model.Method.Sites()
	if err != nil {
		return nil, err
	}
	sides := make([]uint8, len(sites))
	for i, p := range sites {
		switch {
		case c.Here(p):
			sides[i] = here
		case c.Elsewhere(p):
			sides[i] = elsewhere
		default:
			sides[i] = outside
		}
	}
	rows := make([]tally, m.RowCount())
	return rows, eachRow(ctx, m, func(row int, o *format.Observations) {
		var sums [outside + 1]uint64
		for i, site := range o.Sites {
			sums[sides[site]] += uint64(o.Counts[i])
		}
		rows[row] = tally(sums[:outside])
	})
}

// keyness is the log-likelihood ratio G² of Dunning (1993) for a word that is more frequent here, and else 0.
func keyness(count, total tally) float64 {
	if float64(count[here])*float64(total[elsewhere]) <= float64(count[elsewhere])*float64(total[here]) {
		return 0
	}
	share, sum := float64(count[here]+count[elsewhere])/float64(total[here]+total[elsewhere]), 0.0
	add := func(observed uint64, expected float64) {
		if observed > 0 {
			sum += float64(float64(observed) * math.Log(float64(observed)/expected))
		}
	}
	for side := range count {
		add(count[side], share*float64(total[side]))
		add(total[side]-count[side], (1-share)*float64(total[side]))
	}
	return 2 * sum
}
