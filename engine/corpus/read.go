package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"

	"golang.org/x/text/encoding"

	"geokde/engine/corpus/internal/delimited"
	"geokde/engine/corpus/internal/timestamp"
	"geokde/engine/corpus/internal/unpack"
)

// Read passes the documents of files, in batches, through work functions and then through emit.
//
// It runs opts.Workers goroutines. Each reads, decompresses and parses a batch, and hands it
// to its own work function. Read calls newWorker once for each, before any of them starts.
// An out is recycled, so the work function resets it. Emit receives the outs one at a time, in
// input order; it is not called for a batch without documents.
//
// An unreadable record is counted and reading goes on. So is an unusable file, but if no
// file can be used, that is an error. An error from work or emit ends the run, and is returned.
// The summary covers what was emitted.
func Read[T any](ctx context.Context, files []string, opts Options,
	newWorker func() func(ctx context.Context, docs []Document, out *T) error, emit func(out *T) error,
) (Summary, error) {
	p, err := planFor(opts)
	if err != nil {
		return Summary{}, err
	}
	workers := make([]worker, p.Workers)
	for i := range workers {
		work := newWorker()
		workers[i].work = func(ctx context.Context, b *batch) error {
			if _, ok := b.out.(*T); !ok {
				b.out = new(T)
			}
			return work(ctx, b.docs, b.out.(*T))
		}
	}
	return p.run(ctx, files, workers, func(b *batch) error { return emit(b.out.(*T)) })
}

// plan is what Options come to. It does not change during a run.
type plan struct {
	Options
	charset   encoding.Encoding
	fields    []field
	named     []role // by the user
	dialects  []*dialect
	json      func() *jsonSchema
	paths     func() (leaves, parents []string)
	readsMore bool // than the id, text, author, location and language
	dateOrder timestamp.Order
	noText    error // the fault of a JSON object without text

	// A chunk should stay in a core's cache, and hold enough documents to pay for its handling.
	lineChunk, jsonChunk int
}

func newPlan(opts Options) (*plan, error) {
	p := &plan{Options: opts, fields: fieldsFor(&opts), lineChunk: 128 << 10, jsonChunk: 512 << 10}
	shrink := min(1+opts.WorkBytes/documentBytes, 64)
	p.lineChunk, p.jsonChunk = p.lineChunk/shrink, p.jsonChunk/shrink
	var err error
	if p.Format, err = opts.format(); err != nil {
		return nil, err
	}
	if p.charset, err = opts.encoding(); err != nil {
		return nil, err
	}
	if p.dateOrder, err = opts.dateOrder(); err != nil {
		return nil, err
	}
	p.Workers = workersOr(p.Workers)
	p.Stdin = cmp.Or(p.Stdin, io.Reader(os.Stdin))
	p.noText = errors.New("there is no text field; name it with --text-field")
	if opts.Fields.Text != "" {
		p.noText = fmt.Errorf("there is no text in a field %q; check --text-field", opts.Fields.Text)
	}
	p.json = sync.OnceValue(func() *jsonSchema { return newJSONSchema(p) })
	p.paths = sync.OnceValues(func() (_, _ []string) { return knownPaths(p) })
	p.dialects = dialectsFor(&opts, p.fields)
	p.readsMore = p.Geotags || p.Times || p.Links || p.firstPart() > roleCount
	for r, f := range p.fields {
		if f.names != nil {
			p.named = append(p.named, role(r))
		}
	}
	return p, nil
}

func workersOr(workers int) int { return cmp.Or(max(0, workers), runtime.GOMAXPROCS(0)) }

func (p *plan) run(ctx context.Context, paths []string, workers []worker, emit func(*batch) error) (Summary, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	files := unpack.NewFiles(ctx, paths, p.Stdin)
	tally := newTally(p, files)
	reading := pprof.WithLabels(ctx, pprof.Labels("stage", "read"))
	writing := pprof.WithLabels(ctx, pprof.Labels("stage", "write"))
	deliver := func(b *batch) error {
		if len(b.docs) > 0 {
			pprof.SetGoroutineLabels(writing)
			defer pprof.SetGoroutineLabels(reading)
			if err := emit(b); err != nil {
				return err
			}
		}
		return tally.add(b)
	}
	s := newSchedule(ctx, p, &source{members: files, several: p.Several || len(paths) > 1}, deliver)
	var running sync.WaitGroup
	for i := range workers {
		w := &workers[i]
		w.values = make([][]byte, len(p.fields))
		p.Series.lend(w)
		running.Go(func() {
			if err := w.run(reading, s); err != nil {
				stop(err)
			}
		})
	}
	running.Wait()
	s.close()
	if err := context.Cause(ctx); err != nil {
		return tally.summary, err
	}
	if p.Series != nil {
		p.Series.takeBack(workers, s.free)
		tally.summary.FieldsSeen = p.fieldKeys(tally.seen)
	}
	return tally.summary, tally.verdict()
}

// worker is one goroutine of a run, with its scratch space.
type worker struct {
	work   func(context.Context, *batch) error
	input  []byte // for formats whose documents do not point into their chunk
	values [][]byte
	row    delimited.Splitter
	json   *jsonParser
}

func (w *worker) run(ctx context.Context, s *schedule) error {
	pprof.SetGoroutineLabels(ctx)
	for {
		src, b := s.claim()
		if src == nil {
			return nil
		}
		if src.members != nil {
			if err := s.adopt(src, src.nextMember()); err != nil {
				return err
			}
			continue
		}
		if src.chunks == nil {
			if src.open(w, b); src.members != nil {
				s.release(src, b)
				continue
			}
		}
		src.read(w, b)
		place := s.enqueue(b)
		src.parse(w, b)
		if !s.number(b) {
			return nil
		}
		if b.lacksIDs {
			b.generateIDs()
		}
		if len(b.docs) > 0 {
			if err := w.work(ctx, b); err != nil {
				return err
			}
			pprof.SetGoroutineLabels(ctx)
		}
		if err := s.finish(b, place); err != nil {
			return err
		}
	}
}
