package token

import (
	"encoding/binary"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// kind is the part that a character plays in a word.
type kind uint8

const (
	separator  kind = iota
	letter          // digits too
	mark            // joins the character before it, in any script
	unspaced        // a letter of a script that has no spaces
	ignored         // neither shown nor splitting: joiners, skin tones, Arabic vowel signs
	symbol          // an emoji or a currency: a word by itself
	flagLetter      // half of a country's flag
	flagTag         // part of a region's flag
	apostrophe      // belongs to a word only between letters
	sigil           // # or @, which starts a word
	expansion       // stands for several characters
	sigma           // capital sigma, whose lower case depends on its place in the word
)

// character is what one rune becomes.
type character struct {
	utf8     uint32 // little-endian
	size     uint8
	kind     kind
	order    uint8 // the canonical combining class
	composes bool  // whether it may merge with the character before it
}

// runeTable describes runes a page at a time, on first use, so that starting costs nothing.
type runeTable struct {
	describe   func(rune) (kind, string)
	pages      [(unicode.MaxRune + 1) / pageRunes]atomic.Pointer[[pageRunes]character]
	expansions sync.Map // rune to []byte
}

const pageRunes = 128

func (t *runeTable) of(r rune) character {
	if page := t.pages[uint32(r)/pageRunes].Load(); page != nil {
		return page[uint32(r)%pageRunes]
	}
	return t.fill(r)[r%pageRunes]
}

func (t *runeTable) fill(within rune) *[pageRunes]character {
	page, first := new([pageRunes]character), within-within%pageRunes
	for i := range page {
		k, text := t.describe(first + rune(i))
		if k == expansion {
			t.expansions.Store(first+rune(i), []byte(text))
			text = ""
		}
		var encoded [utf8.UTFMax]byte
		page[i] = character{size: uint8(copy(encoded[:], text)), kind: k}
		page[i].utf8 = binary.LittleEndian.Uint32(encoded[:])
		if text != "" {
			properties := norm.NFC.PropertiesString(text)
			page[i].order = properties.CCC()
			page[i].composes = norm.NFC.QuickSpanString(text) < len(text)
		}
	}
	t.pages[within/pageRunes].Store(page)
	return page
}

func describePaperRune(r rune) (kind, string) {
	switch {
	case r == 'İ':
		return expansion, "i\u0307"
	case r == 'Σ':
		return sigma, "σ"
	case unicode.In(r, unicode.L, unicode.M, unicode.N) || strings.ContainsRune("#@'", r):
		return letter, string(unicode.ToLower(r))
	default:
		return separator, ""
	}
}

func describePostRune(r rune) (kind, string) {
	switch {
	case strings.ContainsRune("'’‘ʼ´＇", r):
		return apostrophe, "'"
	case r == 'İ':
		return letter, "i"
	case r >= 0x1f1e6 && r <= 0x1f1ff:
		return flagLetter, string(r)
	case r >= 0xe0020 && r <= 0xe007f:
		return flagTag, string(r)
	case r == '\u200b', r == utf8.RuneError:
		return separator, ""
	case unicode.In(r, unicode.Cf, unicode.Me, unicode.Variation_Selector),
		r >= 0x1f3fb && r <= 0x1f3ff, r == '\u0640', r >= '\u064b' && r <= '\u0652':
		return ignored, ""
	case unicode.Is(unicode.Unified_Ideograph, r):
		return unspaced, string(r)
	}
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(string(r))))
	if single, size := utf8.DecodeRuneInString(folded); size == len(folded) {
		return kindOf(single), folded
	}
	if k := kindOf(r); k == symbol || k == separator {
		return k, string(r)
	}
	return expansion, folded
}

func kindOf(r rune) kind {
	switch {
	case r == '#' || r == '@':
		return sigil
	case unicode.Is(unicode.M, r):
		return mark
	case unicode.IsLetter(r) && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.In(r, unicode.L, unicode.N) || r == '_':
		return letter
	case r >= 0x1f000 && r <= 0x1faff, r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sc):
		return symbol // the range takes in emoji that are newer than Go's tables
	default:
		return separator
	}
}
