// Package pyliteral reads values as Python prints them, which is how pandas writes
// a dictionary or a list into a cell.
package pyliteral

import (
	"bytes"
	"strconv"
	"unicode/utf8"
)

const maxDepth = 100

// AppendJSON appends a Python or JSON value as JSON, and reports whether text is one such value.
// A call such as Place(name='Leeds') becomes an object, and one such as date(2020, 1, 2) an array.
// Names that JSON lacks, and the likes of <Foo object>, become null.
func AppendJSON(out, text []byte) ([]byte, bool) {
	c := converter{out, text}
	if c.value(0) && c.peek() == 0 && len(c.in) == 0 {
		return c.out, true
	}
	return out, false
}

type converter struct{ out, in []byte }

// peek passes over space, and returns the next byte, or 0.
func (c *converter) peek() byte {
	for ; len(c.in) > 0; c.in = c.in[1:] {
		if c.in[0] > ' ' {
			return c.in[0]
		}
	}
	return 0
}

// word returns the name or number that comes next, without taking it.
func (c *converter) word() []byte {
	c.peek()
	for i, b := range c.in {
		if (b|0x20)-'a' >= 26 && b-'0' > 9 && b != '_' && b != '.' && b != '-' && b != '+' {
			return c.in[:i]
		}
	}
	return c.in
}

// keyword takes the "name=" of an argument, if there is one.
func (c *converter) keyword() []byte {
	word := c.word()
	if len(word) == 0 || len(word) == len(c.in) || c.in[len(word)] != '=' {
		return nil
	}
	c.in = c.in[len(word)+1:]
	return word
}

func (c *converter) value(depth int) bool {
	switch first := c.peek(); {
	case depth > maxDepth:
		return false
	case first == '\'' || first == '"':
		return c.text()
	case first == '{':
		return c.members('}', true, depth)
	case first == '[':
		return c.members(']', false, depth)
	case first == '(':
		ahead := converter{in: c.in[1:]}
		return c.members(')', ahead.keyword() != nil, depth)
	case first == '<':
		var closed bool
		_, c.in, closed = bytes.Cut(c.in, []byte(">"))
		c.out = append(c.out, "null"...)
		return closed
	}
	word := c.word()
	if c.in = c.in[len(word):]; len(word) == 0 {
		return false
	}
	if len(c.in) > 0 && (c.in[0] == '(' || len(word) == 1 && (c.in[0] == '\'' || c.in[0] == '"')) { // a call, or u'' and b''
		return c.value(depth + 1)
	}
	switch string(word) {
	case "True", "true":
		word = []byte("true")
	case "False", "false":
		word = []byte("false")
	default:
		if word = bytes.TrimSuffix(word, []byte("L")); len(word) == 0 || word[len(word)-1]-'0' > 9 || word[0] > '9' {
			word = []byte("null")
		}
	}
	c.out = append(c.out, word...)
	return true
}

func (c *converter) members(closer byte, keyed bool, depth int) bool {
	brackets := "[]"
	if keyed {
		brackets = "{}"
	}
	c.in, c.out = c.in[1:], append(c.out, brackets[0])
	for first := true; c.peek() != closer; first = false {
		if !first {
			c.out = append(c.out, ',')
		}
		if name := c.keyword(); keyed && !c.key(name) || !c.value(depth+1) {
			return false
		}
		if c.peek() == ',' {
			c.in = c.in[1:]
		} else if c.peek() != closer {
			return false
		}
	}
	c.in, c.out = c.in[1:], append(c.out, brackets[1])
	return true
}

// key writes the name of an argument, or else reads the key of a dictionary.
func (c *converter) key(name []byte) bool {
	if name == nil {
		if word := c.word(); len(word) > 0 && word[0] <= '9' {
			c.out, c.in = AppendString(c.out, word), c.in[len(word):]
		} else if c.in = c.in[len(word):]; !c.text() {
			return false
		}
		if c.peek() != ':' {
			return false
		}
		c.in = c.in[1:]
	} else {
		c.out = AppendString(c.out, name)
	}
	c.out = append(c.out, ':')
	return true
}

// text converts a string. The escapes that JSON shares stay as they are.
func (c *converter) text() bool {
	quote := c.peek()
	if quote != '\'' && quote != '"' {
		return false
	}
	in, out := c.in[1:], append(c.out, '"')
	for len(in) > 0 && in[0] != quote {
		r, size := rune(in[0]), 1
		switch {
		case r >= utf8.RuneSelf:
			out = append(out, in[0])
		case r != '\\':
			out = appendRune(out, r)
		case len(in) > 1 && (in[1] == 'u' || in[1] == '/' || in[1] == '"' || in[1] == '\\'):
			out, size = append(out, in[:2]...), 2
		default:
			if r, size = escape(in); size == 0 {
				return false
			}
			out = appendRune(out, r)
		}
		in = in[size:]
	}
	if len(in) == 0 {
		return false
	}
	c.in, c.out = in[1:], append(out, '"')
	return true
}

// escape reads the escape at the start of text. Its size is 0 if it is none.
func escape(text []byte) (r rune, size int) {
	longest := string(text[:min(len(text), len(`\U0001f600`))])
	r, _, rest, err := strconv.UnquoteChar(longest, '\'')
	if err != nil {
		return 0, 0
	}
	return r, len(longest) - len(rest)
}

func appendRune(out []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	if r < ' ' || r == '"' || r == '\\' {
		return append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
	}
	return utf8.AppendRune(out, r)
}

// AppendString appends text as a JSON string.
func AppendString(out, text []byte) []byte {
	out = append(out, '"')
	for _, b := range text {
		if b >= ' ' && b != '"' && b != '\\' {
			out = append(out, b)
		} else {
			out = appendRune(out, rune(b))
		}
	}
	return append(out, '"')
}

// AppendBytes appends the text that a literal such as b'caf\xc3\xa9' holds in UTF-8, and reports whether it is one.
func AppendBytes(out, literal []byte) ([]byte, bool) {
	if len(literal) < 3 || literal[0] != 'b' || literal[1] != '\'' && literal[1] != '"' || literal[len(literal)-1] != literal[1] {
		return out, false
	}
	start := len(out)
	for in := literal[2 : len(literal)-1]; len(in) > 0; {
		r, size := rune(in[0]), 1
		if r == '\\' {
			r, size = escape(in)
		}
		if size == 0 || r > 0xff || in[0] == literal[1] || in[0] >= utf8.RuneSelf {
			return out[:start], false
		}
		out, in = append(out, byte(r)), in[size:]
	}
	if !utf8.Valid(out[start:]) {
		return out[:start], false
	}
	return out, true
}
