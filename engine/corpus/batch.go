package corpus

import (
	"errors"
	"slices"
	"strconv"

	"github.com/segmentio/asm/utf8"

	"geokde/engine/corpus/internal/columnar"
	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/internal/frame"
	"geokde/engine/post"
)

var errNotUTF8 = errors.New("the text is not UTF-8; name the file's encoding with --encoding, such as --encoding windows-1252")

// batch holds the documents of one chunk, from parsing until they are emitted.
type batch struct {
	plan   *plan
	source *source
	chunk  frame.Chunk

	input    []byte   // the chunk's buffer, if the documents point into it
	arena    []byte   // text that had to be copied or made
	lists    [][]byte // behind Features and Kept
	mentions []post.Mention
	docs     []Document
	numbers  []int32 // of each document, among the records that take a number
	out      any

	summary  Summary
	rejects  []byte
	seen     []bool // by role: some record had that field
	refusal  error  // why the whole file is not read
	warning  string
	notes    [noteCount]string
	evidence evidence

	count    int64 // records that take a number
	before   int64 // those in the file's earlier batches
	lacksIDs bool
	state    batchState
	weight   int
}

// evidence is what the first records of a file say about the file as a whole.
type evidence struct {
	textless   int             // objects without a text field
	noText     error           // what was said of the first
	swapped    int             // geotags that are only valid the other way round
	upright    int             // geotags that are only valid as they are
	unordered  int             // geotags from a pair that does not say which half is the latitude
	dateOrders timestamp.Order // those that some date can only be in, as bits
}

var errUnordered = errors.New("the pairs in \"coordinates\" do not show whether latitude or longitude comes first; " +
	"if latitude does, use --lat-field coordinates.0 --lon-field coordinates.1, and else the other way round")

// orderUnknown reports whether pairs were read as longitude, latitude, with nothing to bear that out.
func (e *evidence) orderUnknown() bool { return e.unordered > 0 && e.upright <= e.swapped }

func (b *batch) reset(p *plan, s *source) {
	clear(b.docs)
	*b = batch{
		plan: p, source: s, out: b.out,
		input: reusable(b.input), arena: reusable(b.arena), rejects: reusable(b.rejects),
		lists: b.lists[:0], mentions: b.mentions[:0], docs: b.docs[:0], numbers: b.numbers[:0],
		seen: append(b.seen[:0], make([]bool, len(p.fields))...),
	}
}

// reusable lets go of a buffer that a rare, large record has grown.
func reusable(buffer []byte) []byte {
	if cap(buffer) > 8<<20 {
		return nil
	}
	return buffer[:0]
}

// documentBytes is about what a document, its estimate and its row take.
const documentBytes = 512

// memory estimates the bytes that b holds, with what the work function makes of it.
func (b *batch) memory() int {
	const perBatch = 16 << 10
	return perBatch + cap(b.input) + 2*cap(b.arena) + cap(b.rejects) + (documentBytes+b.plan.WorkBytes)*cap(b.docs)
}

// since returns what has been appended to the arena from start on.
func (b *batch) since(start int) []byte { return slices.Clip(b.arena[start:]) }

func (b *batch) newDocument() *Document {
	b.count++
	b.numbers = append(b.numbers, int32(b.count))
	b.docs = slices.Grow(b.docs, 1)[:len(b.docs)+1] // reset has cleared it
	return &b.docs[len(b.docs)-1]
}

// reject counts the record between start and end of the chunk as unreadable.
func (b *batch) reject(start, end int, reason error) {
	b.rejectRecord(b.chunk.Data[start:end], start, reason)
}

func (b *batch) rejectRecord(record []byte, offset int, reason error) {
	if len(b.summary.Problems) < MaxProblems {
		passed := b.count
		if !b.source.byRows {
			passed = frame.CountLines(b.chunk.Data[:offset])
		}
		b.summary.Problems = append(b.summary.Problems, Problem{b.source.name, b.chunk.Line + passed, reason.Error()})
	}
	b.count++
	b.summary.Unreadable++
	if b.plan.Rejects != nil && len(record) > 0 {
		if b.source.byRows {
			record = columnar.Line(record)
		}
		if b.rejects = append(b.rejects, record...); record[len(record)-1] != '\n' {
			b.rejects = append(b.rejects, '\n')
		}
	}
}

func (b *batch) utf8Check() utf8Check { return utf8Check{b, b.chunk.ASCII || utf8.Valid(b.chunk.Data)} }

// utf8Check rejects the records of a chunk that are not UTF-8. It is much faster
// to check the chunk as a whole, and that nearly always settles it.
type utf8Check struct {
	batch    *batch
	allValid bool
}

func (c utf8Check) passes(start, end int) bool { return c.allValid || c.checkRecord(start, end) }

func (c utf8Check) checkRecord(start, end int) bool {
	valid := utf8.Valid(c.batch.chunk.Data[start:end])
	if !valid {
		c.batch.reject(start, end, errNotUTF8)
	}
	return valid
}

// generateIDs numbers the documents that have no id of their own.
func (b *batch) generateIDs() {
	arena, previous, previousNumber := b.arena, []byte(nil), int32(-1)
	for i, number := range b.numbers {
		doc := &b.docs[i]
		if len(doc.ID) > 0 {
			continue
		}
		start := len(arena)
		if number == previousNumber+1 && previous[len(previous)-1] != '9' { // counting up is cheaper than formatting
			arena = append(arena, previous...)
			arena[len(arena)-1] = previous[len(previous)-1] + 1
		} else {
			arena = strconv.AppendInt(append(arena, b.source.idPrefix...), b.before+int64(number), 10)
		}
		previous, previousNumber = slices.Clip(arena[start:]), number
		doc.ID, doc.Numbered = previous, true
	}
	b.arena = arena
}
