package unpack

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// Stream is a reader whose start can be looked at before it is read.
type Stream struct {
	r      io.Reader
	pipe   *pipe // where the bytes come from, if they may trickle in
	peeked []byte
	err    error
}

// through returns the stream of r, which reads from s.
func (s *Stream) through(r io.Reader) *Stream { return &Stream{r: r, pipe: s.pipe} }

// Peek returns the next n bytes, or fewer if the stream ends or a pipe falls idle after a whole line.
func (s *Stream) Peek(n int) []byte {
	for len(s.peeked) < n && s.err == nil {
		if s.pipe != nil && bytes.IndexByte(s.peeked, '\n') >= 0 && s.pipe.idle() {
			break
		}
		s.peeked = slices.Grow(s.peeked, n-len(s.peeked))
		var got int
		got, s.err = s.r.Read(s.peeked[len(s.peeked):n])
		s.peeked = s.peeked[:len(s.peeked)+got]
	}
	return s.peeked[:min(n, len(s.peeked))]
}

// Discard drops n bytes that Peek has returned.
func (s *Stream) Discard(n int) { s.peeked = s.peeked[n:] }

// Ended reports whether Peek has met the stream's proper end.
func (s *Stream) Ended() bool { return errors.Is(s.err, io.EOF) }

// Err returns the failure that Peek has met, if any.
func (s *Stream) Err() error {
	if s.Ended() {
		return nil
	}
	return s.err
}

// Idle reports whether a Read might wait for the writer of a pipe.
func (s *Stream) Idle() bool {
	return s.pipe != nil && len(s.peeked) == 0 && s.err == nil && s.pipe.idle()
}

func (s *Stream) Read(p []byte) (n int, err error) {
	if len(s.peeked) > 0 {
		n = copy(p, s.peeked)
		s.peeked = s.peeked[n:]
		return n, nil
	}
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}
