package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/internal/frame"
	"geokde/engine/post"
)

func lineFormat(p *plan, name string) (textFormat, error) {
	format := textFormat{parser: plainText{}, cutter: frame.Lines{}, chunkSize: p.lineChunk, borrows: true}
	if name == FormatGeoloc {
		format.parser = geolocLines{}
	}
	has := func(r role) bool {
		if name == FormatGeoloc {
			return r == roleText || r == roleLat || r == roleLon
		}
		// Plain text is a table with one column, which is called text.
		return (r == roleText || r >= roleCount) && (!p.fields[r].named || p.fields[r].names[0] == "text")
	}
	if err := p.lacking("column", has); err != nil {
		return format, fmt.Errorf("read as one document a line, with no header (see --format): %w", err)
	}
	return format, nil
}

// plainText has one document on each line that is not blank.
type plainText struct{}

func (plainText) parse(w *worker, b *batch) {
	clear(w.values)
	for r := range b.seen {
		b.seen[r] = role(r) == roleText || role(r) >= roleCount
	}
	data, check := b.chunk.Data, b.utf8Check()
	for end := 0; end < len(data); {
		start := end
		line, size := frame.Line(data[start:])
		end += size
		if n := len(line); n == 0 || line[0]-'!' > '~'-'!' || line[n-1]-'!' > '~'-'!' {
			line = bytes.TrimSpace(line)
		}
		if line = slices.Clip(line); len(line) == 0 {
			b.summary.Skipped.Blank++
		} else if check.passes(start, end) {
			if w.values[roleText] = line; post.Missing(line) {
				w.values[roleText] = nil
			}
			for r := int(roleCount); r < len(w.values); r++ {
				w.values[r] = line
			}
			b.add(w.values, len(b.mentions), start, end)
		}
	}
}

// geolocLines has a document on every line, with its features as they stand. Where geotags
// are asked for, the line starts with latitude and longitude, and 0,0 is a point like any other.
type geolocLines struct{}

var errNoCoordinates = errors.New("the line does not start with latitude and longitude; write it as lat,lon,features")

func (geolocLines) parse(_ *worker, b *batch) {
	b.seen[roleText], b.seen[roleLat], b.seen[roleLon] = true, true, true
	b.lacksIDs = true
	data := b.chunk.Data
	for end := 0; end < len(data); {
		start := end
		line, size := frame.Line(data[start:])
		end += size
		doc := Document{Text: slices.Clip(line)}
		if b.plan.Geotags && len(bytes.TrimSpace(line)) == 0 {
			b.summary.NoGeotag++
		} else if b.plan.Geotags {
			if err := cutGeotag(&doc); err != nil {
				b.reject(start, end, err)
				continue
			}
		}
		*b.newDocument() = doc
	}
}

// cutGeotag moves the first two features of doc into its geotag.
func cutGeotag(doc *Document) (err error) {
	var tag geotag.Fields
	tag.Lat, doc.Text = cutFeature(doc.Text)
	tag.Lon, doc.Text = cutFeature(doc.Text)
	if post.Missing(tag.Lat) || post.Missing(tag.Lon) {
		return errNoCoordinates
	}
	doc.Geotag, _, err = tag.Point()
	doc.Geotagged = true
	return err
}

func cutFeature(line []byte) (feature, rest []byte) {
	line = bytes.TrimLeft(line, ", ")
	if end := bytes.IndexAny(line, ", "); end >= 0 {
		return line[:end], line[end+1:]
	}
	return line, nil
}
