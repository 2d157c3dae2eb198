package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"geokde/engine/corpus/internal/geotag"
	"geokde/engine/corpus/internal/pyliteral"
	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/post"
)

// add makes a document of the record between start and end, given its values by field, of which the missing
// ones are empty. Its mentions so far are those of the batch from the given one on. The values must live as
// long as b. It returns nil if the record is skipped or unreadable.
func (b *batch) add(values [][]byte, mentions, start, end int) *Document {
	p, v := b.plan, (*[roleCount][]byte)(values)
	text, retweet := v[roleOriginal], true
	if len(text) == 0 {
		if text = v[roleText]; len(text) == 0 || len(v[roleTitle]) > 0 || text[0] == 'b' {
			text = b.composeText(values)
		}
		retweet = len(text) > 4 && string(text[:4]) == "RT @" || len(v[roleRetweet])+len(v[roleRetweetOrCount]) > 0 && isMarked(v)
	}
	if retweet && p.SkipRetweets {
		b.count++
		b.summary.Skipped.Retweets++
		return nil
	}
	doc := b.newDocument()
	doc.ID, doc.Text, doc.User, doc.Location, doc.Lang = v[roleID], text, v[roleUser], v[roleLocation], v[roleLang]
	doc.Retweet = retweet
	if p.readsMore {
		if err := b.addMore(doc, values, mentions); err != nil {
			b.count, *doc = b.count-1, Document{}
			b.docs, b.numbers = b.docs[:len(b.docs)-1], b.numbers[:len(b.numbers)-1]
			b.reject(start, end, err)
			return nil
		}
	}
	if len(doc.Location) > 2 && doc.Location[0] == 'b' {
		doc.Location = b.decodeBytes(doc.Location)
	}
	if len(doc.User) > 0 {
		b.seen[roleUser] = true
	}
	if len(doc.ID) == 0 {
		b.lacksIDs = true
	} else if hasExponent(doc.ID) {
		b.note(noteRoundedIDs, doc.ID)
	}
	return doc
}

// addMore fills in what is only read on request.
func (b *batch) addMore(doc *Document, values [][]byte, mentions int) error {
	p, v := b.plan, (*[roleCount][]byte)(values)
	if len(v[roleTime]) > 0 {
		if err := b.readTime(doc, v); err != nil {
			return err
		}
	}
	if p.Geotags {
		if err := b.readGeotag(doc, v); err != nil {
			return err
		}
	}
	if p.Links {
		b.link(doc, v, mentions)
	}
	if extras := values[roleCount:p.firstPart()]; len(extras) > 0 {
		b.lists = append(b.lists, extras...)
		extras = slices.Clip(b.lists[len(b.lists)-len(extras):])
		doc.Features, doc.Kept = slices.Clip(extras[:len(p.Features)]), extras[len(p.Features):]
		for i, feature := range doc.Features {
			if post.Missing(feature) {
				doc.Features[i] = nil
			}
		}
	}
	return nil
}

// composeText returns a text that is in parts, or may be in Python's bytes.
func (b *batch) composeText(values [][]byte) []byte {
	text := values[roleText]
	if len(values[roleTitle]) > 0 {
		text = b.join(values[roleTitle], text)
	} else if len(text) == 0 {
		text = b.join(values[b.plan.firstPart():]...)
	}
	return b.decodeBytes(text)
}

func isMarked(v *[roleCount][]byte) bool {
	return isSet(v[roleRetweet]) || isSet(v[roleRetweetOrCount]) && v[roleRetweetOrCount][0]-'0' > 9
}

// join puts the parts of a text on lines of their own.
func (b *batch) join(parts ...[]byte) []byte {
	start := len(b.arena)
	for _, part := range parts {
		if post.Missing(part) {
			continue
		}
		if len(b.arena) > start {
			b.arena = append(b.arena, '\n')
		}
		b.arena = append(b.arena, part...)
	}
	return b.since(start)
}

