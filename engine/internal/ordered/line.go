package ordered

import (
	"container/list"
	"context"
	"sync"
)

// Line puts work that ends in any order back into the order in which it joined. The zero value is empty.
type Line struct {
	mu       sync.Mutex
	places   list.List
	emitting bool // stays set after a failure, so that nothing more is emitted
}

// Place is one piece of work's place in a line. Those behind it wait until it is finished.
type Place struct {
	line     *Line
	element  *list.Element
	finished bool
	emit     func() error
}

// Join takes a place at the end.
func (l *Line) Join() *Place {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := &Place{line: l}
	p.element = l.places.PushBack(p)
	return p
}

// Ahead takes a place just before p, which is not finished. So p can hold the place of parts that are not yet known.
func (p *Place) Ahead() *Place {
	p.line.mu.Lock()
	defer p.line.mu.Unlock()
	ahead := &Place{line: p.line}
	ahead.element = p.line.places.InsertBefore(ahead, p.element)
	return ahead
}

// Finish has emit, unless it is nil, called after those of all earlier places. It never waits for them: whoever
// finishes the first place calls all that are then due, one at a time, and gets the error of one that fails.
func (p *Place) Finish(emit func() error) error {
	l := p.line
	l.mu.Lock()
	defer l.mu.Unlock()
	p.finished, p.emit = true, emit
	for !l.emitting && l.places.Len() > 0 && l.places.Front().Value.(*Place).finished {
		due := l.places.Remove(l.places.Front()).(*Place)
		if due.emit == nil {
			continue
		}
		l.emitting = true
		l.mu.Unlock()
		err := due.emit()
		l.mu.Lock()
		if err != nil {
			return err
		}
		l.emitting = false
	}
	return nil
}

// Wait returns once all earlier places are emitted. The caller ends ctx if one of them fails.
func (p *Place) Wait(ctx context.Context) error {
	first := make(chan struct{})
	if err := p.Ahead().Finish(func() error { close(first); return nil }); err != nil {
		return err
	}
	select {
	case <-first:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
