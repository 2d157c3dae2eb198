// Package columnar reads chosen columns of a Parquet file as text.
package columnar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"geokde/engine/internal/frame"
)

const (
	chunkSize  = 128 << 10
	chunkRows  = 2048
	valueBatch = 256
)

// Reader yields the rows of a file in chunks, which Split takes apart.
type Reader struct {
	file    *parquet.File
	section *io.SectionReader
	cells   []cell
	chosen  []int
	columns [][]column // the leaves of each chosen cell

	chunkRows int
	group     int   // the next row group
	rowsLeft  int64 // in the current one
	row       int64
}

// The library panics on some damage.
func catch(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("%v", fault)
	}
}

// ErrNoData is the fault of a file that only lists the files of a data set.
var ErrNoData = errors.New("it describes other Parquet files, and holds no rows itself")

// Open reads the footer of a file. Of the objects in lists, only the wanted keys are read.
func Open(section *io.SectionReader, wanted func(key string) bool) (r *Reader, err error) {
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
	if groups := file.Metadata().RowGroups; len(groups) > 0 && len(groups[0].Columns) > 0 && groups[0].Columns[0].FilePath != "" {
		return nil, ErrNoData
	}
	return &Reader{file: file, section: section, chunkRows: chunkRows, cells: cellsOf(file.Schema().Columns(), wanted)}, nil
}

// Names returns the dotted path of each column. A list goes by its own name.
func (r *Reader) Names() (names []string) {
	for _, cell := range r.cells {
		names = append(names, cell.name)
	}
	return names
}

// Supported returns an error if a chosen column is compressed in a way that cannot be read.
func (r *Reader) Supported() error {
	for _, group := range r.file.Metadata().RowGroups {
		for _, index := range r.chosen {
			if leaf := r.cells[index].leaves[0]; leaf < len(group.Columns) {
				if codec := group.Columns[leaf].MetaData.Codec; codec == format.LZO || codec == format.Lz4 {
					return fmt.Errorf("its compression, %s, is not supported; write the Parquet file with snappy, zstd or gzip", codec)
				}
			}
		}
	}
	return nil
}

// Peek returns the first cells of a column, and leaves r as it is.
func (r *Reader) Peek(column, rows int) (cells [][]byte) {
	ahead := Reader{file: r.file, section: r.section, cells: r.cells, chosen: []int{column}, chunkRows: rows}
	defer ahead.closeColumns()
	cell := make([][]byte, 1)
	for data := ahead.Next(nil).Data; len(data) > 0; cells = append(cells, cell[0]) {
		data = data[Split(data, cell):]
	}
	return cells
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
		group := r.group
		r.group, r.rowsLeft = group+1, groups[group].NumRows()
		r.closeColumns()
		for _, index := range r.chosen {
			var leaves []column
			for _, leaf := range r.cells[index].leaves {
				leaves = append(leaves, column{
					kind: groups[group].ColumnChunks()[leaf].Type(), pages: r.pagesOf(group, leaf), buffer: make([]parquet.Value, valueBatch),
				})
			}
			r.columns = append(r.columns, leaves)
		}
	}
	for rows := 0; r.rowsLeft > 0 && rows < r.chunkRows && len(chunk.Data) < chunkSize; rows++ {
		data := chunk.Data
		for i, leaves := range r.columns {
			start := len(data)
			data = append(data, 0, 0, 0, 0)
			if keys := r.cells[r.chosen[i]].keys; keys != nil {
				data, err = appendList(data, keys, leaves)
			} else {
				data, err = leaves[0].appendCell(data)
			}
			if err != nil {
				return err
			}
			binary.LittleEndian.PutUint32(data[start:], uint32(len(data)-start-4))
		}
		chunk.Data, r.row, r.rowsLeft = data, r.row+1, r.rowsLeft-1
	}
	return nil
}

func (r *Reader) closeColumns() {
	for _, c := range slices.Concat(r.columns...) {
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
	if len(c.pending) > 1 && c.pending[1].RepetitionLevel() == 0 {
		out, c.pending = c.appendValue(out, c.pending[0]), c.pending[1:]
		return out, nil
	}
	err := c.eachValue(func(v parquet.Value) {
		if v.RepetitionLevel() > 0 {
			out = append(out, ',')
		}
		out = c.appendValue(out, v)
	})
	return out, err
}

// eachValue visits the values of one row.
func (c *column) eachValue(visit func(parquet.Value)) error {
	if err := c.refill(); err != nil {
		return err
	}
	for {
		visit(c.pending[0])
		// A failure here belongs to the next row, unless this one is a list that may go on.
		if c.pending = c.pending[1:]; len(c.pending) == 0 && len(c.page.RepetitionLevels()) > 0 {
			if err := c.refill(); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		}
		if len(c.pending) == 0 || c.pending[0].RepetitionLevel() == 0 {
			return nil
		}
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
