package jsonscan

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"geokde/kernels"
)

// AppendUnescaped appends the text that stands between a string's quotes.
// Half a surrogate pair becomes U+FFFD, and a bad escape stays as it is.
func AppendUnescaped(out, text []byte) []byte {
	for len(text) > 0 {
		// Most scripts come as long runs of escapes, which this takes first.
		r, size := kernels.CodeUnit(text), 6
		switch {
		case r >= 0x800 && !utf16.IsSurrogate(r):
			out, text = append(out, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f), text[6:]
			continue
		case r >= 0x800:
			if pair := utf16.DecodeRune(r, kernels.CodeUnit(text[6:])); pair != utf8.RuneError {
				r, size = pair, 12
			}
		case r >= 0:
		case text[0] != '\\':
			plain := bytes.IndexByte(text, '\\')
			if plain < 0 {
				return append(out, text...)
			}
			out, text = append(out, text[:plain]...), text[plain:]
			continue
		default:
			if r, size = rune(shortEscapes[at(text, 1)]), 2; r == 0 {
				r, size = '\\', 1
			}
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// AppendOnOneLine appends a valid value without its line breaks and indentation.
func AppendOnOneLine(out, value []byte) []byte {
	for line := range bytes.Lines(value) {
		out = append(out, bytes.Trim(line, " \t\r\n")...)
	}
	return out
}

// Scalar returns a number, or what stands between a string's quotes, and whether value is either.
// It looks through MongoDB's wrappers, such as {"$numberLong": "1"}.
func Scalar(value []byte) (text []byte, ok bool) {
	switch c := at(value, 0); {
	case c == '"':
		return value[1 : len(value)-1], true
	case c == '-' || c-'0' <= 9:
		return value, true
	case c == '{' && bytes.HasPrefix(value[skipSpace(value, 1):], []byte(`"$`)):
		_, inner, _ := bytes.Cut(value[:len(value)-1], []byte(":"))
		if inner = bytes.TrimSpace(inner); at(inner, 0) == '"' && bytes.IndexByte(inner[1:], '"') == len(inner)-2 && len(inner) > 1 {
			return inner[1 : len(inner)-1], true
		}
	}
	return nil, false
}
