package unpack

import (
	"context"
	"io"
	"time"
)

const (
	pipeBuffer  = 64 << 10
	pipeBuffers = 4
	// patience is how long after its first byte a pipe may take to show its format.
	patience = 250 * time.Millisecond
)

// pipe reads on a goroutine of its own, because a blocked read can be neither
// cancelled nor asked whether it would block.
type pipe struct {
	ctx      context.Context
	filled   chan piece
	emptied  chan []byte
	current  piece
	offset   int
	deadline time.Time
	timeUp   <-chan time.Time // fires at the deadline
}

type piece struct {
	data []byte
	err  error
}

// newPipe reads what open returns, until ctx is done. Opening a named pipe can block too.
func newPipe(ctx context.Context, open func() (io.ReadCloser, error)) *pipe {
	p := &pipe{ctx: ctx, filled: make(chan piece, pipeBuffers), emptied: make(chan []byte, pipeBuffers)}
	for range pipeBuffers {
		p.emptied <- make([]byte, pipeBuffer)
	}
	go p.pump(open)
	return p
}

func (p *pipe) pump(open func() (io.ReadCloser, error)) {
	r, err := open()
	if err != nil {
		p.filled <- piece{err: err}
		return
	}
	context.AfterFunc(p.ctx, func() { _ = r.Close() })
	for err == nil && p.ctx.Err() == nil {
		select {
		case buffer := <-p.emptied:
			var n int
			n, err = r.Read(buffer[:pipeBuffer])
			p.filled <- piece{buffer[:n], err}
		case <-p.ctx.Done():
		}
	}
}

func (p *pipe) spent() bool { return p.offset == len(p.current.data) && p.current.err == nil }

func (p *pipe) advance(next piece) {
	if p.current.data != nil {
		p.emptied <- p.current.data
	} else {
		p.deadline, p.timeUp = time.Now().Add(patience), time.After(patience)
	}
	p.current, p.offset = next, 0
}

func (p *pipe) Read(to []byte) (int, error) {
	for p.spent() {
		select {
		case next := <-p.filled:
			p.advance(next)
		case <-p.ctx.Done():
			return 0, p.ctx.Err()
		}
	}
	if p.offset == len(p.current.data) {
		return 0, p.current.err
	}
	n := copy(to, p.current.data[p.offset:])
	p.offset += n
	return n, nil
}

// idle reports whether Read would block. Until the deadline it waits to see.
func (p *pipe) idle() bool {
	if !p.spent() || len(p.filled) > 0 {
		return false
	}
	if time.Until(p.deadline) <= 0 {
		return true
	}
	select {
	case next := <-p.filled:
		p.advance(next)
		return false
	case <-p.timeUp:
	case <-p.ctx.Done():
	}
	return true
}
