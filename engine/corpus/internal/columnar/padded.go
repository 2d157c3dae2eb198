package columnar

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var errShortPage = errors.New("a page ends too soon")

// paddedPages reads the plain strings of fastparquet, which ends each page with eight zeros. The library
// takes those for two more strings, and says so on standard error in a way that cannot be turned off.
type paddedPages struct {
	parquet.Pages
	chunk    *format.ColumnMetaData
	data     *bufio.Reader
	optional bool
}

// pagesOf returns the pages of a leaf column in a row group.
func (r *Reader) pagesOf(group, leaf int) parquet.Pages {
	pages, meta := r.file.RowGroups()[group].ColumnChunks()[leaf].Pages(), r.file.Metadata()
	chunk := &meta.RowGroups[group].Columns[leaf].MetaData
	if !strings.HasPrefix(meta.CreatedBy, "fastparquet") || chunk.Type != format.ByteArray || chunk.DictionaryPageOffset != 0 {
		return pages
	}
	column, _ := r.file.Schema().Lookup(chunk.PathInSchema...)
	open := func() *paddedPages {
		data := io.NewSectionReader(r.section, chunk.DataPageOffset, chunk.TotalCompressedSize)
		return &paddedPages{pages, chunk, bufio.NewReader(data), column.MaxDefinitionLevel == 1}
	}
	if _, err := open().header(); err != nil || column.MaxRepetitionLevel > 0 || column.MaxDefinitionLevel > 1 {
		return pages
	}
	return open()
}

func (p *paddedPages) header() (h format.PageHeader, err error) {
	if err = thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(p.data)).Decode(&h); err == nil &&
		(h.Type != format.DataPage || h.DataPageHeader.V.Encoding != format.Plain || int64(h.DataPageHeader.V.NumValues) > p.chunk.NumValues) {
		err = errors.New("a page is not of plain strings")
	}
	return h, err
}

// ReadPage gives a null as an empty string.
func (p *paddedPages) ReadPage() (parquet.Page, error) {
	h, err := p.header()
	if err != nil {
		return nil, err
	}
	page, err := io.ReadAll(io.LimitReader(p.data, int64(h.CompressedPageSize)))
	if err == nil {
		page, err = parquet.LookupCompressionCodec(p.chunk.Codec).Decode(nil, page)
	}
	if err != nil {
		return nil, err
	}
	next := func() (value []byte) {
		if len(page) < 4 || int64(binary.LittleEndian.Uint32(page)) > int64(len(page)-4) {
			err = errShortPage
			return nil
		}
		end := 4 + int(binary.LittleEndian.Uint32(page))
		value, page = page[4:end], page[end:]
		return value
	}
	count := int(h.DataPageHeader.V.NumValues)
	var defined []byte
	if p.optional {
		if defined, _ = (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, next()); len(defined) < count {
			return nil, errShortPage
		}
	}
	values, offsets := page[:0], slices.Grow([]uint32{0}, min(count, len(page)))
	for i := 0; i < count && err == nil; i++ {
		if !p.optional || defined[i] == 1 {
			values = append(values, next()...) // in place, and never ahead of what is read
		}
		offsets = append(offsets, uint32(len(values)))
	}
	if err != nil {
		return nil, err
	}
	return parquet.ByteArrayType.NewPage(0, count, encoding.ByteArrayValues(values, offsets)), nil
}
