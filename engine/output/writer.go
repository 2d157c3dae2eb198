package output

import (
	"errors"
	"io"
)

var errClosed = errors.New("the output is already closed")

// Writer writes one file from Chunks, in the order given. It is not safe for
// concurrent use. After a failed run it can be dropped without Close.
type Writer struct {
	sink interface {
		write(chunk *Chunk) error
		close() error
	}
	err error // the first, which every later call repeats
}

// NewWriter returns a Writer to w, which needs no buffer. It writes nothing
// before the first row or Close, and uses w only during its own calls.
func (l *Layout) NewWriter(w io.Writer) *Writer {
	if l.options.Format == Parquet {
		return &Writer{sink: newParquetSink(l, w)}
	}
	sink := &textSink{out: w}
	if c := l.options.Compression; c == Gzip || c == Zstd {
		sink.compressor = newCompressor(w, c, l.options.Workers)
		sink.out = sink.compressor
	}
	switch l.options.Format {
	case CSV, TSV:
		sink.header = newDelimited(l).header()
	case GeoJSON:
		sink.header, sink.footer, sink.leadingComma = []byte(geoJSONHeader), []byte(geoJSONFooter), true
	}
	return &Writer{sink: sink}
}

// Write adds the rows of chunk, which may then be reused.
func (w *Writer) Write(chunk *Chunk) error {
	if w.err == nil {
		w.err = w.sink.write(chunk)
	}
	return w.err
}

// Close completes the file, which is valid even without rows. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	if w.err = w.sink.close(); w.err != nil {
		return w.err
	}
	w.err = errClosed
	return nil
}

type textSink struct {
	out          io.Writer
	compressor   *compressor // nil, or the same as out
	header       []byte      // nil once written
	footer       []byte
	leadingComma bool // the next row starts with a comma that must go
}

func (s *textSink) write(chunk *Chunk) error {
	rows := chunk.text
	if len(rows) == 0 {
		return nil
	}
	if s.leadingComma {
		rows, s.leadingComma = rows[1:], false
	}
	return s.put(rows)
}

func (s *textSink) put(data []byte) error {
	if s.header != nil {
		data, s.header = append(s.header, data...), nil
	}
	if len(data) == 0 {
		return nil
	}
	_, err := s.out.Write(data)
	return err
}

func (s *textSink) close() error {
	if err := s.put(s.footer); err != nil || s.compressor == nil {
		return err
	}
	return s.compressor.close()
}
