package token

import "unicode/utf8"

// stemBytes is five Latin letters, three Cyrillic or Arabic ones, or two Korean syllables.
const stemBytes = 5

// AppendStem appends the key that stands in for a word of the Posts tokenizer when the word
// itself is unknown: a new hashtag, an inflection, a drawn-out ending. Handles, numbers, symbols and short words have none.
func AppendStem(dst, word []byte) []byte {
	end := stemBytes
	switch ClassOf(word) {
	case Word:
	case Hashtag:
		word = word[1:]
	case Unspaced:
		end = 1
	default:
		return dst
	}
	if len(word) < end || word[0]-'0' <= 9 {
		return dst
	}
	for end < len(word) && !utf8.RuneStart(word[end]) {
		end++
	}
	return append(append(dst, stemTag), word[:end]...)
}

// AppendLetter appends the key that stands in for a word whose stem is unknown too: its letter with the
// highest code point, which tends to be the one that fewest languages share (ř, ї, ے). ASCII has none.
func AppendLetter(dst, word []byte) []byte {
	if word[0] == '@' {
		return dst
	}
	rarest := rune(0)
	for i := 0; i < len(word); i++ {
		if word[i] >= 0xc0 {
			r, _ := utf8.DecodeRune(word[i:])
			rarest = max(rarest, r)
		}
	}
	if rarest == 0 || isCommonHan(rarest) || postRules.runes.of(rarest).kind != letter {
		return dst
	}
	return utf8.AppendRune(append(dst, letterTag), rarest)
}
