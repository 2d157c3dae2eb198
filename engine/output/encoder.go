package output

import (
	"bytes"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"geokde/engine/geo"
	"geokde/engine/post"
)

// Chunk is an encoded batch. It borrows nothing from the documents or estimates.
// The zero value is empty, and a Chunk that is encoded into again reuses its memory.
type Chunk struct {
	text []byte // the rows of a text format, or the strings that values point to

	// For Parquet:
	values [][]parquet.Value // by column, then by row
	sizes  []int             // roughly, each row's bytes
}

func (c *Chunk) reset() {
	c.text, c.sizes = c.text[:0], c.sizes[:0]
	for i := range c.values {
		c.values[i] = c.values[i][:0]
	}
}

// Encoder turns batches into Chunks. Each goroutine needs its own.
type Encoder struct {
	row    row
	format interface {
		add(chunk *Chunk, r *row)
	}
}

// NewEncoder returns an Encoder whose Chunks suit any Writer of this layout.
func (l *Layout) NewEncoder() *Encoder {
	e := &Encoder{}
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
func (e *Encoder) Encode(chunk *Chunk, docs []post.Document, estimates []geo.Estimate) {
	chunk.reset()
	for i := range docs {
		e.row.set(&docs[i], &estimates[i])
		e.format.add(chunk, &e.row)
	}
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
