package count

import (
	"bytes"
	"slices"

	"geokde/engine/internal/option"
	"geokde/engine/internal/token"
	"geokde/format"
)

// matcher tells whether a text holds any of some words, as a model splits both. It serves one goroutine.
type matcher struct {
	tokenizer *token.Tokenizer
	batch     token.Batch

	byFirst map[string][]phrase // those whose first key is not lone
	lengths uint64              // of those first keys, modulo 64
	others  []phrase
}

// phrase is a word's keys. A word of a script without spaces has several too.
type phrase []key

type key struct {
	text []byte
	lone bool // one character of a script without spaces, which a text has as half of a pair
}

func newMatcher(recipe *format.Recipe, words []string) (*matcher, error) {
	tokenizer, err := token.New(recipe)
	if err != nil {
		return nil, err
	}
	m := &matcher{tokenizer: tokenizer, byFirst: map[string][]phrase{}}
	for _, word := range words {
		switch p := m.phraseOf(word); {
		case len(p) == 0:
			return nil, option.Errorf("{Word} has %q, which holds no word: give letters, digits or emoji, without a stray comma", word)
		case p[0].lone:
			m.others = append(m.others, p)
		default:
			m.byFirst[string(p[0].text)] = append(m.byFirst[string(p[0].text)], p)
			m.lengths |= 1 << (len(p[0].text) % 64)
		}
	}
	return m, nil
}

func (m *matcher) phraseOf(word string) (p phrase) {
	m.split([]byte(word))
	for i := range m.batch.Keys {
		p = append(p, key{text: bytes.Clone(m.batch.Key(i))})
	}
	for i := range p {
		m.split(bytes.Repeat(p[i].text, 3))
		p[i].lone = len(m.batch.Keys) == 2 && bytes.Equal(m.batch.Key(0), bytes.Repeat(p[i].text, 2))
	}
	return p
}

func (m *matcher) split(text []byte) {
	m.batch.Reset()
	m.tokenizer.AddText(&m.batch, text)
}

func (m *matcher) holds(text []byte) bool {
	m.split(text)
	for i, span := range m.batch.Keys {
		here := func(p phrase) bool { return m.startsAt(i, p) }
		if m.lengths>>((span.End-span.Start)%64)&1 != 0 && slices.ContainsFunc(m.byFirst[string(m.batch.Key(i))], here) || slices.ContainsFunc(m.others, here) {
			return true
		}
	}
	return false
}

func (m *matcher) startsAt(first int, p phrase) bool {
	if first+len(p) > len(m.batch.Keys) {
		return false
	}
	for i, want := range p {
		if got := m.batch.Key(first + i); !bytes.Equal(got, want.text) && (!want.lone || !bytes.Contains(got, want.text)) {
			return false
		}
	}
	return true
}
