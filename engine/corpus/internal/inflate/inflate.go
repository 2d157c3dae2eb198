// Package inflate reads DEFLATE (RFC 1951) and gzip (RFC 1952). It takes its input in whole
// buffers, which lets it decode several times as fast as readers that take a byte at a time.
package inflate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"geokde/kernels"
)

const (
	history     = 32 << 10 // how far back a match may reach
	outputBytes = 128 << 10
	inputBytes  = 64 << 10
)

// ErrCorrupt is the fault of data that are not DEFLATE.
var ErrCorrupt = errors.New("the compressed data are corrupt")

// Reader decodes one DEFLATE stream. It hands over all that it can decode before it waits for input or fails.
type Reader struct {
	input
	out   []byte // some history, and then what is new
	given int    // of out
	err   error

	step   func(*Reader) error
	last   bool // no block follows this one
	stored int  // bytes that are left of a stored block
	codes  *kernels.BlockCodes

	*memory
}

// memory is recycled, since an archive may hold thousands of small files.
type memory struct {
	inBuffer   [inputBytes + kernels.InflateInputSlack]byte
	outBuffer  [history + outputBytes]byte
	dynamic    kernels.BlockCodes
	lengthCode kernels.HuffmanTable
}

var memories = sync.Pool{New: func() any { return new(memory) }}

// NewReader decodes source, and may read beyond the end of the stream.
func NewReader(source io.Reader) *Reader {
	m := memories.Get().(*memory)
	r := &Reader{memory: m, input: input{source: source, data: m.inBuffer[:0]}}
	r.restart()
	return r
}

func (r *Reader) restart() {
	r.out, r.given, r.err, r.last, r.step = r.outBuffer[:0], 0, nil, false, (*Reader).startBlock
}

// Close recycles the reader's memory. It does not close the source.
func (r *Reader) Close() error {
	if r.memory != nil {
		memories.Put(r.memory)
	}
	*r = Reader{err: io.ErrClosedPipe}
	return nil
}

func (r *Reader) Read(p []byte) (int, error) {
	for r.given == len(r.out) {
		if r.err != nil {
			return 0, r.err
		}
		if len(r.out) > cap(r.out)-history {
			r.out, r.given = append(r.out[:0], r.out[len(r.out)-history:]...), history
		}
		r.err = r.step(r)
	}
	n := copy(p, r.out[r.given:])
	r.given += n
	return n, nil
}

var fixedCodes = sync.OnceValue(func() *kernels.BlockCodes {
	run := func(length byte, symbols int) []byte { return bytes.Repeat([]byte{length}, symbols) }
	codes := new(kernels.BlockCodes)
	codes.Set(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), run(5, 32))
	return codes
})

func (r *Reader) startBlock() error {
	if r.last {
		return io.EOF
	}
	r.last, r.step = r.take(1) == 1, (*Reader).decode
	sound := true
	switch r.take(2) {
	case 0:
		r.align()
		r.stored, r.step = r.take(16), (*Reader).copyStored
		sound = r.stored^r.take(16) == 0xffff
	case 1:
		r.codes = fixedCodes()
	case 2:
		r.codes, sound = &r.dynamic, r.readCodes()
	default:
		sound = false
	}
	if r.failure == nil && !sound {
		return ErrCorrupt
	}
	return r.failure
}

func (r *Reader) readCodes() bool {
	const mostLiterals, mostDistances = 286, 30
	literals, distances := r.take(5)+257, r.take(5)+1
	var ofLengths [19]byte
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:r.take(4)+4] {
		ofLengths[symbol] = byte(r.take(3))
	}
	if literals > mostLiterals || distances > mostDistances || !r.lengthCode.SetLengthCode(&ofLengths) {
		return false
	}
	lengths := make([]byte, 0, 512)
	for len(lengths) < literals+distances {
		length, size, ok := r.lengthCode.Symbol(r.peek())
		if size > r.bitsLeft() {
			if !r.need(r.bitsLeft() + 1) {
				return false
			}
			continue
		}
		repeats := 1
		switch r.bit += size; {
		case !ok, length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, repeats = lengths[len(lengths)-1], 3+r.take(2)
		case length == 17:
			length, repeats = 0, 3+r.take(3)
		case length == 18:
			length, repeats = 0, 11+r.take(7)
		}
		for range repeats {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == literals+distances && r.dynamic.Set(lengths[:literals], lengths[literals:])
}

func (r *Reader) decode() error {
	var stop kernels.InflateStop
	switch r.out, r.bit, stop = r.codes.Inflate(r.out, r.data, r.bit); {
	case stop == kernels.BlockEnded:
		r.step = (*Reader).startBlock
	case stop == kernels.Corrupt:
		return ErrCorrupt
	case stop == kernels.InputSpent && r.given == len(r.out):
		r.need(r.bitsLeft() + 1)
	}
	return r.failure
}

func (r *Reader) copyStored() error {
	if r.stored == 0 {
		r.step = (*Reader).startBlock
	} else if r.need(8) {
		n := min(r.stored, r.bitsLeft()/8, cap(r.out)-len(r.out))
		r.out, r.bit, r.stored = append(r.out, r.data[r.bit/8:][:n]...), r.bit+8*n, r.stored-n
	}
	return r.failure
}

// input reads bits, lowest first. After a failure, they are all zero.
type input struct {
	source  io.Reader
	data    []byte
	bit     int   // the next in data
	ended   error // of source
	failure error // set when bits were needed that the source could not give
}

func (in *input) bitsLeft() int { return 8*len(in.data) - in.bit }

// need reads until so many bits are at hand, and reports whether they are.
func (in *input) need(bits int) bool {
	for in.bitsLeft() < bits {
		if in.failure = in.ended; in.ended != nil {
			if errors.Is(in.ended, io.EOF) {
				in.failure = io.ErrUnexpectedEOF
			}
			return false
		}
		in.data, in.bit = append(in.data[:0], in.data[in.bit/8:]...), in.bit%8
		var n int
		n, in.ended = in.source.Read(in.data[len(in.data):inputBytes])
		in.data = in.data[:len(in.data)+n]
	}
	return true
}

// peek returns the next bits, of which only bitsLeft mean anything.
func (in *input) peek() uint64 {
	return binary.LittleEndian.Uint64(in.data[in.bit/8:cap(in.data)]) >> (in.bit % 8)
}

// take reads up to 16 bits.
func (in *input) take(bits int) int {
	if !in.need(bits) {
		return 0
	}
	value := in.peek() & (1<<bits - 1)
	in.bit += bits
	return int(value)
}

func (in *input) align() { in.bit = (in.bit + 7) &^ 7 }
