package explain

import (
	"context"

	"geokde/engine/internal/token"
	"geokde/format"
)

var fieldNames = [token.QueryFields]string{
	token.Text: "text", token.Location: "location", token.Language: "language", token.Extra: "feature", token.Name: "text", token.Home: "location",
}

func fieldOf(m *format.Model, key []byte) token.Field {
	if m.Settings.Recipe.Tokenizer != token.Posts {
		return token.Text
	}
	return token.ClassOf(key).Field()
}

func isDerived(m *format.Model, key []byte) bool {
	return m.Settings.Recipe.Tokenizer == token.Posts && (token.ClassOf(key).StandsIn() || token.ClassOf(key).Field() == token.Name)
}

// describe gives a key as a person would read it, and the name of its field.
func describe(m *format.Model, key []byte) (word, field string) {
	switch f := fieldOf(m, key); {
	case m.Settings.Recipe.Tokenizer != token.Posts:
		return string(key), fieldNames[f]
	case f == token.Extra && len(key) > 1 && int(key[1]) < len(m.Settings.Recipe.Features):
		return token.Display(key), m.Settings.Recipe.Features[key[1]]
	default:
		return token.Display(key), fieldNames[f]
	}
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
		if o.Class&token.Listed == 0 {
			visit(row, &o)
		}
	}
	return nil
}

// eachWord visits the vocabulary, but for stems, letters and names, which would count their words a second time.
func eachWord(m *format.Model, visit func(key []byte, row int)) error {
	return m.EachWord(func(key []byte, word format.Word) error {
		if int(word.Row) >= m.RowCount() {
			return format.ErrDamaged
		}
		if !isDerived(m, key) {
			visit(key, int(word.Row))
		}
		return nil
	})
}
