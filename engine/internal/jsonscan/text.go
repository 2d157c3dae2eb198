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
		if text[0] != '\\' {
			plain := 1 // often just the space between two escaped words
			if at(text, 1) == '\\' {
				out = append(out, text[0])
			} else if plain = bytes.IndexByte(text, '\\'); plain >= 0 {
				out = append(out, text[:plain]...)
			} else {
				return append(out, text...)
			}
			text = text[plain:]
		}
		// Most scripts come as long runs of escapes of two or three bytes.
		r := kernels.CodeUnit(text)
		for ; r >= 0x80 && !utf16.IsSurrogate(r); r = kernels.CodeUnit(text) {
			if text = text[6:]; r >= 0x800 {
				out = append(out, 0xe0|byte(r>>12), 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
			} else {
				out = append(out, 0xc0|byte(r>>6), 0x80|byte(r)&0x3f)
			}
		}
		size := 6
		switch {
		case r >= 0x80:
			if pair := utf16.DecodeRune(r, kernels.CodeUnit(text[6:])); pair != utf8.RuneError {
				r, size = pair, 12
			}
		case r >= 0:
		case at(text, 0) != '\\':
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
