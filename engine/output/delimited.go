package output

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Classes of bytes.
const (
	needsQuotes = 1 << iota
	beyondASCII
	mayLeadFormula
)

// delimited writes CSV and TSV. Both quote as RFC 4180 does: spreadsheets
// take quotes off TSV cells too, so a bare one could hide a formula.
type delimited struct {
	layout    *Layout
	separator byte
	classes   [256]uint8
}

func newDelimited(l *Layout) *delimited {
	d := &delimited{layout: l, separator: '\t'}
	quoted := "\"\r\n\t"
	if l.options.Format == CSV {
		d.separator = ','
		quoted += ",;" // spreadsheets may split on all three separators at once
	}
	for c := range d.classes {
		switch {
		case c >= utf8.RuneSelf:
			d.classes[c] = beyondASCII | mayLeadFormula
		case isBlank(rune(c)) || isFormulaSign(rune(c)):
			d.classes[c] = mayLeadFormula
		}
	}
	for _, c := range []byte(quoted) {
		d.classes[c] |= needsQuotes
	}
	return d
}

func (d *delimited) header() []byte {
	var out []byte
	for _, c := range d.layout.flat {
		out = append(appendCell(out, c.Name, &d.classes), d.separator)
	}
	out[len(out)-1] = '\n'
	return out
}

func (d *delimited) add(chunk *Chunk, r *row) {
	out, columns := chunk.text, d.layout.flat
	for i := range columns {
		switch c := &columns[i]; {
		case c.number != nil:
			if n := c.number(r); n != absent {
				out = appendNumber(out, n, &c.Column)
			}
		case c.label != nil:
			out = appendCell(out, c.label(r), &d.classes)
		default:
			out = appendCell(out, c.bytes(r), &d.classes)
		}
		out = append(out, d.separator)
	}
	out[len(out)-1] = '\n'
	chunk.text = out
}

func appendCell[T text](out []byte, cell T, classes *[256]uint8) []byte {
	if len(cell) == 0 {
		return out
	}
	first := classes[cell[0]]
	var found uint8
	rest := cell
	for ; len(rest) >= 4; rest = rest[4:] {
		found |= classes[rest[0]] | classes[rest[1]] | classes[rest[2]] | classes[rest[3]]
	}
	for i := range len(rest) {
		found |= classes[rest[i]]
	}
	if found = found&^mayLeadFormula | first; found == 0 {
		return append(out, cell...)
	}
	return protect(append(out, cell...), len(out), found)
}

// protect makes out[start:] a valid cell that stays text, given the classes found in it.
func protect(out []byte, start int, found uint8) []byte {
	if found&beyondASCII != 0 {
		out = repair(out, start)
	}
	if found&mayLeadFormula != 0 && isFormula(out[start:]) {
		out = slices.Insert(out, start, '\'')
	}
	if found&needsQuotes != 0 {
		out = quote(out, start)
	}
	return out
}

// quote puts out[start:] in quotes and doubles those inside, working backwards in place.
func quote(out []byte, start int) []byte {
	end := len(out)
	added := bytes.Count(out[start:], []byte{'"'}) + 2
	out = slices.Grow(out, added)[:end+added]
	to := len(out) - 1
	out[to] = '"'
	for from := end - 1; from >= start; from-- {
		c := out[from]
		to--
		out[to] = c
		if c == '"' {
			to--
			out[to] = c
		}
	}
	out[start] = '"'
	return out
}

// isFormula reports whether a spreadsheet might evaluate cell. A number or a lone sign is only itself.
func isFormula(cell []byte) bool {
	if cell[0] == '\t' || cell[0] == '\r' {
		return true
	}
	cell = bytes.TrimLeftFunc(cell, isBlank)
	sign, size := utf8.DecodeRune(cell)
	if !isFormulaSign(sign) || size == len(cell) {
		return false
	}
	return sign != '-' && sign != '+' || !isNumber(cell[size:])
}

// isFormulaSign includes the full-width forms, which East Asian spreadsheets accept.
func isFormulaSign(r rune) bool {
	switch r {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		return true
	}
	return false
}

// isBlank covers what an import may trim from the front of a cell.
func isBlank(r rune) bool { return r <= ' ' || r == '\uFEFF' || unicode.IsSpace(r) }

// isNumber accepts unsigned numbers, with either decimal mark and an optional exponent.
func isNumber(s []byte) bool {
	const digits = "0123456789"
	exponent := bytes.TrimLeft(s, digits+".,")
	if !bytes.ContainsAny(s[:len(s)-len(exponent)], digits) {
		return false
	}
	if len(exponent) == 0 {
		return true
	}
	if exponent[0] != 'e' && exponent[0] != 'E' {
		return false
	}
	power := bytes.TrimLeft(exponent[1:], "+-")
	return len(power) > 0 && len(bytes.TrimLeft(power, digits)) == 0
}
