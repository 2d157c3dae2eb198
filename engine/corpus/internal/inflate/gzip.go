package inflate

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
)

// The faults of a gzip file, beside those of its DEFLATE streams.
var (
	ErrHeader   = errors.New("a gzip header is invalid")
	ErrChecksum = errors.New("the gzip checksum does not match")
)

// Gzip reads the members of a gzip file as one stream.
type Gzip struct {
	member    *Reader
	crc, size uint32
	err       error
}

// NewGzip reads the first header of source.
func NewGzip(source io.Reader) (*Gzip, error) {
	g := &Gzip{member: NewReader(source)}
	if err := g.readHeader(); err != nil {
		return nil, cmp.Or(err, g.Close())
	}
	return g, nil
}

// Close recycles the reader's memory. It does not close the source.
func (g *Gzip) Close() error { return g.member.Close() }

func (g *Gzip) Read(p []byte) (int, error) {
	for g.err == nil {
		n, err := g.member.Read(p)
		if err == nil {
			g.crc, g.size = crc32.Update(g.crc, crc32.IEEETable, p[:n]), g.size+uint32(n)
			return n, nil
		}
		if g.err = err; errors.Is(err, io.EOF) {
			g.err = g.nextMember()
		}
	}
	return 0, g.err
}

// nextMember checks the trailer. Like gzip itself, it allows the zeros that pad a file to a whole block.
func (g *Gzip) nextMember() error {
	in := &g.member.input
	in.align()
	word := func() uint32 { return uint32(in.take(16)) | uint32(in.take(16))<<16 }
	if crc, size := word(), word(); in.failure != nil || crc != g.crc || size != g.size {
		return cmp.Or(in.failure, ErrChecksum)
	}
	for in.need(8) {
		if byte(in.peek()) != 0 {
			g.crc, g.size = 0, 0
			g.member.restart()
			return g.readHeader()
		}
		in.take(8)
	}
	return in.ended
}

func (g *Gzip) readHeader() error {
	const magic, deflate = 0x8b1f, 8
	const hasCRC, hasExtra, hasName, hasComment = 1 << 1, 1 << 2, 1 << 3, 1 << 4
	in := &g.member.input
	if in.take(16) != magic || in.take(8) != deflate {
		return cmp.Or(in.failure, ErrHeader)
	}
	skip := func(bytes int) {
		for range bytes {
			in.take(8)
		}
	}
	flags := in.take(8)
	skip(6) // the time, the level and the system
	if flags&hasExtra != 0 {
		skip(in.take(16))
	}
	for _, text := range []int{hasName, hasComment} {
		for more := flags&text != 0; more; {
			more = in.take(8) != 0
		}
	}
	if flags&hasCRC != 0 { // it covers only what is skipped
		skip(2)
	}
	return in.failure
}
