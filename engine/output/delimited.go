package output

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"geokde/engine/corpus"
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
	for _, c := range d.layout.columns {
		out = append(appendCell(out, c.name, &d.classes), d.separator)
	}
	out[len(out)-1] = '\n'
	return out
}

func (d *delimited) add(chunk *Chunk, doc *corpus.Document, r *row) {
	separator, classes := d.separator, &d.classes
	out := appendCell(chunk.text, doc.ID, classes)
	out = r.lat.append(append(out, separator))
	out = r.lon.append(append(out, separator))
	out = r.confidence.append(append(out, separator))
	out = r.radius.append(append(out, separator))
	out = strconv.AppendInt(append(out, separator), int64(r.words), 10)
	out = appendCell(append(out, separator), r.place, classes)
	out = appendCell(append(out, separator), r.country, classes)
	out = strconv.AppendBool(append(out, separator), doc.Retweet)
	for rank := range d.layout.options.Top {
		s, p := r.candidate(rank)
		out = s.lat.append(append(out, separator))
		out = s.lon.append(append(out, separator))
		out = p.append(append(out, separator))
		out = appendCell(append(out, separator), s.place, classes)
		out = appendCell(append(out, separator), s.country, classes)
	}
	for i := range d.layout.options.Keep {
		out = appendCell(append(out, separator), kept(doc, i), classes)
	}
	out = append(out, '\n')
	chunk.text = out
}

func appendCell[T text](out []byte, cell T, classes *[256]uint8) []byte {
	if len(cell) == 0 {
		return out
	}
	start := len(out)
	out = append(out, cell...)
	var found uint8
	rest := out[start:]
	for ; len(rest) >= 4; rest = rest[4:] {
		found |= classes[rest[0]] | classes[rest[1]] | classes[rest[2]] | classes[rest[3]]
	}
	for _, c := range rest {
		found |= classes[c]
	}
	if found&beyondASCII != 0 {
		out = repair(out, start)
	}
	if classes[cell[0]]&mayLeadFormula != 0 && isFormula(out[start:]) {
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
