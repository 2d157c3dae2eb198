package corpus

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Series joins calls of Read that each take a part of one job. Their options may differ only in Workers, Rejects,
// Warn and Progress. They share their set-up and their buffers, which cost more than a small file. The zero value is ready.
type Series struct {
	once sync.Once
	plan *plan
	err  error

	scratch, batches sync.Pool
}

func (s *Series) newBatch() *batch {
	if s != nil {
		if b, ok := s.batches.Get().(*batch); ok {
			return b
		}
	}
	return new(batch)
}

func (s *Series) lend(w *worker) {
	if s != nil {
		if used, ok := s.scratch.Get().(*worker); ok {
			used.work = w.work
			*w = *used
		}
	}
}

// takeBack keeps what a run has used for the next.
func (s *Series) takeBack(workers []worker, batches []*batch) {
	for i := range workers {
		workers[i].work = nil
		s.scratch.Put(&workers[i])
	}
	for _, b := range batches {
		s.batches.Put(b)
	}
}

// planFor is newPlan, but for what a series has done already.
func planFor(opts Options) (*plan, error) {
	s := opts.Series
	if s == nil {
		return newPlan(opts)
	}
	if s.once.Do(func() { s.plan, s.err = newPlan(opts) }); s.err != nil {
		return nil, s.err
	}
	p := *s.plan
	p.Workers, p.Rejects, p.Warn, p.Progress = workersOr(opts.Workers), opts.Rejects, opts.Warn, opts.Progress
	return &p, nil
}

// CheckFields reports a field that the options ask for and that no record had, given the sum of
// the summaries of a whole series. One part alone cannot tell.
func (o Options) CheckFields(total Summary) error {
	p, err := planFor(o)
	if err != nil || total.Documents == 0 {
		return err
	}
	return p.lacking("field", func(r role) bool { return slices.Contains(total.FieldsSeen, p.fieldKey(r)) })
}

// fieldKey stays the same where a caller of Read adds fields of its own to the options.
func (p *plan) fieldKey(r role) string {
	if r < roleCount {
		return "#" + strconv.Itoa(int(r))
	}
	return strings.Join(p.fields[r].names, ",")
}

func (p *plan) fieldKeys(seen []bool) (keys []string) {
	for r := range seen {
		if seen[r] {
			keys = append(keys, p.fieldKey(role(r)))
		}
	}
	return keys
}
