// Package starter holds the model that is built in. cmd/starter rebuilds it.
package starter

import (
	_ "embed"
	"sync"

	"github.com/klauspost/compress/zstd"

	"geokde/format"
)

//go:embed starter.geokde.zst
var compressed []byte

var file = sync.OnceValues(func() ([]byte, error) {
	// The model has checksums of its own.
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.IgnoreChecksum(true))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(compressed, nil)
})

// Open returns the model. All that are opened share one copy of its bytes.
func Open() (*format.Model, error) {
	data, err := file()
	if err != nil {
		return nil, err
	}
	return format.Parse(data)
}
