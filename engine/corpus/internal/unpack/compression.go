package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"geokde/engine/corpus/internal/inflate"
	"geokde/engine/internal/frame"
)

const (
	maxZstdWindow    = 1 << 31 // what zstd --long=31 writes
	compressedBuffer = 64 << 10
)

type decompressor func(*Content) (io.Reader, error)

// decompressorFor returns nil if head is not the start of a compressed file.
func decompressorFor(head []byte) decompressor {
	has := func(offset int, magic string) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case has(0, "\x1f\x8b"):
		return openGzip
	case has(0, "BZh") && (has(4, "1AY&SY") || has(4, "\x17rE8P\x90")):
		return func(c *Content) (io.Reader, error) { return bzip2.NewReader(c.buffered()), nil }
	case has(0, "\xfd7zXZ\x00"):
		return func(c *Content) (io.Reader, error) {
			r, err := xz.NewReader(bufio.NewReaderSize(&xzInput{r: c.Stream}, compressedBuffer))
			return explained{r}, err
		}
	case has(0, "\x28\xb5\x2f\xfd"), has(1, "\x2a\x4d\x18") && head[0]>>4 == 5: // a frame, or a skippable one
		return openZstd
	}
	return nil
}

// explained tells a feature that a decoder lacks from damage.
type explained struct{ r io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.r.Read(p)
	switch {
	case err == nil:
	case errors.Is(err, zstd.ErrUnknownDictionary):
		err = frame.Unsupported("zstd compression with a dictionary")
	case strings.Contains(err.Error(), "xz: unsupported filter count"): // the library has no error value for it
		err = frame.Unsupported("xz compression with a filter such as --delta")
	}
	return n, err
}

func (c *Content) buffered() *bufio.Reader { return bufio.NewReaderSize(c.Stream, compressedBuffer) }

func openGzip(c *Content) (io.Reader, error) {
	g, err := inflate.NewGzip(c.Stream)
	if err != nil {
		return nil, err
	}
	c.onClose(func() { _ = g.Close() })
	return g, nil
}

func openZstd(c *Content) (io.Reader, error) {
	// With a concurrency of 1 the decoder runs on the calling goroutine.
	d, err := zstd.NewReader(c.buffered(), zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderLowmem(false))
	if err != nil {
		return nil, err
	}
	c.onClose(d.Close)
	return explained{d}, nil
}

// xzInput fails unless it ends with a footer. The decoder takes a file that is cut between two blocks for whole.
type xzInput struct {
	r    io.Reader
	tail [2]byte // the last bytes, padding aside
}

func (in *xzInput) Read(p []byte) (int, error) {
	n, err := in.r.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	for _, c := range data[max(0, len(data)-2):] {
		in.tail = [2]byte{in.tail[1], c}
	}
	if errors.Is(err, io.EOF) && string(in.tail[:]) != "YZ" {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
