package corpus

import (
	"bytes"
	"fmt"

	"geokde/engine/corpus/internal/delimited"
	"geokde/engine/corpus/internal/unpack"
)

// table parses the rows of CSV and TSV.
type table struct {
	*layout
	dialect delimited.Dialect
	header  []byte
	named   int  // the columns that every row must have
	padded  bool // a space follows each delimiter
}

func newTable(l *layout, h header) *table {
	return &table{layout: l, dialect: h.dialect, header: bytes.Clone(h.line), named: named(h.names), padded: h.prose && len(h.names) > 1}
}

func (t *table) parse(w *worker, b *batch) {
	t.begin(w, b)
	data, row, check := b.chunk.Data, &w.row, b.utf8Check()
	row.Reset(t.dialect, data)
	for end := 0; end < len(data); {
		start := end
		var err error
		row.Unescaped = b.arena
		end, err = row.Split(start)
		b.arena = row.Unescaped
		switch cells := row.Cells; {
		case err != nil:
			b.reject(start, end, err)
		case (len(cells[0]) == 0 || cells[0][0] <= ' ') && isBlank(cells):
			b.summary.Skipped.Blank++
		case end-start <= len(t.header)+len(unpack.BOM+"\r\n") && t.repeatsHeader(data[start:end]):
			b.summary.Skipped.Headers++
		case len(cells) < t.named:
			b.reject(start, end, fmt.Errorf("the row has only %d of %d cells; it is cut off, or has a line break outside quotes", len(cells), t.named))
		case len(cells) > t.dialect.Columns && !isBlank(cells[t.dialect.Columns:]):
			b.reject(start, end, fmt.Errorf("the row has %d cells instead of %d; put quotes around text that holds a %q",
				len(cells), t.dialect.Columns, t.dialect.Delimiter))
		case check.passes(start, end):
			for i := 1; t.padded && i < len(cells); i++ {
				cells[i] = bytes.TrimLeft(cells[i], " ")
			}
			t.add(w, b, cells, start, end)
		}
	}
}

// repeatsHeader recognizes the seam of two files that were joined.
func (t *table) repeatsHeader(line []byte) bool {
	rest, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte(unpack.BOM)), t.header)
	return ok && len(t.header) > 0 && len(bytes.TrimSpace(rest)) == 0
}
