package token

import (
	"fmt"
	"testing"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/post"
	"geokde/format"
)

// Stored models hold these keys. If a toolchain's or a library's Unicode tables change
// them, keep the earlier tables for this tokenizer, or give the new behaviour a new name.
func TestEveryCodePointKeepsItsKeys(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second, and far longer under emulation")
	}
	for name, want := range map[string]string{Paper: "7bcb12fddbde3c11", Posts: "a42062514fe97b1a"} {
		tokenizer, digest := newTokenizer(t, name, format.Recipe{}), xxhash.New()
		var b Batch
		var derived []byte
		for r := range rune(unicode.MaxRune + 1) {
			// Alone, within a word, doubled, and before a mark that may combine with it.
			tokenizer.Tokenize(&b, []post.Document{{Text: []byte(string([]rune{r, ' ', 'A', r, 'b', ' ', r, r, ' ', r, 0x301}))}})
			for i := range b.Keys {
				if derived = append(derived[:0], b.Key(i)...); name == Posts {
					derived = append(AppendLetter(AppendStem(derived, b.Key(i)), b.Key(i)), byte(ClassOf(b.Key(i))))
				}
				_, _ = digest.Write(append(derived, 0))
			}
		}
		if got := fmt.Sprintf("%016x", digest.Sum64()); got != want {
			t.Errorf("%s, with the tables of Unicode %s: the digest of all keys is %s, want %s", name, UnicodeVersion, got, want)
		}
	}
}

func TestLetters(t *testing.T) {
	for word, want := range map[string]string{"příliš": "…š…", "їжак": "…ї…", "#año": "…ñ…", "plain": "", "@žofie": "", "🔥": ""} {
		if letter := AppendLetter(nil, []byte(word)); Display(letter) != want || want != "" && ClassOf(letter) != Letter {
			t.Errorf("%q has the letter %q, want %q", word, letter, want)
		}
	}
}

func TestTheMarkOfARetweet(t *testing.T) {
	checkKeys(t, newTokenizer(t, Posts, format.Recipe{}), map[string]string{"RT @a: b": "rt @a b"})
	tokenizer := newTokenizer(t, Posts, format.Recipe{DropRetweetMark: true})
	for text, want := range map[string]string{"RT @a: b": "[@a b]", "rt @a": "[@a]", "RT if so": "[rt if so]", "art @a": "[art @a]", "RT @": "[rt]"} {
		if got := fmt.Sprint(tokenizer.keys(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
