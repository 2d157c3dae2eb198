package token

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"geokde/format"
)

func TestExpansionsCannotMultiplyALongText(t *testing.T) {
	const blessing, wordsOfIt = "\ufdfa ", 4
	tokenizer := newTokenizer(t, Posts, format.Recipe{})
	if keys := tokenizer.keys(strings.Repeat(blessing, 100_000) + "end"); len(keys) > 100_000 || keys[len(keys)-1] != "end" {
		t.Errorf("a long text has %d keys, the last %q", len(keys), keys[len(keys)-1])
	}
	if keys := tokenizer.keys(strings.Repeat(blessing, 1000)); len(keys) != 1000*wordsOfIt {
		t.Errorf("a short text has %d keys", len(keys))
	}
}

func TestWordsThatAreTakenWhereTheyLieEqualThoseThatAreBuilt(t *testing.T) {
	characters := []rune("aé#@' _\u0301\u0323\u0316\u05b0東京のかﾞ\u3099ー、กทำ\u0e35\u0e38\u0e3a\u0e48\u0e49क\u093c\u094d\u093f\u1037\u1039\u200d😀")
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{Posts, Paper} {
		usual, building := newTokenizer(t, name, format.Recipe{}), newTokenizer(t, name, format.Recipe{})
		for i := range building.splitter.plain {
			building.splitter.plain[i] = notPlain
		}
		for range 100_000 {
			text := make([]rune, 1+random.IntN(6))
			for i := range text {
				text[i] = characters[random.IntN(len(characters))]
			}
			if got, want := usual.keys(string(text)), building.keys(string(text)); !slices.Equal(got, want) {
				t.Fatalf("%s: %+q gives %+q, want %+q", name, string(text), got, want)
			}
		}
	}
}
