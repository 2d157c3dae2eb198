package output

import (
	"bytes"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"geokde/engine/corpus"
	"geokde/engine/geo"
)

// Chunk is an encoded batch. It borrows nothing from the documents or estimates.
// The zero value is empty, and a Chunk that is encoded into again reuses its memory.
type Chunk struct {
	text []byte // the rows of a text format, or the strings that values point to

	// For Parquet:
	values [][]parquet.Value // by column, then by row
	sizes  []int             // roughly, each row's bytes
}

// Encoder turns batches into Chunks. Each goroutine needs its own.
type Encoder struct {
	layout *Layout
	row    row
	format interface {
		add(chunk *Chunk, doc *corpus.Document, r *row)
	}
}

// NewEncoder returns an Encoder whose Chunks suit any Writer of this layout.
func (l *Layout) NewEncoder() *Encoder {
	e := &Encoder{layout: l}
	switch l.options.Format {
	case CSV, TSV:
		e.format = newDelimited(l)
	case JSONL, GeoJSON:
		e.format = newJSONRows(l)
	case Parquet:
		e.format = &parquetRows{layout: l}
	}
	return e
}

// Encode replaces the content of chunk with one row per document.
// estimates[i] is the estimate of docs[i].
func (e *Encoder) Encode(chunk *Chunk, docs []corpus.Document, estimates []geo.Estimate) {
	chunk.text, chunk.sizes = chunk.text[:0], chunk.sizes[:0]
	for i := range chunk.values {
		chunk.values[i] = chunk.values[i][:0]
	}
	for i := range docs {
		e.row.set(&estimates[i], e.layout.options.Top)
		e.format.add(chunk, &docs[i], &e.row)
	}
}

func kept(doc *corpus.Document, i int) []byte {
	if i < len(doc.Kept) {
		return doc.Kept[i]
	}
	return nil
}

type text interface{ string | []byte }

const replacement = "\uFFFD"

// repair replaces invalid UTF-8 in out[start:], which databases would refuse.
func repair(out []byte, start int) []byte {
	if utf8.Valid(out[start:]) {
		return out
	}
	return append(out[:start], bytes.ToValidUTF8(out[start:], []byte(replacement))...)
}
