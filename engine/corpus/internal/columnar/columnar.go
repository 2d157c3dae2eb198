// Package columnar reads chosen columns of a Parquet file as text.
package columnar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"geokde/engine/corpus/internal/frame"
)

const (
	chunkSize  = 128 << 10
	chunkRows  = 2048
	valueBatch = 256
)

// Reader yields the rows of a file in chunks, which Split takes apart.
type Reader struct {
	file    *parquet.File
	chosen  []int
	columns []column

	group    int   // the next row group
	rowsLeft int64 // in the current one
	row      int64
}

// The library panics on some damage.
func catch(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%v", fault)
	}
}

// Open reads the footer of a file.
func Open(section *io.SectionReader) (r *Reader, err error) {
	defer catch(&err)
	// The library allocates the footer's stated size without checking it.
	var tail [8]byte
	if _, err := section.ReadAt(tail[:], section.Size()-8); err != nil || int64(binary.LittleEndian.Uint32(tail[:])) > section.Size() {
		return nil, errors.New("its footer is missing")
	}
	file, err := parquet.OpenFile(section, section.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, err
	}
	file.Schema().Columns() // fails here, if at all
	return &Reader{file: file}, nil
}

// Names returns the dotted path of each column. A list goes by its own name.
func (r *Reader) Names() (names []string) {
	for _, path := range r.file.Schema().Columns() {
		names = append(names, strings.NewReplacer(".list.element", "", ".list.item", "").Replace(strings.Join(path, ".")))
	}
	return names
}

// Choose has a column read, and returns its place among a row's cells.
func (r *Reader) Choose(column int) int {
	if !slices.Contains(r.chosen, column) {
		r.chosen = append(r.chosen, column)
	}
	return slices.Index(r.chosen, column)
}

// Next reads rows into buffer. The chunk's Line is the number of its first row.
// Damage costs the rest of a row group.
func (r *Reader) Next(buffer []byte) frame.Chunk {
	chunk := frame.Chunk{Data: buffer[:0], Line: r.row + 1}
	if err := r.fill(&chunk); err != nil {
		chunk.Err = fmt.Errorf("%d rows are damaged; get another copy of the file (%w)", r.rowsLeft, err)
		r.row, r.rowsLeft = r.row+r.rowsLeft, 0
	}
	if chunk.Last = r.rowsLeft <= 0 && r.group == len(r.file.RowGroups()); chunk.Last {
		r.closeColumns()
	}
	return chunk
}

func (r *Reader) fill(chunk *frame.Chunk) (err error) {
	defer catch(&err)
	if groups := r.file.RowGroups(); r.rowsLeft <= 0 && r.group < len(groups) {
		group := groups[r.group]
		r.group, r.rowsLeft = r.group+1, group.NumRows()
		r.closeColumns()
		for _, index := range r.chosen {
			r.columns = append(r.columns, newColumn(group.ColumnChunks()[index]))
		}
	}
	for rows := 0; r.rowsLeft > 0 && rows < chunkRows && len(chunk.Data) < chunkSize; rows++ {
		data := chunk.Data
		for i := range r.columns {
			start := len(data)
			if data, err = r.columns[i].appendCell(append(data, 0, 0, 0, 0)); err != nil {
				return err
			}
			binary.LittleEndian.PutUint32(data[start:], uint32(len(data)-start-4))
		}
		chunk.Data, r.row, r.rowsLeft = data, r.row+1, r.rowsLeft-1
	}
	return nil
}

func (r *Reader) closeColumns() {
	for _, c := range r.columns {
		parquet.Release(c.page)
		_ = c.pages.Close()
	}
	r.columns = r.columns[:0]
}

// Split fills cells with the first row of a chunk's data, and returns that row's size.
func Split(data []byte, cells [][]byte) (size int) {
	for i := range cells {
		start := size + 4
		size = start + int(binary.LittleEndian.Uint32(data[size:]))
		cells[i] = data[start:size:size]
	}
	return size
}

// Line spells a row out for people: its cells in quotes, with Go's escapes, and tabs between them.
func Line(row []byte) (line []byte) {
	for cell := make([][]byte, 1); len(row) > 0; {
		row = row[Split(row, cell):]
		line = append(strconv.AppendQuote(line, string(cell[0])), '\t')
	}
	return line[:max(0, len(line)-1)]
}

type column struct {
	kind    parquet.Type
	pages   parquet.Pages
	page    parquet.Page
	values  parquet.ValueReader
	buffer  []parquet.Value
	pending []parquet.Value
}

func newColumn(chunk parquet.ColumnChunk) column {
	return column{kind: chunk.Type(), pages: chunk.Pages(), buffer: make([]parquet.Value, valueBatch)}
}

// refill makes sure that a value is pending.
func (c *column) refill() (err error) {
	for len(c.pending) == 0 {
		if c.values == nil {
			parquet.Release(c.page)
			if c.page, err = c.pages.ReadPage(); err != nil {
				c.page = nil
				return err
			}
			c.values = c.page.Values()
		}
		n, err := c.values.ReadValues(c.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if c.pending = c.buffer[:n]; n == 0 {
			c.values = nil
		}
	}
	return nil
}

// appendCell appends one row's value, or its list of values with commas between them.
func (c *column) appendCell(out []byte) ([]byte, error) {
	if err := c.refill(); err != nil {
		return out, err
	}
	for {
		out, c.pending = c.appendValue(out, c.pending[0]), c.pending[1:]
		// A failure here belongs to the next row, unless this one is a list that may go on.
		if len(c.pending) == 0 && len(c.page.RepetitionLevels()) > 0 {
			if err := c.refill(); err != nil && !errors.Is(err, io.EOF) {
				return out, err
			}
		}
		if len(c.pending) == 0 || c.pending[0].RepetitionLevel() == 0 {
			return out, nil
		}
		out = append(out, ',')
	}
}

func (c *column) appendValue(out []byte, v parquet.Value) []byte {
	if v.IsNull() {
		return out
	}
	if text, ok := appendLogical(out, c.kind, v); ok {
		return text
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(out, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(out, v.Int64(), 10)
	case parquet.Float:
		return appendFloat(out, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(out, v.Double(), 64)
	case parquet.Int96: // Spark's timestamps: nanoseconds, and the Julian day
		const unixEpochDay = 2440588
		parts := v.Int96()
		return appendTime(out, time.Unix((int64(parts[2])-unixEpochDay)*86400, int64(parts[1])<<32|int64(parts[0])))
	}
	return append(out, v.ByteArray()...)
}
