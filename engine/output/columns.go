package output

import "math"

// Type is what a column holds.
type Type uint8

// The types. Any cell may be empty, which is null in JSON and Parquet.
const (
	Text    Type = iota
	Label        // text with few distinct values, which Parquet stores once each
	Decimal      // rounded to the column's Decimals in every format
	Int32
	Int64
	Bool
	Time // RFC 3339 in UTC, to the second; a timestamp in Parquet
)

// Column is the name and type of a column.
type Column struct {
	Name     string
	Type     Type
	Decimals int // of a Decimal: 1 to 9
}

// column is a Column with the way to its cells. The formats know columns by their types alone.
type column struct {
	Column
	// One of these is set. Documents hold bytes and estimates strings, and converting would allocate.
	bytes  func(*row) []byte
	label  func(*row) string
	number func(*row) int64 // in units of the last decimal, in seconds, or 1 for true
}

// absent is the number of an empty cell.
const absent = math.MinInt64

func textColumn(name string, get func(*row) []byte) column {
	return column{Column: Column{Name: name, Type: Text}, bytes: get}
}

func labelColumn(name string, get func(*row) string) column {
	return column{Column: Column{Name: name, Type: Label}, label: get}
}

func numberColumn(name string, t Type, get func(*row) int64) column {
	return column{Column: Column{Name: name, Type: t}, number: get}
}

func decimalColumn(name string, decimals int, get func(*row) int64) column {
	return column{Column: Column{Name: name, Type: Decimal, Decimals: decimals}, number: get}
}

// schema is the columns of a file.
type schema struct {
	name       string     // of the table, in Parquet
	head, tail []column   // before and after the candidates
	candidates [][]column // by rank; JSON has them as a list, and the other formats as numbered columns
	flat       []column   // all of them, under the names that the flat formats use
}
