package output

import (
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"geokde/engine/corpus"
)

// Pages and row groups end after so many bytes of rows. The library's own
// limits are checked once per call, which would let batching show in the file.
const (
	pageBytes     = 2 << 20
	rowGroupBytes = 32 << 20
	valueBytes    = 8
)

// parquetRows turns rows into column values. Every column is optional, and empty text is null.
type parquetRows struct {
	layout *Layout
	chunk  *Chunk
	column int
}

func (p *parquetRows) add(chunk *Chunk, doc *corpus.Document, r *row) {
	if len(chunk.values) != len(p.layout.columns) {
		chunk.values = make([][]parquet.Value, len(p.layout.columns))
	}
	p.chunk, p.column = chunk, 0
	start := len(chunk.text)
	putText(p, doc.ID)
	p.putNumbers(r.lat, r.lon, r.confidence, r.radius)
	p.put(parquet.Int32Value(int32(r.words)), true)
	putText(p, r.place)
	putText(p, r.country)
	p.put(parquet.BooleanValue(doc.Retweet), true)
	for rank := range p.layout.options.Top {
		s, probability := r.candidate(rank)
		p.putNumbers(s.lat, s.lon, probability)
		putText(p, s.place)
		putText(p, s.country)
	}
	for i := range p.layout.options.Keep {
		putText(p, kept(doc, i))
	}
	chunk.sizes = append(chunk.sizes, len(chunk.text)-start+valueBytes*p.column)
}

func (p *parquetRows) put(value parquet.Value, present bool) {
	if present {
		value = value.Level(0, 1, p.column)
	} else {
		value = parquet.NullValue().Level(0, 0, p.column)
	}
	p.chunk.values[p.column] = append(p.chunk.values[p.column], value)
	p.column++
}

func (p *parquetRows) putNumbers(numbers ...fixed) {
	for _, f := range numbers {
		p.put(parquet.DoubleValue(f.float()), !f.absent())
	}
}

func putText[T text](p *parquetRows, s T) {
	start := len(p.chunk.text)
	p.chunk.text = repair(append(p.chunk.text, s...), start)
	p.put(parquet.ByteArrayValue(p.chunk.text[start:]), len(s) > 0)
}

// orderedGroup keeps the columns in our order, where parquet.Group would sort them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func schemaOf(columns []column) *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		var node parquet.Node
		switch c.kind {
		case uniqueText:
			node = parquet.Encoded(parquet.String(), &parquet.Plain)
		case repeatedText:
			node = parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		case decimal:
			node = parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary)
		case count:
			node = parquet.Encoded(parquet.Int(32), &parquet.RLEDictionary)
		case flag:
			node = parquet.Leaf(parquet.BooleanType)
		}
		node = parquet.Optional(node)
		root.Group[c.name] = node
		root.fields = append(root.fields, parquet.Group{c.name: node}.Fields()...)
	}
	return parquet.NewSchema("estimates", root)
}

type parquetSink struct {
	file            *parquet.GenericWriter[any]
	inPage, inGroup int // bytes
}

func newParquetSink(l *Layout, w io.Writer) *parquetSink {
	codec := map[Compression]compress.Codec{
		"": &parquet.Snappy, Uncompressed: &parquet.Uncompressed, Gzip: &parquet.Gzip, Zstd: &parquet.Zstd,
	}[l.options.Compression]
	return &parquetSink{file: parquet.NewGenericWriter[any](w, schemaOf(l.columns), parquet.Compression(codec),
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
