package count

import (
	"bytes"

	"geokde/engine/internal/option"
	"geokde/engine/internal/token"
	"geokde/format"
)

// matcher tells whether a text holds any of some words, as a model splits both. It serves one goroutine.
type matcher struct {
	tokenizer *token.Tokenizer
	batch     token.Batch
	// phrases are the words' keys, by the first. A word of an unspaced script has several, as a phrase does.
	phrases map[string][][]string
	lengths uint64 // of the first keys, modulo 64
}

func newMatcher(recipe *format.Recipe, words []string) (*matcher, error) {
	tokenizer, err := token.New(recipe)
	if err != nil {
		return nil, err
	}
	m := &matcher{tokenizer: tokenizer, phrases: map[string][][]string{}}
	for _, word := range words {
		m.split([]byte(word))
		if len(m.batch.Keys) == 0 {
			return nil, option.Errorf("{Word} has %q, which holds no word: give letters, digits or emoji, without a stray comma", word)
		}
		var keys []string
		for i := range m.batch.Keys {
			keys = append(keys, string(m.batch.Key(i)))
		}
		m.phrases[keys[0]] = append(m.phrases[keys[0]], keys[1:])
		m.lengths |= 1 << (len(keys[0]) % 64)
	}
	return m, nil
}

func (m *matcher) split(text []byte) {
	m.batch.Reset()
	m.tokenizer.AddText(&m.batch, text)
}

func (m *matcher) holds(text []byte) bool {
	m.split(text)
	for i, key := range m.batch.Keys {
		if m.lengths>>((key.End-key.Start)%64)&1 == 0 {
			continue
		}
		for _, rest := range m.phrases[string(m.batch.Key(i))] {
			if m.follows(i+1, rest) {
				return true
			}
		}
	}
	return false
}

func (m *matcher) follows(first int, keys []string) bool {
	for i, key := range keys {
		if first+i >= len(m.batch.Keys) || !bytes.Equal(m.batch.Key(first+i), []byte(key)) {
			return false
		}
	}
	return true
}
