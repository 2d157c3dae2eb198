package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/segmentio/asm/utf8"

	"geokde/engine/corpus/internal/columnar"
)

// isParquet looks for the magic number, and for the binary header that no text has after it.
func isParquet(head []byte) bool {
	return len(head) > 4 && bytes.HasPrefix(head, []byte("PAR1")) && head[4] < ' ' && head[4] != '\n' && head[4] != '\t'
}

func (s *source) openParquet(b *batch) error {
	section, err := s.content.Section()
	if err != nil {
		return err
	}
	file, err := columnar.Open(section, func(key string) bool {
		leaves, _ := b.plan.paths()
		return slices.Contains(leaves, key) || isAmong(key, mentionUsers+" "+mentionHandles+" acct url geo.bbox")
	})
	if errors.Is(err, columnar.ErrNoData) {
		return errCompanion
	} else if err != nil {
		return fmt.Errorf("the Parquet file is cut short or damaged; get a whole copy (%w)", err)
	}
	columns, err := newLayout(b.plan, file.Names(), func(column int) [][]byte { return file.Peek(column, rowsToCompare) })
	if err != nil {
		return err
	}
	rows := &parquetRows{layout: columns}
	for column := range columns.columns {
		*column = file.Choose(*column)
		rows.cells = max(rows.cells, *column+1)
	}
	if rows.cells == 0 { // a row needs a cell to be counted
		rows.cells = file.Choose(0) + 1
	}
	if err := file.Supported(); err != nil {
		return err
	}
	s.chunks, s.parser, s.borrows, s.byRows = file, rows, true, true
	b.summary.Files = 1
	return nil
}

type parquetRows struct {
	*layout
	cells int
}

func (p *parquetRows) parse(w *worker, b *batch) {
	p.begin(w, b)
	w.row.Cells = slices.Grow(w.row.Cells[:0], p.cells)[:p.cells]
	data, cells := b.chunk.Data, w.row.Cells
	for end := 0; end < len(data); {
		start := end
		end = start + columnar.Split(data[start:], cells)
		if slices.ContainsFunc(cells, func(cell []byte) bool { return !utf8.Valid(cell) }) {
			b.reject(start, end, errBinaryCell)
		} else {
			p.add(w, b, cells, start, end)
		}
	}
}

var errBinaryCell = errors.New("a cell is not UTF-8 text; store that column as strings")
