package token

import (
	"strings"
	"testing"
)

func TestExpansionsCannotMultiplyALongText(t *testing.T) {
	const blessing, wordsOfIt = "\ufdfa ", 4
	tokenizer := newTokenizer(t, Posts, Options{})
	if keys := tokenizer.keys(strings.Repeat(blessing, 100_000) + "end"); len(keys) > 100_000 || keys[len(keys)-1] != "end" {
		t.Errorf("a long text has %d keys, the last %q", len(keys), keys[len(keys)-1])
	}
	if keys := tokenizer.keys(strings.Repeat(blessing, 1000)); len(keys) != 1000*wordsOfIt {
		t.Errorf("a short text has %d keys", len(keys))
	}
}
