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
