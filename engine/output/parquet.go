package output

import (
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// Pages and row groups end after so many bytes of rows. The library's own
// limits are checked once per call, which would let batching show in the file.
const (
	pageBytes     = 2 << 20
	rowGroupBytes = 32 << 20
	valueBytes    = 8
)

// parquetRows turns rows into column values. Every column is optional, and empty text is null.
type parquetRows struct{ layout *Layout }

func (p *parquetRows) add(chunk *Chunk, r *row) {
	columns := p.layout.flat
	if len(chunk.values) != len(columns) {
		chunk.values = make([][]parquet.Value, len(columns))
	}
	start := len(chunk.text)
	for i := range columns {
		var value parquet.Value
		switch c := &columns[i]; {
		case c.number != nil:
			value = numberValue(c.number(r), &c.Column)
		case c.label != nil:
			value = textValue(chunk, c.label(r))
		default:
			value = textValue(chunk, c.bytes(r))
		}
		definitionLevel := int(oneIf(!value.IsNull()))
		chunk.values[i] = append(chunk.values[i], value.Level(0, definitionLevel, i))
	}
	chunk.sizes = append(chunk.sizes, len(chunk.text)-start+valueBytes*len(columns))
}

func numberValue(n int64, c *Column) parquet.Value {
	switch {
	case n == absent:
		return parquet.NullValue()
	case c.Type == Decimal:
		return parquet.DoubleValue(toFloat(n, c.Decimals))
	case c.Type == Int32:
		return parquet.Int32Value(int32(n))
	case c.Type == Bool:
		return parquet.BooleanValue(n != 0)
	case c.Type == Time:
		return parquet.Int64Value(n * 1000) // Parquet's coarsest unit is the millisecond
	}
	return parquet.Int64Value(n)
}

func textValue[T text](chunk *Chunk, s T) parquet.Value {
	if len(s) == 0 {
		return parquet.NullValue()
	}
	start := len(chunk.text)
	chunk.text = repair(append(chunk.text, s...), start)
	return parquet.ByteArrayValue(chunk.text[start:])
}

// orderedGroup keeps the columns in our order, where parquet.Group would sort them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func parquetSchema(s *schema) *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range s.flat {
		var node parquet.Node
		switch c.Type {
		case Text:
			node = parquet.Encoded(parquet.String(), &parquet.Plain)
		case Label:
			node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		case Decimal:
			node = parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary)
		case Int32:
			node = parquet.Encoded(parquet.Int(32), &parquet.RLEDictionary)
		case Int64:
			node = parquet.Int(64)
		case Bool:
			node = parquet.Leaf(parquet.BooleanType)
		case Time:
			node = parquet.Timestamp(parquet.Millisecond)
		}
		node = parquet.Optional(node)
		root.Group[c.Name] = node
		root.fields = append(root.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	return parquet.NewSchema(s.name, root)
}

type parquetSink struct {
	file            *parquet.GenericWriter[any]
	inPage, inGroup int // bytes
}

func newParquetSink(l *Layout, w io.Writer) *parquetSink {
	codec := map[Compression]compress.Codec{
		"": &parquet.Snappy, Uncompressed: &parquet.Uncompressed, Gzip: &parquet.Gzip, Zstd: &parquet.Zstd,
	}[l.options.Compression]
	return &parquetSink{file: parquet.NewGenericWriter[any](w, parquetSchema(&l.schema), parquet.Compression(codec),
		parquet.DataPageVersion(1), parquet.PageBufferSize(math.MaxInt32))}
}

func (s *parquetSink) write(chunk *Chunk) error {
	start := 0
	for i, size := range chunk.sizes {
		s.inPage += size
		if s.inPage < pageBytes && i+1 < len(chunk.sizes) {
			continue
		}
		for c, column := range s.file.ColumnWriters() {
			if _, err := column.WriteRowValues(chunk.values[c][start : i+1]); err != nil {
				return err
			}
		}
		start = i + 1
		if s.inPage >= pageBytes {
			if err := s.endPage(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *parquetSink) endPage() error {
	s.inGroup, s.inPage = s.inGroup+s.inPage, 0
	if s.inGroup >= rowGroupBytes {
		s.inGroup = 0
		return s.file.Flush()
	}
	for _, column := range s.file.ColumnWriters() {
		if err := column.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (s *parquetSink) close() error { return s.file.Close() }
