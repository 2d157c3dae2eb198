package output

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"geokde/engine/corpus"
)

const (
	geoJSONHeader = `{"type":"FeatureCollection","features":[`
	geoJSONFooter = "\n]}\n"

	// estimateKey is the member that is added to an original object.
	estimateKey = "geokde"
)

// jsonRows writes JSON Lines and GeoJSON.
type jsonRows struct {
	options  *Options
	keptKeys [][]byte // each as `,"name":`
	compact  []byte
}

func newJSONRows(l *Layout) *jsonRows {
	j := &jsonRows{options: &l.options}
	for _, c := range l.keptColumns() {
		j.keptKeys = append(j.keptKeys, append(appendString([]byte{','}, c.name), ':'))
	}
	return j
}

func (j *jsonRows) add(chunk *Chunk, doc *corpus.Document, r *row) {
	switch {
	case j.options.Format == GeoJSON:
		chunk.text = j.appendFeature(chunk.text, doc, r)
	case j.options.Original:
		chunk.text = append(j.appendOriginal(chunk.text, doc, r), '\n')
	default:
		chunk.text = append(j.appendRow(chunk.text, doc, r), '\n')
	}
}

func (j *jsonRows) appendRow(out []byte, doc *corpus.Document, r *row) []byte {
	out = appendString(append(out, `{"id":`...), doc.ID)
	out = appendNumber(append(out, `,"lat":`...), r.lat)
	out = appendNumber(append(out, `,"lon":`...), r.lon)
	out = appendNumber(append(out, `,"confidence":`...), r.confidence)
	out = appendNumber(append(out, `,"radius_km":`...), r.radius)
	out = strconv.AppendInt(append(out, `,"words":`...), int64(r.words), 10)
	out = appendNames(out, &r.site)
	out = strconv.AppendBool(append(out, `,"retweet":`...), doc.Retweet)
	if j.options.Top > 0 {
		out = append(out, `,"`+topKey+`":[`...)
		for rank := range r.top {
			if rank > 0 {
				out = append(out, ',')
			}
			s, p := r.candidate(rank)
			out = appendNumber(append(out, `{"lat":`...), s.lat)
			out = appendNumber(append(out, `,"lon":`...), s.lon)
			out = appendNumber(append(out, `,"probability":`...), p)
			out = append(appendNames(out, &s), '}')
		}
		out = append(out, ']')
	}
	for i, key := range j.keptKeys {
		out = appendString(append(out, key...), kept(doc, i))
	}
	return append(out, '}')
}

// appendFeature starts with a comma, which the Writer drops from the first feature.
func (j *jsonRows) appendFeature(out []byte, doc *corpus.Document, r *row) []byte {
	out = append(out, ",\n"+`{"type":"Feature","geometry":`...)
	if r.lat.absent() || r.lon.absent() {
		out = append(out, "null"...)
	} else {
		out = r.lon.append(append(out, `{"type":"Point","coordinates":[`...))
		out = append(r.lat.append(append(out, ',')), "]}"...)
	}
	return append(j.appendRow(append(out, `,"properties":`...), doc, r), '}')
}

// appendOriginal writes the document's own object on one line, with the row as one more member.
func (j *jsonRows) appendOriginal(out []byte, doc *corpus.Document, r *row) []byte {
	const key = `"` + estimateKey + `"`
	object := bytes.TrimSpace(doc.Raw)
	if !bytes.HasPrefix(object, []byte{'{'}) || !gjson.ValidBytes(object) {
		out = appendString(append(out, `{"id":`...), doc.ID)
		out = appendString(append(out, `,"text":`...), doc.Text)
		if len(object) > 0 {
			out = appendString(append(out, `,"original":`...), object)
		}
		return append(j.appendRow(append(out, ","+key+":"...), doc, r), '}')
	}
	if bytes.IndexByte(object, '\n') >= 0 || bytes.IndexByte(object, '\r') >= 0 {
		j.compact = pretty.UglyInPlace(append(j.compact[:0], object...))
		object = j.compact
	}

	start := len(out)
	if bytes.Contains(object, []byte(key)) {
		if earlier := gjson.GetBytes(object, estimateKey); earlier.Exists() {
			out = j.appendRow(append(out, object[:earlier.Index]...), doc, r)
			return repair(append(out, object[earlier.Index+len(earlier.Raw):]...), start)
		}
	}
	members := bytes.TrimSpace(object[:len(object)-1])
	out = repair(append(out, members...), start)
	if len(members) > len("{") {
		out = append(out, ',')
	}
	return append(j.appendRow(append(out, key+":"...), doc, r), '}')
}

func appendNames(out []byte, s *site) []byte {
	out = appendString(append(out, `,"place":`...), s.place)
	return appendString(append(out, `,"country":`...), s.country)
}

func appendNumber(out []byte, f fixed) []byte {
	if f.absent() {
		return append(out, "null"...)
	}
	return f.append(out)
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
