package corpus

import (
	"context"
	"slices"
	"sync"

	"geokde/engine/internal/ordered"
)

// lookAhead bounds the memory of batches that wait for an earlier file to be emitted.
const lookAhead = 96 << 20

type batchState int

const (
	batchRead batchState = iota
	batchParsed
	batchNumbered
	batchWorked
)

// schedule hands out work, and puts the results back in order.
//
// A source is read by one worker at a time, which lets go of it as soon as it has a chunk.
// Workers take the earliest source that is free. So a cheap source keeps them all busy, and
// they only spread over later files while the earlier ones are being decompressed.
type schedule struct {
	ctx     context.Context
	plan    *plan
	deliver func(*batch) error

	mu      sync.Mutex
	changed sync.Cond
	order   []*source // with anything left to read or emit; members stand before their archive
	free    []*batch
	held    int // bytes in batches that are worked but not emitted
}

func newSchedule(ctx context.Context, p *plan, root *source, deliver func(*batch) error) *schedule {
	s := &schedule{ctx: ctx, plan: p, deliver: deliver, order: []*source{root}}
	s.changed.L, root.place = &s.mu, new(ordered.Line).Join()
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		s.unlockAndWake()
	})
	return s
}

func (s *schedule) unlockAndWake() {
	s.mu.Unlock()
	s.changed.Broadcast()
}

// claim waits for a source to read from, or returns nil when none is left.
// Unless the source is known to be an archive, it comes with an empty batch.
func (s *schedule) claim() (*source, *batch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.ctx.Err() == nil {
		src, anyLeft := s.pick()
		switch {
		case !anyLeft:
			return nil, nil
		case src == nil:
			s.changed.Wait()
			continue
		}
		if src.busy = true; src.members != nil {
			return src, nil
		}
		if len(s.free) == 0 {
			s.free = append(s.free, s.plan.Series.newBatch())
		}
		b := s.free[len(s.free)-1]
		s.free = s.free[:len(s.free)-1]
		b.reset(s.plan, src)
		return src, b
	}
	return nil, nil
}

func (s *schedule) pick() (_ *source, anyLeft bool) {
	waiting := 0
	for _, src := range s.order {
		waiting += len(src.queue)
		if src.exhausted {
			continue
		}
		// The first source must never wait for memory that later ones hold.
		hasRoom := s.held < lookAhead
		if !anyLeft {
			hasRoom = waiting < s.plan.Workers || hasRoom && waiting < 4*s.plan.Workers
		}
		if anyLeft = true; hasRoom && !src.busy && !src.lent {
			return src, true
		}
	}
	return nil, anyLeft
}

// adopt puts an archive's next member in line; nil means that it has no more.
func (s *schedule) adopt(archive, member *source) error {
	s.mu.Lock()
	archive.busy = false
	at := slices.Index(s.order, archive)
	if member == nil {
		s.order = slices.Delete(s.order, at, at+1)
		archive.exhaust()
		s.unlockAndWake()
		return archive.place.Finish(nil) // a later file may have been waiting for this
	}
	defer s.unlockAndWake()
	member.place = archive.place.Ahead()
	archive.openMembers++
	archive.lent = member.entry.Exclusive
	s.order = slices.Insert(s.order, at, member)
	return nil
}

// release gives back a source that turned out to be an archive, and its unused batch.
func (s *schedule) release(archive *source, b *batch) {
	s.mu.Lock()
	defer s.unlockAndWake()
	archive.busy = false
	s.free = append(s.free, b)
}

// enqueue gives a batch its place in line, and frees its source for the next worker.
func (s *schedule) enqueue(b *batch) *ordered.Place {
	s.mu.Lock()
	defer s.unlockAndWake()
	src := b.source
	src.busy, src.queue = false, append(src.queue, b)
	if !b.chunk.Last {
		return src.place.Ahead()
	}
	src.exhaust()
	return src.place
}

// number notes that b is parsed. If b needs generated ids, it waits until the file's
// earlier batches are counted. It reports whether the run goes on.
func (s *schedule) number(b *batch) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	b.state = batchParsed
	for src := b.source; src.numbered < len(src.queue) && src.queue[src.numbered].state != batchRead; src.numbered++ {
		next := src.queue[src.numbered]
		next.before, next.state = src.count, max(next.state, batchNumbered)
		src.count += next.count
		s.changed.Broadcast()
	}
	for b.lacksIDs && b.state != batchNumbered && s.ctx.Err() == nil {
		s.changed.Wait()
	}
	return s.ctx.Err() == nil
}

// finish notes that b is worked, and emits whatever is then due.
func (s *schedule) finish(b *batch, place *ordered.Place) error {
	s.mu.Lock()
	b.state, b.weight = batchWorked, b.memory()
	s.held += b.weight
	s.mu.Unlock()
	return place.Finish(func() error { return s.emit(b) })
}

func (s *schedule) emit(b *batch) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if err := s.deliver(b); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.unlockAndWake()
	s.held -= b.weight
	s.free = append(s.free, b)
	src := b.source
	src.queue, src.numbered = slices.Delete(src.queue, 0, 1), src.numbered-1
	if src.exhausted && len(src.queue) == 0 {
		s.order = slices.Delete(s.order, 0, 1)
	}
	return nil
}

// close closes what a run that was cut short has left open.
func (s *schedule) close() {
	for _, src := range s.order {
		if !src.exhausted {
			src.exhaust()
		}
	}
}
