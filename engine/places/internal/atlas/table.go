// Package atlas has the layouts of the embedded geography, each with its writer and its reader.
// Numbers are little-endian. Tables and the sea are read in place.
package atlas

import (
	"encoding/binary"
	"math/bits"
)

const maxColumns = 15

// Table is rows of unsigned numbers, each column packed to the bits that it needs, followed by the rows' texts.
// The first columns hold where each text ends. The header is the number of rows (uint32), the number of columns, and
// each one's width.
type Table struct {
	rows, rowBits int
	texts         int // a row
	offsets       [maxColumns]uint16
	masks         [maxColumns]uint32
	numbers, text string
}

// OpenTable reads the header of a table with so many texts a row.
func OpenTable(data string, texts int) *Table {
	t := &Table{rows: int(uint32(uint64At(data, 0))), texts: texts}
	widths := data[5 : 5+int(data[4])]
	for i := range len(widths) {
		t.offsets[i], t.masks[i] = uint16(t.rowBits), uint32(1<<uint64(widths[i])-1)
		t.rowBits += int(widths[i])
	}
	t.numbers = data[5+len(widths):]
	t.text = t.numbers[t.rows*t.rowBits/8+8:]
	return t
}

func uint64At(s string, i int) uint64 {
	s = s[i : i+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Len is the number of rows.
func (t *Table) Len() int { return t.rows }

// Int returns one number.
func (t *Table) Int(row, column int) int {
	bit := row*t.rowBits + int(t.offsets[column])
	return int(uint32(uint64At(t.numbers, bit>>3)>>(bit&7)) & t.masks[column])
}

// Text returns one text.
func (t *Table) Text(row, column int) string {
	start := 0
	if column > 0 {
		start = t.Int(row, column-1)
	} else if row > 0 {
		start = t.Int(row-1, t.texts-1)
	}
	return t.text[start:t.Int(row, column)]
}

// TableWriter gathers the rows of a Table.
type TableWriter struct {
	rows [][]int
	text []byte
}

// Add appends a row. Its numbers must fit in uint32.
func (w *TableWriter) Add(texts []string, numbers ...int) {
	row := make([]int, 0, len(texts)+len(numbers))
	for _, s := range texts {
		w.text = append(w.text, s...)
		row = append(row, len(w.text))
	}
	w.rows = append(w.rows, append(row, numbers...))
}

// Bytes encodes the table, which must have a row.
func (w *TableWriter) Bytes() []byte {
	widths := make([]byte, len(w.rows[0]))
	for _, row := range w.rows {
		for i, v := range row {
			if int(uint32(v)) != v {
				panic("atlas: a number does not fit in a table")
			}
			widths[i] = max(widths[i], byte(bits.Len(uint(v))))
		}
	}
	b := append(binary.LittleEndian.AppendUint32(nil, uint32(len(w.rows))), byte(len(widths)))
	b = append(b, widths...)
	var pending, count uint64
	for _, row := range w.rows {
		for i, v := range row {
			pending |= uint64(v) << count
			for count += uint64(widths[i]); count >= 8; count -= 8 {
				b, pending = append(b, byte(pending)), pending>>8
			}
		}
	}
	return append(binary.LittleEndian.AppendUint64(b, pending), w.text...)
}
