package explain

import (
	"context"
	"fmt"
	"strings"

	"geokde/engine/corpus"
	"geokde/engine/internal/token"
	"geokde/format"
)

// WordCounts reads text as one word, and returns it as the model spells it, with its count at each of the sites.
func WordCounts(m *format.Model, text string, sites int) (word string, counts []float64, err error) {
	tokenizer, err := token.New(&m.Settings.Recipe)
	if err != nil {
		return "", nil, err
	}
	var batch token.Batch
	tokenizer.Tokenize(&batch, []corpus.Document{{Text: []byte(text)}})
	words, err := m.NewFinder().Lookup(nil, batch.Bytes, batch.Keys)
	if err != nil {
		return "", nil, err
	}
	var parts []string
	for i := range words {
		parts = append(parts, fmt.Sprintf("%q", batch.Key(i)))
	}
	switch {
	case len(words) == 0:
		return "", nil, fmt.Errorf("%q holds nothing that the model reads as a word: give one word", text)
	case len(words) > 1:
		return "", nil, fmt.Errorf("the model reads %q as %s: give one of them, or map it as a text", text, strings.Join(parts, ", "))
	case words[0].ID == format.Unknown || int(m.RowOf(words[0].ID)) >= m.RowCount():
		return "", nil, fmt.Errorf("the model does not know the word %s: try another spelling, or a model trained on posts that use it", parts[0])
	}
	var o format.Observations
	if err := m.ReadObservations(&o, m.RowOf(words[0].ID)); err != nil {
		return "", nil, err
	}
	counts = make([]float64, sites)
	for i, site := range o.Sites {
		counts[site] = float64(o.Counts[i])
	}
	return string(batch.Key(0)), counts, nil
}

// AllCounts is the count of all words of texts at each of the sites.
func AllCounts(ctx context.Context, m *format.Model, sites int) ([]float64, error) {
	sharers, counts := make([]uint32, m.RowCount()), make([]float64, sites)
	err := eachWord(m, func(key []byte, row int) {
		if fieldOf(m, key) == token.Text {
			sharers[row]++
		}
	})
	if err != nil {
		return nil, err
	}
	return counts, eachRow(ctx, m, func(row int, o *format.Observations) {
		for i, site := range o.Sites {
			counts[site] += float64(float64(sharers[row]) * float64(o.Counts[i]))
		}
	})
}