// decodeBytes undoes Python's str(text.encode()).
func (b *batch) decodeBytes(text []byte) []byte {
	var isBytes bool
	start := len(b.arena)
	if b.arena, isBytes = pyliteral.AppendBytes(b.arena, text); !isBytes {
		return text
	}
	b.note(notePythonBytes, nil)
	return b.since(start)
}

func (b *batch) readTime(doc *Document, v *[roleCount][]byte) error {
	seconds, shown, err := timestamp.Parse(v[roleTime], v[roleZone], b.source.dateOrder)
	doc.Time, doc.Timed = seconds, err == nil
	b.evidence.dateOrders |= shown
	if errors.Is(err, timestamp.ErrAmbiguous) {
		return fmt.Errorf("%.40q: %w; say which with --date-order dmy or mdy", v[roleTime], err)
	} else if err != nil {
		b.note(noteUntimed, v[roleTime])
	}
	return nil
}

func (b *batch) readGeotag(doc *Document, v *[roleCount][]byte) (err error) {
	tag := geotag.Fields{
		Lat: v[roleLat], Lon: v[roleLon], LonLat: v[roleLonLat], LatLon: v[roleLatLon], Pair: v[rolePair],
		Box: v[roleBox], PlaceType: v[rolePlaceType],
	}
	doc.Geotag, doc.Geotagged, err = tag.Point()
	if tag.Unordered {
		b.evidence.unordered++
	}
	switch {
	case errors.Is(err, geotag.ErrSwapped):
		b.evidence.swapped++
	case err != nil:
	case !doc.Geotagged:
		b.summary.NoGeotag++
	case math.Abs(doc.Geotag.Lon) > 90:
		b.evidence.upright++
	}
	return err
}

// isSet reports whether a flag is up.
func isSet(value []byte) bool { return len(value) > 0 && !isFalse(value) }

func isFalse(value []byte) bool {
	switch string(bytes.TrimSpace(value)) {
	case "false", "False", "FALSE", "f", "F", "0", "0.0", "no", "No", "NO", "n", "N", "{}", "[]":
		return true
	}
	return post.Missing(value)
}

// hasExponent recognizes a long number that a spreadsheet has turned into one like 5.7E+017.
func hasExponent(id []byte) bool { return mayBeRounded(id) && isScientific(id) }

// mayBeRounded needs no call. The 2 makes a point of a comma.
func mayBeRounded(id []byte) bool { return len(id) > 4 && (id[1]|2 == '.' || id[2] == '+') }

func isScientific(id []byte) bool {
	mantissa := bytes.TrimSuffix(bytes.TrimRight(id, "0123456789"), []byte("+"))
	last := len(mantissa) - 1
	return id[0]-'1' < 9 && mantissa[last]|0x20 == 'e' && len(bytes.Trim(mantissa[:last], "0123456789.,")) == 0
}

// endsInZeros recognizes the same numbers where the spreadsheet writes them out, with zeros after the 15 digits
// that it keeps. One real id may look so, but not all of a column's.
func endsInZeros(ids [][]byte) (example []byte) {
	const kept = 15
	long := 0
	for _, id := range ids {
		if len(id) <= kept {
			continue
		} else if len(id) < kept+2 || len(bytes.TrimRight(id, "0")) > kept || len(bytes.Trim(id, "0123456789")) > 0 {
			return nil
		}
		long, example = long+1, id
	}
	if long < 2 {
		return nil
	}
	return bytes.Clone(example)
}

// isAuthor reports whether a value that is not missing tells its author from others.
func (b *batch) isAuthor(id []byte) bool {
	rounded := hasExponent(id)
	if rounded {
		b.noteRoundedAuthor(id)
	}
	return !rounded
}

func (b *batch) noteRoundedAuthor(id []byte) {
	if b.plan.NeedUser || b.plan.Geotags || b.plan.Links {
		b.note(noteRoundedAuthors, id)
	}
}
