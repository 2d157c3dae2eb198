package token

import (
	"bytes"
	"html"
)

// decodeEntities decodes HTML entities in place, those escaped twice as well.
func decodeEntities(text []byte) []byte {
	const longest = 12
	out := text[:0]
	for {
		at := bytes.IndexByte(text, '&')
		if at < 0 {
			if cap(out) == cap(text) {
				return text
			}
			return append(out, text...)
		}
		out, text = append(out, text[:at]...), text[at:]
		entity := text[:bytes.IndexByte(text[:min(len(text), longest)], ';')+1]
		switch string(entity) {
		case "&amp;":
			text = text[len(entity)-1:]
			text[0] = '&'
		case "&lt;", "&gt;", "&quot;": // these only separate words, and the library call allocates
			out, text = append(out, ' '), text[len(entity):]
		default:
			decoded := ""
			if len(entity) > 0 && !bytes.ContainsAny(entity[1:], " &") {
				decoded = html.UnescapeString(string(entity))
			}
			if decoded == "" || len(decoded) >= len(entity) {
				decoded, entity = "&", text[:1]
			}
			out, text = append(out, decoded...), text[len(entity):]
		}
	}
}

// blankLinks overwrites links with spaces: those with a scheme, and a host name followed by a path.
func blankLinks(text []byte) {
	for {
		slash := bytes.IndexByte(text, '/')
		if slash < 0 {
			return
		}
		start, end := linkStart(text, slash), slash+1
		if start < slash {
			for end < len(text) && text[end]-'!' <= '~'-'!' {
				end++
			}
			for rest := text[start:end]; len(rest) > 0; {
				rest = rest[copy(rest, spaces):]
			}
		}
		text = text[end:]
	}
}

// linkStart is where the link that holds a slash starts, or the slash itself where there is none.
func linkStart(text []byte, slash int) int {
	before := text[:slash]
	for _, scheme := range [...]string{"https:", "http:"} {
		if start := slash - len(scheme); start >= 0 && (string(before[start:]) == scheme || bytes.EqualFold(before[start:], []byte(scheme))) {
			return start
		}
	}
	isLetter := func(b byte) bool { return (b|0x20)-'a' < 26 }
	dot := slash - 1
	for dot >= 0 && isLetter(text[dot]) {
		dot--
	}
	if letters := slash - dot - 1; dot < 1 || text[dot] != '.' || text[dot-1] == '.' || letters < 2 || letters > 6 {
		return slash
	}
	start := dot
	for start > 0 && (isLetter(text[start-1]) || text[start-1]-'0' < 10 || text[start-1] == '-' || text[start-1] == '.') {
		start--
	}
	if start == dot {
		return slash
	}
	return start
}
