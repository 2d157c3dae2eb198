package corpus

import (
	"bytes"
	"errors"

	"geokde/engine/internal/jsonscan"
	"geokde/engine/post"
)

var errOpenArray = errors.New("the JSON array is never closed, so the file is cut short; get a whole copy")

// jsonRecords parses JSON objects, however they are laid out.
type jsonRecords struct {
	inArray bool
	wrapped bool   // the array is the value of an object, whose start has been passed
	sidecar []byte // the includes of Twitter's API v2, if they were saved apart
}

// jsonParser is a worker's scratch space for JSON.
type jsonParser struct {
	*jsonSchema
	view    jsonView
	scanner jsonscan.Scanner
	batch   *batch
	values  [][]byte

	levels   [][]jsonscan.Span // where the values are in the record, and in the objects inside it
	account  []jsonscan.Span   // and in a mention
	includes includes
	sidecar  *jsonParser

	// A parser may read a copy, made from the record between start and end of the chunk.
	copies     int // how many lie between it and the chunk
	inTable    bool
	start, end int
	copy       []byte
	next       *jsonParser // reads the copies that this one makes
}

// object is a JSON object whose values have been picked out.
type object struct {
	spans []jsonscan.Span
	*jsonDialect
	depth int
}

func newJSONParser(p *plan) *jsonParser {
	schema := p.json()
	return &jsonParser{jsonSchema: schema, values: make([][]byte, len(p.fields)), account: make([]jsonscan.Span, schema.mention.paths.Slots())}
}

func (w *worker) jsonParser(b *batch) *jsonParser {
	if w.json == nil {
		w.json = newJSONParser(b.plan)
	}
	w.json.batch = b
	return w.json
}

