package output

import (
	"bytes"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	blockBytes = 1 << 20
	maxBlocks  = 16 // under way at once, which bounds memory
)

// compressor cuts a stream into blocks of one size and compresses them in
// parallel, each as a gzip member or zstd frame. Cutting by size and not by
// batch makes the compressed bytes as repeatable as the plain ones.
type compressor struct {
	out         io.Writer
	compression Compression
	blocks      []block // a ring
	started     int     // how many blocks have been started; the next is being filled
}

type block struct {
	plain  []byte
	packed bytes.Buffer
	coder  interface {
		io.WriteCloser
		Reset(w io.Writer)
	}
	packing sync.WaitGroup
	err     error
}

func newCompressor(w io.Writer, compression Compression, workers int) *compressor {
	return &compressor{out: w, compression: compression, blocks: make([]block, min(max(workers, 1), maxBlocks))}
}

func (c *compressor) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		b := c.ahead(0)
		n := min(len(rest), blockBytes-len(b.plain))
		b.plain, rest = append(b.plain, rest[:n]...), rest[n:]
		if len(b.plain) == blockBytes {
			c.start()
			if err := c.collect(c.ahead(0)); err != nil {
				return len(p) - len(rest), err
			}
		}
	}
	return len(p), nil
}

func (c *compressor) close() error {
	// Even no data needs one member, to be a valid file.
	if len(c.ahead(0).plain) > 0 || c.started == 0 {
		c.start()
	}
	for i := range c.blocks {
		if err := c.collect(c.ahead(i)); err != nil {
			return err
		}
	}
	return nil
}

func (c *compressor) ahead(n int) *block { return &c.blocks[(c.started+n)%len(c.blocks)] }

func (c *compressor) start() {
	b := c.ahead(0)
	c.started++
	b.packing.Go(func() { b.err = b.pack(c.compression) })
}

// collect writes out a block, if it was started, and leaves it empty.
func (c *compressor) collect(b *block) error {
	b.packing.Wait()
	b.plain = b.plain[:0]
	if b.err != nil {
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
