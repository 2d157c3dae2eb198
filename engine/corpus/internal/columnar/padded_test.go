package columnar

import (
	"bufio"
	"bytes"
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func TestPaddedPage(t *testing.T) {
	const (
		levels  = "\x02\x00\x00\x00" + "\x03\x05" // one packed group: a value, a null, a value
		padding = "\x00\x00\x00\x00\x00\x00\x00\x00"
	)
	for body, want := range map[string]string{
		levels + "\x01\x00\x00\x00a" + "\x02\x00\x00\x00bc" + padding: `["a" "" "bc"] <nil>`,
		levels + "\x01\x00\x00\x00a" + "\x20\x00\x00\x00bc" + padding: `[] a page ends too soon`,
	} {
		header := format.PageHeader{Type: format.DataPage, CompressedPageSize: int32(len(body))}
		header.DataPageHeader.Set(format.DataPageHeader{NumValues: 3, Encoding: format.Plain})
		data, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
		if err != nil {
			t.Fatal(err)
		}
		pages := &paddedPages{chunk: &format.ColumnMetaData{NumValues: 3}, data: bufio.NewReader(bytes.NewReader(append(data, body...))), optional: true}
		c := column{kind: parquet.ByteArrayType, pages: pages, buffer: make([]parquet.Value, valueBatch)}
		var cells [][]byte
		for len(cells) < 3 && err == nil {
			var cell []byte
			if cell, err = c.appendCell(nil); err == nil {
				cells = append(cells, cell)
			}
		}
		if got := fmt.Sprintf("%q %v", cells, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
