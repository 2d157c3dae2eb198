package languages

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestEveryLanguageHasWritersAndWords(t *testing.T) {
	seen := map[string]bool{}
	for _, l := range All() {
		sum := 0.0
		for _, w := range l.Words {
			sum += w.Frequency
		}
		if len(l.Words) < 40 || math.Abs(sum-1) > 1e-9 || len(l.Speakers) == 0 {
			t.Errorf("%s has %d words that sum to %v, and %d places", l.Code, len(l.Words), sum, len(l.Speakers))
		}
		for _, code := range append(l.Aliases, l.Code) {
			if seen[code] {
				t.Errorf("two languages are %s", code)
			}
			seen[code] = true
		}
	}
	if len(seen) < 100 || !seen["iw"] || !seen["in"] {
		t.Errorf("the codes are %v", seen)
	}
}

func TestWordsLeadToWhereTheyAreWritten(t *testing.T) {
	all := All()
	for text, want := range map[string]string{
		"minä en tiedä mitä hän sanoi":   "FI",
		"nu știu ce să fac cu el":        "RO",
		"nem tudom hogy mit akar":        "HU",
		"hindi ko alam kung saan siya":   "PH",
		"இது ஒரு நல்ல நாள்":              "IN.25",
		"no sé què fer amb aquest gos":   "ES.56",
		"я не знаю що він мені відповів": "UA",
	} {
		likelihood := func(l Language) (sum float64) {
			for word := range strings.FieldsSeq(text) {
				if i := slices.IndexFunc(l.Words, func(w Word) bool { return w.Text == word }); i >= 0 {
					sum += math.Log(1e6 * l.Words[i].Frequency)
				}
			}
			return sum
		}
		best := slices.MaxFunc(all, func(a, b Language) int { return cmp.Compare(likelihood(a), likelihood(b)) })
		home := slices.MaxFunc(best.Speakers, func(a, b Speakers) int { return a.People - b.People })
		if got := cmp.Or(home.Region.Key(), home.Country); got != want {
			t.Errorf("%s: got %s in %s, want %s", text, best.Code, got, want)
		}
	}
}
