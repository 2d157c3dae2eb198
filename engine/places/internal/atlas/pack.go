package atlas

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Pack compresses data that is seldom needed.
func Pack(content []byte) []byte {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err == nil {
		_, err = w.Write(content)
		err = errors.Join(err, w.Close())
	}
	if err != nil {
		panic(err) // a buffer takes everything
	}
	return packed.Bytes()
}

// Unpack undoes Pack. It panics on bad data, which only a damaged program embeds.
func Unpack(packed string) string {
	var content strings.Builder
	r, err := gzip.NewReader(strings.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&content, r)
	}
	if err != nil {
		panic(fmt.Errorf("places: embedded data is damaged: %w", err))
	}
	return content.String()
}
