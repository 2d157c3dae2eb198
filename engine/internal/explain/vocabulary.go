package explain

import (
	"context"

	"geokde/engine/geo"
	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

var fieldNames = [token.Fields]string{token.Text: "text", token.Location: "location", token.Language: "language", token.Extra: "feature"}

// countsAuthors tells an adaptive model, where an author's word counts once in a cell, from a paper model.
func countsAuthors(m *format.Model) bool { return m.Settings.Method == adaptive.Name }

// Unit is what a model's counts are of.
func Unit(m *format.Model) string {
	if countsAuthors(m) {
		return "authors"
	}
	return "uses"
}

func fieldOf(m *format.Model, key []byte) token.Field {
	if m.Settings.Tokenizer != token.Posts {
		return token.Text
	}
	return token.ClassOf(key).Field()
}

func isStem(m *format.Model, key []byte) bool {
	return m.Settings.Tokenizer == token.Posts && token.ClassOf(key) == token.Stem
}

// describe gives a key as a person would read it, and the name of its field.
func describe(m *format.Model, key []byte) (word, field string) {
	switch f := fieldOf(m, key); {
	case m.Settings.Tokenizer != token.Posts:
		return string(key), fieldNames[f]
	case f == token.Extra && len(key) > 1 && int(key[1]) < len(m.Settings.Features):
		return token.Display(key), m.Settings.Features[key[1]]
	default:
		return token.Display(key), fieldNames[f]
	}
}

// Sites are the points that a model's observations refer to.
func Sites(m *format.Model) ([]geo.Point, error) {
	if countsAuthors(m) {
		points := make([]geo.Point, len(m.Cells.Number))
		for slot := range points {
			points[slot] = query.Centroid(&m.Cells, slot)
		}
		return points, nil
	}
	sites, err := m.Sites()
	if err != nil {
		return nil, err
	}
	points := make([]geo.Point, len(sites.Lat))
	for i := range points {
		points[i] = geo.Point{Lat: float64(sites.Lat[i]), Lon: float64(sites.Lon[i])}
	}
	return points, nil
}

// eachRow visits the observations of every row, but for the names that only the gazetteer has: nobody wrote those.
func eachRow(ctx context.Context, m *format.Model, visit func(row int, o *format.Observations)) error {
	var o format.Observations
	for row := range m.RowCount() {
		if row%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := m.ReadObservations(&o, uint32(row)); err != nil {
			return err
		}
		if o.Class&adaptive.GazetteerClass == 0 {
			visit(row, &o)
		}
	}
	return nil
}

// eachWord visits the vocabulary, but for stems, which would count their words a second time.
func eachWord(m *format.Model, visit func(key []byte, row int)) error {
	return m.EachWord(func(key []byte, word format.Word) error {
		if int(word.Row) >= m.RowCount() {
			return format.ErrDamaged
		}
		if !isStem(m, key) {
			visit(key, int(word.Row))
		}
		return nil
	})
}
