package jsonscan

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendUnescaped appends the text that stands between a string's quotes.
// Half a surrogate pair becomes U+FFFD, and a bad escape stays as it is.
func AppendUnescaped(out, text []byte) []byte {
	for len(text) > 0 {
		if text[0] != '\\' {
			plain := bytes.IndexByte(text, '\\')
			if plain < 0 {
				return append(out, text...)
			}
			out, text = append(out, text[:plain]...), text[plain:]
		}
		r, size := rune(at(text, 1)), 2
		switch r {
		case '"', '\\', '/':
		case 'b':
			r = '\b'
		case 'f':
			r = '\f'
		case 'n':
			r = '\n'
		case 'r':
			r = '\r'
		case 't':
			r = '\t'
		case 'u':
			r, size = hex4(text, 2), 6
		default:
			r = -1
		}
		if r < 0 {
			r, size = '\\', 1
		} else if utf16.IsSurrogate(r) && at(text, 6) == '\\' && at(text, 7) == 'u' {
			if pair := utf16.DecodeRune(r, hex4(text, 8)); pair != utf8.RuneError {
				r, size = pair, 12
			}
		}
		out, text = utf8.AppendRune(out, r), text[size:]
	}
	return out
}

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
