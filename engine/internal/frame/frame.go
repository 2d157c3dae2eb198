// Package frame cuts a stream into chunks of whole records, which can be parsed apart.
package frame

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"geokde/kernels"

	"github.com/klauspost/compress/zstd"
)

const (
	// MaxRecord is the size of the longest record, in bytes.
	MaxRecord = 32 << 20
	// keptOfOversized is how much of a longer record is handed on.
	keptOfOversized = 64 << 10
	// leastLine keeps chunks of shorter lines small: a parsed record takes far more memory than such a line.
	leastLine = 32
)

// ErrTooLong is the fault of a record that is longer than MaxRecord.
var ErrTooLong = errors.New("the record is longer than the limit of 32 MiB; split it, or name the right --format")

// ErrShrank is the fault of a file that ends before the size that it had when it was opened.
var ErrShrank = errors.New("the file shrank while it was read; run again when nothing is writing it")

// Unsupported is the fault of a file that is sound, but of a kind that cannot be read. It says what the file is.
type Unsupported string

func (u Unsupported) Error() string { return string(u) + " is not supported; unpack it first" }

// Source is a stream that knows whether reading it would mean waiting.
type Source interface {
	io.Reader
	Idle() bool
}

// Cutter knows where the records of a format end.
type Cutter interface {
	// Cut returns the length of a prefix of data that holds only whole records; 0 asks for more.
	Cut(data []byte) int
	// Skipper is given the start of an oversized record. The function it returns is fed that
	// record piece by piece, and returns where in a piece the record ends, or -1.
	Skipper(start []byte) func(piece []byte) int
}

// Chunk is a run of whole records, perhaps followed by one that could not be read.
type Chunk struct {
	Data  []byte
	Line  int64 // the number of Data's first line
	Last  bool  // nothing follows
	ASCII bool  // Data is known to be all ASCII

	Err  error  // why the record after Data is lost
	Lost []byte // what there is of it
}

// Reader yields the chunks of one stream.
type Reader struct {
	source  Source
	cutter  Cutter
	maxSize int
	size    int // of the next chunk
	line    int64
	err     error // of source; it only counts once carry is used up

	carry []byte // what was read from source beyond the last chunk
	taken int    // of carry
}

// NewReader reads chunks of about size bytes. The first line of source has the given number.
func NewReader(source Source, cutter Cutter, size int, line int64) *Reader {
	return &Reader{source: source, cutter: cutter, maxSize: size, size: max(min(size, 1<<10), size/leastLine), line: line}
}

// Next reads a chunk into buffer, or into a larger one. Data starts where that buffer does.
func (r *Reader) Next(buffer []byte) Chunk {
	data := buffer[:0]
	for target := r.size; ; {
		data = r.fill(data, target)
		if r.ended() && errors.Is(r.err, io.EOF) {
			return Chunk{Data: data, Line: r.line, Last: true}
		}
		whole := r.cutter.Cut(data)
		chunk := Chunk{Data: data[:whole], Line: r.line}
		switch {
		case r.ended():
			chunk.Last, chunk.Lost, chunk.Err = true, data[whole:], Explain(r.err)
			return chunk
		case whole > 0:
			r.putBack(data[whole:])
			lines, ascii := kernels.CountLines(chunk.Data)
			r.line, chunk.ASCII = r.line+int64(lines), ascii
			r.size = int(min(int64(r.maxSize), int64(whole)*int64(max(1, r.maxSize/leastLine))/int64(max(1, lines))))
			r.size = max(r.size, 1)
			return chunk
		case len(data) > MaxRecord:
			chunk.Lost, chunk.Err = bytes.Clone(data[:keptOfOversized]), ErrTooLong
			r.skip(data)
			return chunk
		case len(data) >= target:
			target = min(2*len(data), MaxRecord+1)
		}
	}
}

func (r *Reader) ended() bool { return r.err != nil && r.taken == len(r.carry) }

// putBack has the end of what fill returned read again.
func (r *Reader) putBack(tail []byte) {
	if r.taken < len(r.carry) { // then it all came from there
		r.taken -= len(tail)
	} else {
		r.carry, r.taken = append(r.carry[:0], tail...), 0
	}
}

// fill reads up to target bytes. It stops early when a pipe has gone quiet after a line.
func (r *Reader) fill(data []byte, target int) []byte {
	data = slices.Grow(data, target-len(data))
	carried := copy(data[len(data):target], r.carry[r.taken:])
	data, r.taken = data[:len(data)+carried], r.taken+carried
	if carried > 0 && data[len(data)-1] == '\n' && r.source.Idle() {
		return data
	}
	for sawLine := false; len(data) < target && r.err == nil; {
		var n int
		n, r.err = r.source.Read(data[len(data):target])
		piece := data[len(data) : len(data)+n]
		data = data[:len(data)+n]
		sawLine = sawLine || bytes.IndexByte(piece, '\n') >= 0
		// Each early stop costs a scan of data, so a long record must look finished first.
		if sawLine && (target == r.size || data[len(data)-1] == '\n') && r.source.Idle() {
			break
		}
	}
	return data
}

// skip drops the oversized record that data starts.
func (r *Reader) skip(data []byte) {
	findEnd := r.cutter.Skipper(data)
	for {
		if end := findEnd(data); end >= 0 {
			r.line += CountLines(data[:end])
			r.putBack(data[end:])
			return
		}
		r.line += CountLines(data)
		if r.ended() {
			return
		}
		data = r.fill(data[:0], r.maxSize)
	}
}

// Explain words the failure of a stream for the user.
func Explain(err error) error {
	if errors.Is(err, ErrShrank) || errors.As(err, new(Unsupported)) {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short; get a whole copy")
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrUnknownDictionary) {
		return errors.New("zstd files with a dictionary, or with a window of over 2 GiB, are not supported; unpack it first")
	}
	return fmt.Errorf("the file is damaged or cannot be read; check it, or get another copy (%w)", err)
}

// CountLines returns the number of line ends in data.
func CountLines(data []byte) int64 { return int64(bytes.Count(data, []byte{'\n'})) }

// Line returns the first line of data without its line end, and its length with it.
func Line(data []byte) (line []byte, size int) {
	end := bytes.IndexByte(data, '\n')
	size = end + 1
	if end < 0 {
		end, size = len(data), len(data)
	}
	for end > 0 && data[end-1] == '\r' {
		end--
	}
	return data[:end], size
}

// Lines is the Cutter for formats with one record a line.
type Lines struct{}

// Cut implements Cutter.
func (Lines) Cut(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }

// Skipper implements Cutter.
func (Lines) Skipper([]byte) func([]byte) int {
	return func(piece []byte) int {
		if end := bytes.IndexByte(piece, '\n'); end >= 0 {
			return end + 1
		}
		return -1
	}
}
