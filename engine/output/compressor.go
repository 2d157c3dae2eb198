package output

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"geokde/engine/internal/ordered"
)

const (
	blockBytes = 1 << 20
	maxBlocks  = 16 // under way at once, which bounds memory
)

// compressor cuts a stream into blocks of one size and compresses them in
// parallel, each as a gzip member or zstd frame. Cutting by size and not by
// batch makes the compressed bytes as repeatable as the plain ones.
type compressor struct {
	out              io.Writer
	compression      Compression
	filling          *block
	line             ordered.Line
	packed           chan *block // in order; its capacity is how many may be under way
	started, written int
}

type block struct {
	plain  []byte
	packed bytes.Buffer
	coder  interface {
		io.WriteCloser
		Reset(w io.Writer)
	}
	err error
}

func newCompressor(w io.Writer, compression Compression, workers int) *compressor {
	return &compressor{out: w, compression: compression, filling: new(block), packed: make(chan *block, min(max(workers, 1), maxBlocks))}
}

func (c *compressor) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		b := c.filling
		n := min(len(rest), blockBytes-len(b.plain))
		b.plain, rest = append(b.plain, rest[:n]...), rest[n:]
		if len(b.plain) < blockBytes {
			break
		}
		if c.start(); c.started-c.written < cap(c.packed) {
			c.filling = new(block)
		} else if err := c.collect(); err != nil {
			return len(p) - len(rest), err
		}
	}
	return len(p), nil
}

func (c *compressor) close() error {
	// Even no data needs one member, to be a valid file.
	if len(c.filling.plain) > 0 || c.started == 0 {
		c.start()
	}
	for c.written < c.started {
		if err := c.collect(); err != nil {
			return err
		}
	}
	return nil
}

func (c *compressor) start() {
	b, place := c.filling, c.line.Join()
	c.started++
	go func() {
		b.err = b.pack(c.compression)
		_ = place.Finish(func() error { c.packed <- b; return nil })
	}()
}

// collect writes out the next block, and makes it the one to fill.
func (c *compressor) collect() error {
	b := <-c.packed
	c.filling, b.plain = b, b.plain[:0]
	if c.written++; b.err != nil {
		return b.err
	}
	_, err := b.packed.WriteTo(c.out)
	return err
}

func (b *block) pack(compression Compression) error {
	switch {
	case b.coder != nil:
	case compression == Gzip:
		b.coder = gzip.NewWriter(nil)
	default:
		coder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(blockBytes), zstd.WithZeroFrames(true))
		if err != nil {
			return err
		}
		b.coder = coder
	}
	b.coder.Reset(&b.packed)
	if _, err := b.coder.Write(b.plain); err != nil {
		return err
	}
	return b.coder.Close()
}
