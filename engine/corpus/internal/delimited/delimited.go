// Package delimited splits the rows of CSV and TSV. Unlike encoding/csv, it lets
// no stray quote swallow the rows that follow, and it does not allocate.
package delimited

import (
	"bytes"
	"errors"
	"slices"

	"geokde/engine/internal/frame"
	"geokde/kernels"
)

// MaxSpan is the size of the longest row that has line breaks inside quotes.
const MaxSpan = 4 << 20

// maxCells bounds the cells that a row is split into.
const maxCells = 1 << 16

// ErrOpenQuote is the fault of a row whose quote is not closed within MaxSpan.
var ErrOpenQuote = errors.New("a quote is opened but not properly closed; close it, and double the quotes inside")

// Dialect says how a table is written.
type Dialect struct {
	frame.Lines
	Delimiter byte
	Columns   int  // 0 if not known yet
	Bare      bool // a quote is an ordinary character
}

// Row holds the cells of a row. They point into the data that was split, or into Unescaped.
type Row struct {
	Cells     [][]byte
	Unescaped []byte // only ever appended to

	Quoted, Stray int // how many cells so far were properly quoted, and had quotes otherwise

	measuring bool // only the row's size is wanted, so cells keep their escapes
}

type outcome int

const (
	whole outcome = iota
	malformed
	unfinished
)

// Splitter reads the rows of one buffer.
type Splitter struct {
	Row
	dialect Dialect
	data    []byte
	marks   kernels.Marks
}

// Reset turns s to data.
func (s *Splitter) Reset(d Dialect, data []byte) {
	delimiter, quote := d.Delimiter, byte('"')
	if d.Columns == 1 {
		delimiter = '\n'
	}
	if d.Bare {
		quote = '\n'
	}
	s.dialect, s.data, s.marks = d, data, kernels.MarkBytes(s.marks, data, '\n', delimiter, quote)
}

// Split reads the row at start and returns where it ends. A row that cannot be read takes up one line.
func (s *Splitter) Split(start int) (end int, err error) {
	data, marks, cells := s.data, s.marks, s.Cells[:cap(s.Cells)]
	for at, n := start, 0; n < len(cells); at, n = end+1, n+1 { // without a call, so that all stays in registers
		if end = marks.Next(at); end >= len(data) || data[end] == '\n' {
			last := end
			for last > at && data[last-1] == '\r' {
				last--
			}
			cells[n] = data[at:last:last]
			s.Cells = s.Cells[:n+1]
			return min(end+1, len(data)), nil
		}
		if data[end] == '"' {
			return s.splitSlowly(start)
		}
		cells[n] = data[at:end:end]
	}
	if len(cells) >= maxCells {
		return s.splitSlowly(start)
	}
	s.Cells = make([][]byte, min(2*len(cells)+16, maxCells))
	return s.Split(start)
}

func (s *Splitter) splitSlowly(start int) (end int, err error) {
	data := s.data
	line, size := frame.Line(data[start:])
	if !s.dialect.Bare {
		if quotedSize, result := s.dialect.splitQuoted(data[start:], size, &s.Row); result == whole {
			return start + quotedSize, nil
		}
	}
	return start + size, s.dialect.splitLoosely(line, &s.Row)
}

// splitQuoted follows RFC 4180, but allows quotes inside a cell that does not start with one.
func (d *Dialect) splitQuoted(data []byte, firstLine int, row *Row) (size int, result outcome) {
	row.Cells = row.Cells[:0]
	limited := len(data) > max(firstLine, MaxSpan)
	if limited {
		data = data[:max(firstLine, MaxSpan)]
	}
	lineEnd := firstLine
	for at := 0; len(row.Cells) < maxCells; {
		if at < lineEnd && data[at] == d.Delimiter && d.Columns != 1 && lineEnd == firstLine { // wide tables are mostly empty
			row.Cells, at = append(row.Cells, nil), at+1
			continue
		}
		if open := d.openingQuote(data[:lineEnd], at); open >= 0 {
			end := closingQuote(data, open+1)
			if end < 0 && !limited {
				return 0, unfinished
			} else if end < 0 {
				break
			}
			if end >= lineEnd {
				_, rest := frame.Line(data[end:])
				lineEnd = end + rest
			}
			if at = d.cellEnd(data[:lineEnd], end+1); at < 0 {
				break
			}
			row.addQuoted(data[open+1 : end])
		} else {
			at += d.addBare(data[at:lineEnd], row)
		}
		spans := lineEnd > firstLine
		if spans && d.Columns > 0 && len(row.Cells) > d.Columns && len(row.Cells[len(row.Cells)-1]) > 0 {
			break
		}
		if at < lineEnd && data[at] == d.Delimiter {
			at++
			continue
		}
		if spans && !d.mayHoldLineBreaks(data[:lineEnd], row) {
			break
		}
		return lineEnd, whole
	}
	return 0, malformed
}

