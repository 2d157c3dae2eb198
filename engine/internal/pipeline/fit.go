package pipeline

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/internal/locate"
	"geokde/engine/post"
)

// A fit sees the first posts of the input, or of each of several stretches of its files.
const (
	samplePosts = 30_000
	sampleBytes = 48 << 20
	stretches   = 16
)

// sample is copies of an input's first posts.
type sample struct {
	docs  []post.Document
	arena post.Arena
	bytes int

	mostPosts, mostBytes int
}

func (s *sample) full() bool { return len(s.docs) >= s.mostPosts || s.bytes >= s.mostBytes }

// add takes documents until it is full, and returns the rest. What it takes does not depend on how they come in batches.
func (s *sample) add(docs []post.Document) []post.Document {
	if len(s.docs) > samplePosts/32 && cap(s.docs) < samplePosts { // in one step, once the input is seen to be large
		s.docs = slices.Grow(s.docs, samplePosts-len(s.docs))
	}
	for ; len(docs) > 0 && !s.full(); docs = docs[1:] {
		s.docs, s.bytes = append(s.docs, s.arena.Copy(&docs[0])), s.bytes+len(docs[0].Text)
	}
	return docs
}

// lotOf stands for a post's author. Without one, posts that differ only in numbers, handles and
// links are one author's, and one profile location counts for a few authors at most.
func lotOf(doc *post.Document) uint64 {
	const perLocation = 32
	if len(doc.User) > 0 {
		return xxhash.Sum64(doc.User)
	}
	var wording uint64
	for word := range bytes.FieldsSeq(doc.Text) {
		if !bytes.ContainsAny(word, "0123456789@/") {
			wording += xxhash.Sum64(word)
		}
	}
	if len(doc.Location) == 0 {
		return wording
	}
	location := xxhash.NewWithSeed(wording % perLocation)
	_, _ = location.Write(doc.Location) // never fails
	return location.Sum64()
}

// fit takes one post of each author, so that no account is louder than another.
func (s *sample) fit(ctx context.Context, l *locate.Locator) (*locate.Locator, error) {
	var lots locate.Lots
	seen := make(map[uint64]bool, len(s.docs))
	for i := range s.docs {
		if lot := lotOf(&s.docs[i]); !seen[lot] {
			seen[lot], lots = true, append(lots, locate.Lot{Hash: lot, Number: i})
		}
	}
	return newWorker(ctx, l).FitToPosts(s.docs, lots)
}

var errSampled = errors.New("the sample is full")

// Fit returns the locator fitted to the files of an input, which it samples; or as it is, if it does not fit itself.
// What cannot be read is left for the run to report. The files are not pipes.
func Fit(ctx context.Context, l *locate.Locator, in Input, files []string) (*locate.Locator, error) {
	if !l.Fits() {
		return l, nil
	}
	reading := in.Options
	reading.Features, reading.FeaturesOptional, reading.Several, reading.Workers = l.Features(), true, in.Several || len(files) > 1, 1
	reading.Warn, reading.Progress, reading.Rejects, reading.Series, reading.Keep, reading.Raw = nil, nil, nil, nil, nil, false
	var s sample
	n := min(stretches, len(files))
	for i := range n {
		s.mostPosts, s.mostBytes = len(s.docs)+(samplePosts-len(s.docs))/(n-i), s.bytes+(sampleBytes-s.bytes)/(n-i)
		_, _ = corpus.Read(ctx, files[i*len(files)/n:(i+1)*len(files)/n], reading, Borrow, func(docs *[]post.Document) error {
			if s.add(*docs); s.full() {
				return errSampled
			}
			return nil
		})
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return s.fit(ctx, l)
}

// Borrow is the worker of a read that takes the documents as they are.
func Borrow() func(context.Context, []post.Document, *[]post.Document) error {
	return func(_ context.Context, docs []post.Document, batch *[]post.Document) error {
		*batch = docs
		return nil
	}
}

// CanReread reports whether all are ordinary files.
func CanReread(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return file == corpus.Stdin || err == nil && !info.Mode().IsRegular()
	})
}

// runFitting is Run for a locator that has yet to be fitted. It holds the first posts back until it has
// seen enough, so that a pipe gives what its file would, and nothing is read twice.
func runFitting[T any](ctx context.Context, l *locate.Locator, in Input, newFinish func() Finish[T], emit func(*Batch[T]) error) (corpus.Summary, error) {
	var fitted atomic.Pointer[locate.Locator]
	held, late, lateFinish, lateBatch := sample{mostPosts: samplePosts, mostBytes: sampleBytes}, newWorker(ctx, l), newFinish(), &Batch[T]{}
	locateLate := func(docs []post.Document) (err error) {
		const batchPosts = 256
		for part := range slices.Chunk(docs, batchPosts) {
			if lateBatch.hold(part); err == nil {
				err = locateBatch(late, lateFinish, lateBatch)
			}
			if err == nil {
				err = emit(lateBatch)
			}
		}
		return err
	}
	release := func() error {
		l, err := held.fit(ctx, l)
		if err != nil {
			return err
		}
		fitted.Store(l)
		late.Follow(l)
		in.report(l)
		defer func() { held = sample{} }()
		return locateLate(held.docs)
	}
	summary, err := Read(ctx, in, func() func(context.Context, []post.Document, *Batch[T]) error {
		worker, finish := newWorker(ctx, l), newFinish()
		return func(_ context.Context, docs []post.Document, b *Batch[T]) error {
			b.hold(docs)
			if b.early = fitted.Load() == nil; b.early {
				return nil
			}
			worker.Follow(fitted.Load())
			return locateBatch(worker, finish, b)
		}
	}, func(b *Batch[T]) error {
		if !b.early {
			return emit(b)
		}
		rest := b.Docs
		if fitted.Load() == nil {
			if rest = held.add(rest); !held.full() {
				return nil
			}
			if err := release(); err != nil {
				return err
			}
		}
		return locateLate(rest)
	})
	if err == nil && fitted.Load() == nil {
		err = release()
	}
	return summary, err
}

func (in *Input) report(l *locate.Locator) {
	if in.Fitted != nil && l.Adjustment != nil {
		in.Fitted(l.Adjustment)
	}
}
