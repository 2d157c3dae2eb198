// Package fold reduces the names of places to the form in which they are compared.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendRune appends what a character folds to: lower case, without diacritics or styling. It reports false for a
// character that is no part of a word. Apostrophes and loose diacritics are part of a word, and fold to nothing.
func appendRune(b []byte, r rune) ([]byte, bool) {
	switch {
	case r < utf8.RuneSelf:
		if 'a' <= r|0x20 && r|0x20 <= 'z' {
			return append(b, byte(r|0x20)), true
		}
		if '0' <= r && r <= '9' {
			return append(b, byte(r)), true
		}
		return b, r == '\''
	case 0x4e00 <= r && r <= 0x9fff, 0xac00 <= r && r <= 0xd7a3, 0x3041 <= r && r <= 0x30fa:
		return utf8.AppendRune(b, r), true
	case silent(r):
		return b, true
	case 'Ⓐ' <= r && r <= 'ⓩ':
		return append(b, 'a'+byte((r-'Ⓐ')%26)), true
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) || 0xfe00 <= r && r <= 0xfe0f:
		return b, false
	}
	var encoded [utf8.UTFMax]byte
	parts := norm.NFKD.Properties(utf8.AppendRune(encoded[:0], r)).Decomposition()
	if parts == nil {
		return letter(b, r), true
	}
	for len(parts) > 0 {
		part, size := utf8.DecodeRune(parts)
		if parts = parts[size:]; !silent(part) && (unicode.IsLetter(part) || unicode.IsNumber(part) || unicode.IsMark(part)) {
			b = letter(b, part)
		}
	}
	return b, true
}

func silent(r rune) bool {
	return 0x2b9 <= r && r <= 0x36f || r == '’' || r == '‘' || r == '´' || // accents and apostrophes
		0x591 <= r && r <= 0x5c7 && r != '־' || 0x64b <= r && r <= 0x65f || r == 'ـ' || r == 0x670 || // vowel points
		r == 0x93c || r == 0x9bc || r == 0x200c || r == 0x200d // nuktas and joiners
}

// plain has the letters that Unicode does not take apart, or that people write for one another.
const (
	marked = "øłđðıħəǝςةىیکہھёᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ"
	plain  = "olddihaaσهييكههеabcdeffghijklmnoprstuvwyz"
)

func letter(b []byte, r rune) []byte {
	switch r = unicode.ToLower(r); {
	case r < utf8.RuneSelf:
		return append(b, byte(r))
	case r == 'ß':
		return append(b, "ss"...)
	case r == 'æ':
		return append(b, "ae"...)
	case r == 'œ':
		return append(b, "oe"...)
	case r == 'þ':
		return append(b, "th"...)
	}
	if i := strings.IndexRune(marked, r); i >= 0 {
		rest := plain
		for range marked[:i] {
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
		}
		r, _ = utf8.DecodeRuneInString(rest)
	}
	return utf8.AppendRune(b, r)
}
