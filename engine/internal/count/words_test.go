package count

import (
	"testing"

	"geokde/engine/internal/token"
	"geokde/format"
)

func TestWordsMatchAsTheTokenizerSplits(t *testing.T) {
	for _, c := range []struct {
		word, text string
		want       bool
	}{
		{"flu", "The FLU, again", true},
		{"flu", "fluent", false},
		{"flu", "#flu", false},
		{"#flu", "#Flu season", true},
		{"flu", "see https://example.org/flu", false},
		{"a", "aa banana", false},
		{"covid-19", "COVID 19", true},
		{"covid19", "covid20", false},
		{"y'all", "Y’all", true},
		{"caf\u00e9", "cafe\u0301", true},
		{"sore throat", "a sore  throat", true},
		{"sore throat", "throat sore", false},
		{"😷", "ill😷😷", true},
		{"雪", "今日は雪です", true},
		{"雪", "今日は雨です", false},
		{"B型", "私はB型です", true},
		{"雪まつり", "札幌雪まつりへ", true},
		{"雪まつり", "雪の夏まつり", false},
	} {
		m, err := newMatcher(&format.Recipe{Tokenizer: token.Posts}, []string{c.word})
		if err != nil {
			t.Fatal(err)
		}
		if got := m.holds([]byte(c.text)); got != c.want {
			t.Errorf("%q in %q: %t", c.word, c.text, got)
		}
	}
}
