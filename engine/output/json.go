package output

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"geokde/engine/internal/jsonscan"
)

const (
	geoJSONHeader = `{"type":"FeatureCollection","features":[`
	geoJSONFooter = "\n]}\n"

	// estimateKey is the member that is added to an original object.
	estimateKey = "geokde"
)

// jsonRows writes JSON Lines and GeoJSON.
type jsonRows struct {
	options    *Options
	head, tail []member
	candidates [][]member
	compact    []byte
	scanner    jsonscan.Scanner
}

// member is a column with its key, as `,"name":`, or `{"name":` at the start of an object.
type member struct {
	column
	key []byte
}

func membersOf(columns []column, opening byte) []member {
	members := make([]member, len(columns))
	for i, c := range columns {
		members[i] = member{c, append(appendString([]byte{opening}, c.Name), ':')}
		opening = ','
	}
	return members
}

func newJSONRows(l *Layout) *jsonRows {
	j := &jsonRows{options: &l.options, head: membersOf(l.head, '{'), tail: membersOf(l.tail, ',')}
	for _, columns := range l.candidates {
		j.candidates = append(j.candidates, membersOf(columns, '{'))
	}
	return j
}

func (j *jsonRows) add(chunk *Chunk, r *row) {
	switch {
	case j.options.Format == GeoJSON:
		chunk.text = j.appendFeature(chunk.text, r)
	case j.options.Original:
		chunk.text = append(j.appendOriginal(chunk.text, r), '\n')
	default:
		chunk.text = append(j.appendRow(chunk.text, r), '\n')
	}
}

func (j *jsonRows) appendRow(out []byte, r *row) []byte {
	out = appendMembers(out, j.head, r)
	if len(j.candidates) > 0 {
		out = append(out, `,"`+topKey+`":[`...)
		for rank := range min(len(r.top), len(j.candidates)) {
			if rank > 0 {
				out = append(out, ',')
			}
			out = append(appendMembers(out, j.candidates[rank], r), '}')
		}
		out = append(out, ']')
	}
	return append(appendMembers(out, j.tail, r), '}')
}

func appendMembers(out []byte, members []member, r *row) []byte {
	for i := range members {
		m := &members[i]
		out = append(out, m.key...)
		switch {
		case m.number != nil:
			switch n := m.number(r); {
			case n == absent:
				out = append(out, "null"...)
			case m.Type == Time:
				out = append(appendNumber(append(out, '"'), n, &m.Column), '"')
			default:
				out = appendNumber(out, n, &m.Column)
			}
		case m.label != nil:
			out = appendString(out, m.label(r))
		default:
			out = appendString(out, m.bytes(r))
		}
	}
	return out
}

// appendFeature starts with a comma, which the Writer drops from the first feature.
func (j *jsonRows) appendFeature(out []byte, r *row) []byte {
	out = appendGeometry(append(out, ",\n"+`{"type":"Feature","geometry":`...), r)
	return append(j.appendRow(append(out, `,"properties":`...), r), '}')
}

func appendGeometry(out []byte, r *row) []byte {
	if len(r.geometry) > 0 {
		return append(out, r.geometry...)
	}
	if r.spot != nil {
		if lat, lon := latColumn.number(r), lonColumn.number(r); lat != absent && lon != absent {
			out = appendNumber(append(out, `{"type":"Point","coordinates":[`...), lon, &lonColumn.Column)
			return append(appendNumber(append(out, ','), lat, &latColumn.Column), "]}"...)
		}
	}
	return append(out, "null"...)
}

// appendOriginal writes the document's own object on one line, with the row as one more member.
func (j *jsonRows) appendOriginal(out []byte, r *row) []byte {
	doc := r.doc
	const key = `"` + estimateKey + `"`
	object := bytes.TrimSpace(doc.Raw)
	if !j.scanner.IsStandardObject(object) {
		out = appendString(append(out, `{"id":`...), doc.ID)
		out = appendString(append(out, `,"text":`...), doc.Text)
		if len(object) > 0 {
			out = appendString(append(out, `,"original":`...), object)
		}
		return append(j.appendRow(append(out, ","+key+":"...), r), '}')
	}
	if bytes.IndexByte(object, '\n') >= 0 || bytes.IndexByte(object, '\r') >= 0 {
		j.compact = jsonscan.AppendOnOneLine(j.compact[:0], object)
		object = j.compact
	}

	start := len(out)
	if bytes.Contains(object, []byte(key)) {
		if earlier := j.scanner.Member(object, estimateKey); earlier.Found() {
			out = j.appendRow(append(out, object[:earlier.Start]...), r)
			return repair(append(out, object[earlier.End:]...), start)
		}
	}
	members := bytes.TrimSpace(object[:len(object)-1])
	out = repair(append(out, members...), start)
	if len(members) > len("{") {
		out = append(out, ',')
	}
	return append(j.appendRow(append(out, key+":"...), r), '}')
}

// appendString writes null for the empty string. Unlike encoding/json, it does not allocate.
func appendString[T text](out []byte, s T) []byte {
	if len(s) == 0 {
		return append(out, "null"...)
	}
	const hex = "0123456789abcdef"
	start := len(out)
	out = append(slices.Grow(out, len(s)+2), '"')
	var union byte
	copied := 0
	for i := range len(s) {
		c := s[i]
		union |= c
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out = append(out, s[copied:i]...)
		copied = i + 1
		switch c {
		case '"', '\\':
			out = append(out, '\\', c)
		case '\n':
			out = append(out, '\\', 'n')
		default:
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	out = append(append(out, s[copied:]...), '"')
	if union >= utf8.RuneSelf {
		return repair(out, start)
	}
	return out
}