// mayHoldLineBreaks tells a row with line breaks from separate rows whose stray quotes pair up.
func (d *Dialect) mayHoldLineBreaks(text []byte, row *Row) bool {
	if len(row.Cells) < d.Columns {
		return false
	}
	if d.Delimiter != '\t' || d.Columns < 2 {
		return true
	}
	full := 0
	for line := range bytes.Lines(text) {
		if bytes.Count(line, []byte{'\t'}) >= d.Columns-1 {
			full++
		}
	}
	return full < 2
}

// splitLoosely splits one line whose quoting is faulty. Cells that are properly quoted still
// count as such, except in TSV, where the fault shows that the line has no quoting.
func (d *Dialect) splitLoosely(line []byte, row *Row) (err error) {
	row.Stray++
	row.Cells = row.Cells[:0]
	for at := 0; at <= len(line) && len(row.Cells) < maxCells; at++ {
		if open := d.openingQuote(line, at); open >= 0 && d.Delimiter != '\t' {
			end := closingQuote(line, open+1)
			if end < 0 {
				return ErrOpenQuote
			}
			if next := d.cellEnd(line, end+1); next >= 0 {
				row.addQuoted(line[open+1 : end])
				at = next
				continue
			}
		}
		at += d.addBare(line[at:], row)
	}
	return nil
}

// openingQuote returns where the cell at start opens its quote, or -1. People type a space after a comma.
func (d *Dialect) openingQuote(line []byte, start int) int {
	for start < len(line) && line[start] == ' ' && d.Delimiter != '\t' {
		start++
	}
	if start < len(line) && line[start] == '"' {
		return start
	}
	return -1
}

func closingQuote(data []byte, at int) int {
	for {
		next := bytes.IndexByte(data[at:], '"')
		if next < 0 {
			return -1
		}
		if at += next + 1; at == len(data) || data[at] != '"' {
			return at - 1
		}
		at++
	}
}

// cellEnd returns where the cell ends whose quote closed just before at, or -1 if it goes on.
func (d *Dialect) cellEnd(line []byte, at int) int {
	for at < len(line) && (line[at] == ' ' || line[at] == '\r') {
		at++
	}
	if at == len(line) || line[at] == d.Delimiter || line[at] == '\n' {
		return at
	}
	return -1
}

// addBare adds the first cell of line and returns its size.
func (d *Dialect) addBare(line []byte, r *Row) int {
	if end := bytes.IndexByte(line, d.Delimiter); end >= 0 && d.Columns != 1 {
		line = line[:end]
	} else {
		line, _ = frame.Line(line)
	}
	if d.Delimiter == '\t' && bytes.IndexByte(line, '"') >= 0 {
		r.Stray++
	}
	r.Cells = append(r.Cells, slices.Clip(line))
	return len(line)
}

// addQuoted adds a cell with its quotes halved, and its line breaks as line feeds.
func (r *Row) addQuoted(cell []byte) {
	r.Quoted++
	if !r.measuring && (bytes.IndexByte(cell, '"') >= 0 || bytes.IndexByte(cell, '\r') >= 0) {
		out := r.Unescaped
		for i := 0; i < len(cell); i++ {
			if cell[i] == '"' || cell[i] == '\r' && i+1 < len(cell) && cell[i+1] == '\n' {
				i++
			}
			out = append(out, cell[i])
		}
		cell, r.Unescaped = out[len(r.Unescaped):], out
	}
	r.Cells = append(r.Cells, slices.Clip(cell))
}

// Cutter is the frame.Cutter of a dialect.
type Cutter struct {
	Dialect
	row Row
}

// Cut implements frame.Cutter.
func (c *Cutter) Cut(data []byte) int {
	data, c.row.measuring = data[:c.Lines.Cut(data)], true
	for at := 0; !c.Bare; {
		quote := bytes.IndexByte(data[at:], '"')
		if quote < 0 {
			break
		}
		at += c.Lines.Cut(data[at : at+quote])
		_, firstLine := frame.Line(data[at:])
		switch size, result := c.splitQuoted(data[at:], firstLine, &c.row); result {
		case whole:
			at += size
		case malformed:
			// The search for a closing quote may have read far ahead, and all that would make a huge chunk.
			if at += firstLine; len(data)-at > MaxSpan/16 {
				return at
			}
		case unfinished:
			return at
		}
	}
	return len(data)
}
