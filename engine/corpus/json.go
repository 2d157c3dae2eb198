package corpus

import (
	"bytes"
	"errors"

	"geokde/engine/corpus/internal/jsonscan"
)

var errOpenArray = errors.New("the JSON array is never closed, so the file is cut short; get a whole copy")

// jsonRecords parses JSON objects, however they are laid out.
type jsonRecords struct{ inArray bool }

// jsonParser is a worker's scratch space for JSON.
type jsonParser struct {
	*jsonSchema
	scanner jsonscan.Scanner
	batch   *batch
	values  [][]byte

	// Where the values are in the record, in the post that it wraps, and in an object that the post refers to.
	record, inner, other []jsonscan.Span
	includes             includes
}

func (format jsonRecords) parse(w *worker, b *batch) {
	if w.json == nil {
		schema := b.plan.json()
		spans := func() []jsonscan.Span { return make([]jsonscan.Span, schema.paths.Slots()) }
		w.json = &jsonParser{jsonSchema: schema, values: w.values, record: spans(), inner: spans(), other: spans()}
	}
	j, data, check := w.json, b.chunk.Data, b.utf8Check()
	j.batch = b
	j.scanner.Reset(data)
	for end := 0; ; {
		start, blankLines := j.scanner.NextRecord(end)
		b.summary.Skipped.Blank += int64(blankLines)
		if start == len(data) {
			if format.inArray && b.chunk.Last && b.chunk.Err == nil && bytes.IndexByte(data[end:], ']') < 0 {
				b.reject(start, start, errOpenArray)
			}
			return
		}
		if end = ^start; data[start] == '{' {
			end = j.scanner.Extract(start, &j.paths, j.record)
		}
		if end >= 0 {
			if check.passes(start, end) {
				j.readRecord()
			}
			continue
		}
		fault := ^end
		end, _ = j.scanner.Resume(start, fault, format.inArray)
		b.reject(start, end, j.scanner.Fault(start, fault, end))
		if end == len(data) {
			return
		}
	}
}

// readRecord reads a post, a notice, or the posts that the record wraps.
func (j *jsonParser) readRecord() {
	j.includes.reset()
	text := j.first(j.record, roleText)
	if text.Found() && !j.batch.plan.fields[roleText].named || !j.readWrapped(text) {
		j.readPost(j.record)
	}
}

func (j *jsonParser) readWrapped(text jsonscan.Span) bool {
	s := &j.scanner
	// A text field that the user has named is taken as it is, unless its path leads through the wrapper.
	named := text.Found()
	for _, slot := range j.wrappers {
		span := j.record[slot]
		switch kind := s.Kind(span); {
		case kind == '{' && (!named || span.Start <= text.Start && text.End <= span.End):
			j.readInner(int(span.Start))
			return true
		case kind == '[' && !named:
			before := j.batch.count + j.batch.summary.Skipped.Notices
			s.Elements(int(span.Start), j.readInner)
			if j.batch.count+j.batch.summary.Skipped.Notices == before {
				j.batch.summary.Skipped.Notices++ // a page with no results
			}
			return true
		}
	}
	return false
}

func (j *jsonParser) readInner(start int) int {
	end := j.scanner.Extract(start, &j.paths, j.inner)
	// The user's paths may start at the post or at the record around it.
	for r, f := range j.batch.plan.fields {
		if f.named {
			if slot := j.fields[r][0]; !j.inner[slot].Found() {
				j.inner[slot] = j.record[slot]
			}
		}
	}
	j.readPost(j.inner)
	return end
}

func (j *jsonParser) readPost(post []jsonscan.Span) {
	b, whole := j.batch, post[0]
	switch hasText := j.has(post, roleText); {
	case j.isEvent(post), !hasText && j.isNotice(post):
		b.summary.Skipped.Notices++
		return
	case !hasText && !b.plan.NoText:
		b.evidence.textless++
		b.reject(int(whole.Start), int(whole.End), b.plan.noText)
		return
	}
	for r := len(j.values) - 1; r >= 0; r-- { // backwards, for a retweet's own text need not be unescaped
		if j.values[r] = nil; role(r) != roleText || len(j.values[roleOriginal]) == 0 || post[j.verb].Found() {
			j.values[r] = j.value(post, role(r))
		}
		if !b.seen[r] && b.plan.mustBeMentioned(role(r)) {
			b.seen[r] = j.mentions(post, role(r))
		}
	}
	j.applyDialect(post)
	if doc := b.add(j.values, int(whole.Start), int(whole.End)); doc != nil && b.plan.Raw {
		start := len(b.arena)
		b.arena = jsonscan.AppendOnOneLine(b.arena, j.scanner.Bytes(whole))
		doc.Raw = b.since(start)
	}
}

func (j *jsonParser) isNotice(post []jsonscan.Span) bool {
	if post[j.id].Found() {
		return false
	}
	for _, slot := range j.notices {
		if post[slot].Found() {
			return true
		}
	}
	return len(bytes.Trim(j.scanner.Bytes(post[0]), "{} \r\n\t")) == 0 // a keep-alive
}

// has reports whether post has a value for r, be it empty or null.
func (j *jsonParser) has(post []jsonscan.Span, r role) bool {
	for _, slot := range j.fields[r] {
		if post[slot].Found() && (j.scanner.Kind(post[slot]) == 'n' || j.suits(post[slot], r)) {
			return true
		}
	}
	return false
}

// mentions reports whether post has a field for r, or a null where one would be.
func (j *jsonParser) mentions(post []jsonscan.Span, r role) bool {
	for _, slot := range j.fields[r] {
		if post[slot].Found() {
			return true
		}
	}
	for _, slot := range j.parents[r] {
		if j.scanner.Kind(post[slot]) == 'n' {
			return true
		}
	}
	return false
}

// suits reports whether a value is of a kind that can fill r. GNIP's location, say, is a tagged
// place and not the author's words, and shows that by being an object.
func (j *jsonParser) suits(span jsonscan.Span, r role) bool {
	if r >= roleRetweet {
		return j.scanner.Kind(span) != 'n'
	}
	_, ok := jsonscan.Scalar(j.scanner.Bytes(span))
	return ok
}

// first returns the best value for r that is not empty.
func (j *jsonParser) first(post []jsonscan.Span, r role) jsonscan.Span {
	for _, slot := range j.fields[r] {
		if span := post[slot]; span.Found() && j.suits(span, r) {
			switch value := j.scanner.Bytes(span); {
			case string(value) == `""`, r == roleRetweet && string(value) == "false":
			default:
				return span
			}
		}
	}
	return jsonscan.Span{}
}

// value returns the best value for r as text. Only what documents point to is copied.
func (j *jsonParser) value(post []jsonscan.Span, r role) []byte {
	span := j.first(post, r)
	if !span.Found() {
		return nil
	}
	b, value := j.batch, j.scanner.Bytes(span)
	text, isScalar := jsonscan.Scalar(value)
	start := len(b.arena)
	switch {
	case isScalar:
		b.arena = jsonscan.AppendUnescaped(b.arena, text)
	case r < roleCount:
		return value
	default:
		b.arena = jsonscan.AppendOnOneLine(b.arena, value)
	}
	return b.since(start)
}

// word returns a string or number as it is written, for comparing.
func (j *jsonParser) word(span jsonscan.Span) []byte {
	text, _ := jsonscan.Scalar(j.scanner.Bytes(span))
	return text
}