func (format jsonRecords) parse(w *worker, b *batch) {
	j, data, check := w.jsonParser(b), b.chunk.Data, b.utf8Check()
	j.scanner.Reset(data)
	j.useSidecar(format.sidecar)
	for end, record := 0, j.level(0); ; {
		start, blankLines := j.scanner.NextRecord(end)
		b.summary.Skipped.Blank += int64(blankLines)
		if start == len(data) {
			if format.inArray && b.chunk.Last && b.chunk.Err == nil && bytes.IndexByte(data[end:], ']') < 0 {
				b.reject(start, start, errOpenArray)
			}
			return
		}
		if format.wrapped && data[start] != '{' {
			if after := afterList(data, end, start); after > 0 {
				end, format.inArray = after, false
				continue
			}
		}
		if end = ^start; data[start] == '{' {
			end = j.scanner.Extract(start, &j.paths, record)
		}
		if end >= 0 {
			if check.passes(start, end) {
				j.read(object{record, j.dialectOf(record), 0})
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

// readCopy reads an object that was made from the record between start and end, and reports whether it is valid.
func (j *jsonParser) readCopy(data []byte, start, end int, inTable bool) bool {
	const maxCopies = 4
	if j.copies == maxCopies {
		return false
	}
	if j.next == nil {
		j.next = newJSONParser(j.batch.plan)
	}
	next := j.next
	next.batch, next.copies, next.inTable, next.start, next.end = j.batch, j.copies+1, inTable, start, end
	next.scanner.Reset(data)
	o, after := next.extract(0, 0)
	if after < 0 || len(bytes.TrimSpace(data[after:])) > 0 {
		return false
	}
	next.read(o)
	return true
}

// place returns where in the chunk an object is, or the record that it was made from.
func (j *jsonParser) place(o object) (start, end int) {
	if j.copies > 0 {
		return j.start, j.end
	}
	return int(o.spans[0].Start), int(o.spans[0].End)
}

func (j *jsonParser) level(depth int) []jsonscan.Span {
	for len(j.levels) <= depth {
		j.levels = append(j.levels, make([]jsonscan.Span, j.paths.Slots()))
	}
	return j.levels[depth]
}

// extract picks the values out of the object at start, and returns where it ends. It overwrites the last object of that depth.
func (j *jsonParser) extract(start, depth int) (object, int) {
	spans := j.level(depth)
	end := j.scanner.Extract(start, &j.paths, spans)
	return object{spans, j.dialectOf(spans), depth}, end
}

func (j *jsonParser) readPost(o object) {
	b, v := j.batch, j.values
	clear(v)
	for _, r := range o.roles {
		if r != roleText || len(v[roleOriginal]) == 0 || o.retweetIs != "" { // a retweet's own text need not be unescaped
			if span := j.first(o, r); span.Found() {
				v[r] = j.text(o, span, r)
			}
		}
		if !b.seen[r] && b.plan.mustBeMentioned(r) {
			b.seen[r] = j.mentions(o, r)
		}
	}
	mentions := len(b.mentions)
	if b.plan.Links {
		j.readMentions(o)
	}
	j.expand(o)
	if !o.plain {
		o.amend(b, v, j.inTable)
	}
	start, end := j.place(o)
	if doc := b.add(v, mentions, start, end); doc != nil && b.plan.Raw && !j.inTable {
		start := len(b.arena)
		b.arena = jsonscan.AppendOnOneLine(b.arena, j.scanner.Bytes(o.spans[0]))
		doc.Raw = b.since(start)
	}
}

// isNull includes Python's NaN.
func (j *jsonParser) isNull(span jsonscan.Span) bool { return j.scanner.Kind(span)|0x20 == 'n' }

// has reports whether o has a value for r, be it empty or null.
func (j *jsonParser) has(o object, r role) bool {
	for _, slot := range o.fields[r] {
		if span := o.spans[slot]; span.Found() {
			if _, ok := jsonscan.Scalar(j.scanner.Bytes(span)); ok || j.isNull(span) || j.isRuns(o, span, r) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether o has a field for r, or a null where one would be.
func (j *jsonParser) mentions(o object, r role) bool {
	for _, slot := range o.fields[r] {
		if o.spans[slot].Found() {
			return true
		}
	}
	for _, slot := range j.parents[r] {
		if j.isNull(o.spans[slot]) {
			return true
		}
	}
	return false
}

func (j *jsonParser) isRuns(o object, span jsonscan.Span, r role) bool {
	return r == roleText && o.runs && j.scanner.Kind(span) == '['
}

// first returns the best value for r that is not missing.
func (j *jsonParser) first(o object, r role) jsonscan.Span {
	for _, slot := range o.fields[r] {
		if span := o.spans[slot]; span.Found() && j.fills(o, span, r) {
			return span
		}
	}
	return jsonscan.Span{}
}

// fills reports whether a value is there, and of a kind that suits r. GNIP's location, say,
// is a tagged place and not the author's words, and shows that by being an object.
func (j *jsonParser) fills(o object, span jsonscan.Span, r role) bool {
	value := j.scanner.Bytes(span)
	text, isScalar := jsonscan.Scalar(value)
	switch {
	case r >= roleCount:
		return !j.isNull(span)
	case isScalar && r == roleRetweet:
		return isSet(text)
	case isScalar && r == roleMentioned && string(text) == "[]":
		return false
	case isScalar:
		return !post.Missing(text) && string(text) != `\\N` && string(text) != `N\/A` && (r != roleUser || j.batch.isAuthor(text))
	case r < roleMentioned:
		return j.isRuns(o, span, r)
	}
	return !j.isNull(span) && string(value) != "false" && string(value) != "[]"
}

// value returns the best value for r as text.
func (j *jsonParser) value(o object, r role) []byte {
	if span := j.first(o, r); span.Found() {
		return j.text(o, span, r)
	}
	return nil
}

// text spells a value for r. Only what documents point to is copied.
func (j *jsonParser) text(o object, span jsonscan.Span, r role) []byte {
	b, value := j.batch, j.scanner.Bytes(span)
	text, isScalar := jsonscan.Scalar(value)
	start := len(b.arena)
	switch {
	case isScalar:
		b.arena = jsonscan.AppendUnescaped(b.arena, text)
	case j.isRuns(o, span, r):
		j.scanner.Members(span, func(_ []byte, run jsonscan.Span) {
			if j.scanner.Kind(run) == '{' {
				j.scanner.Extract(int(run.Start), &j.mention.paths, j.account)
				run = j.account[j.mention.text]
			}
			b.arena = jsonscan.AppendUnescaped(b.arena, j.word(run))
		})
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
