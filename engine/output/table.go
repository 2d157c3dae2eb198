package output

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"
	"time"
)

// Table is the layout of a file with any columns, in the formats of located posts and by the same rules.
type Table struct{ layout Layout }

// Row is one row of a Table.
type Row struct {
	// Values has one value per column: a string for Text and Label, a float64 for Decimal,
	// an int or int64 for Int32 and Int64, a bool, or a time.Time. Nil, "" and NaN are empty.
	Values []any
	// Geometry is the row's GeoJSON geometry object, or nil. The other formats leave it out.
	Geometry []byte
}

type cell struct {
	label  string
	number int64
}

const maxDecimals = 9

// NewTable is NewLayout for a table of these columns.
func NewTable(path string, format Format, compression Compression, columns []Column) (*Table, error) {
	options := Options{Format: format, Compression: compression}
	if err := options.settleFormat(path); err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, errors.New("a table needs at least one column")
	}
	s := schema{name: "table"}
	for i, c := range columns {
		c.Name = strings.ToValidUTF8(c.Name, replacement)
		switch {
		case c.Name == "" || slices.ContainsFunc(s.head, func(earlier column) bool { return strings.EqualFold(earlier.Name, c.Name) }):
			return nil, fmt.Errorf("column %d of the table needs a name of its own, and has %q", i+1, c.Name)
		case c.Type > Time || c.Type == Decimal && (c.Decimals < 1 || c.Decimals > maxDecimals):
			return nil, fmt.Errorf("column %q needs a type, and a Decimal needs 1 to %d decimals", c.Name, maxDecimals)
		case c.Type == Text || c.Type == Label:
			s.head = append(s.head, column{Column: c, label: func(r *row) string { return r.cells[i].label }})
		default:
			s.head = append(s.head, column{Column: c, number: func(r *row) int64 { return r.cells[i].number }})
		}
	}
	s.flat = s.head
	return &Table{Layout{options, s}}, nil
}

// Format is the table's format, as given or by the extension. Only GeoJSON needs the rows' geometries.
func (t *Table) Format() Format { return t.layout.options.Format }

// Write writes a whole file to w, which it does not close. A row may be reused once it has been yielded.
func (t *Table) Write(w io.Writer, rows iter.Seq[Row]) error {
	const chunkRows, chunkBytes = 1024, 1 << 20
	encoder, writer := t.layout.NewEncoder(), t.layout.NewWriter(w)
	columns := t.layout.flat
	r := row{cells: make([]cell, len(columns))}
	var chunk Chunk
	held := 0
	for next := range rows {
		if len(next.Values) != len(columns) {
			return fmt.Errorf("a row has %d values for %d columns", len(next.Values), len(columns))
		}
		for i, value := range next.Values {
			var fits bool
			if r.cells[i], fits = cellOf(value, &columns[i].Column); !fits {
				return fmt.Errorf("column %q cannot hold the %T %v", columns[i].Name, value, value)
			}
		}
		r.geometry = next.Geometry
		encoder.format.add(&chunk, &r)
		if held++; held == chunkRows || len(chunk.text) >= chunkBytes {
			if err := writer.Write(&chunk); err != nil {
				return err
			}
			chunk.reset()
			held = 0
		}
	}
	if err := writer.Write(&chunk); err != nil {
		return err
	}
	return writer.Close()
}

func cellOf(value any, c *Column) (_ cell, fits bool) {
	switch v := value.(type) {
	case nil:
		return cell{number: absent}, true
	case string:
		return cell{label: v}, c.Type == Text || c.Type == Label
	case float64:
		n := units(math.RoundToEven(v * math.Pow10(c.Decimals)))
		return cell{number: n}, c.Type == Decimal && (n != absent || math.IsNaN(v) || math.IsInf(v, 0))
	case int:
		return cellOf(int64(v), c)
	case int64:
		return cell{number: v}, c.Type == Int64 || c.Type == Int32 && v == int64(int32(v))
	case bool:
		return cell{number: oneIf(v)}, c.Type == Bool
	case time.Time:
		return cell{number: v.Unix()}, c.Type == Time
	}
	return cell{}, false
}
