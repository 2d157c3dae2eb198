// Package pipeline locates whole inputs: it reads, fits, pools and locates on several goroutines, and hands over batches in order.
package pipeline

import (
	"cmp"
	"context"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/post"
)

// Batch is located documents, and what a worker made of them.
type Batch[T any] struct {
	Docs        []post.Document
	Estimates   []geo.Estimate
	Made        T
	Worker      *locate.Worker // which located them; only Finish may use it
	FirstAuthor int            // under ByUser, the number of the first document's author

	early bool // it was read before the fit, and is not located yet
}

func (b *Batch[T]) hold(docs []post.Document) {
	b.Docs, b.Estimates = docs, slices.Grow(b.Estimates[:0], len(docs))[:len(docs)]
}

// Finish is what a worker does with a batch once it is located. It may be nil.
type Finish[T any] func(*Batch[T])

// Run locates the input. Each worker passes its batches through its own Finish, and emit gets them in order.
func Run[T any](ctx context.Context, l *locate.Locator, in Input, newFinish func() Finish[T], emit func(*Batch[T]) error) (corpus.Summary, error) {
	in.Features, in.FeaturesOptional, in.NeedUser = l.Features(), true, in.ByUser
	if l.UseGeotags && !in.Geotags {
		in.Geotags, in.GeotagsOptional = true, true
	}
	if in.ByUser {
		return runByUser(ctx, l, in, newFinish, emit)
	}
	if l.Fits() {
		files, err := corpus.Expand(in.Paths)
		if err = cmp.Or(Check(&in), err); err != nil {
			return corpus.Summary{}, err
		}
		if len(files) < 2 || !CanReread(files) {
			return runFitting(ctx, l, in, newFinish, emit)
		}
		if l, err = Fit(ctx, l, in, files); err != nil {
			return corpus.Summary{}, err
		}
	}
	in.report(l)
	return Read(ctx, in, func() func(context.Context, []post.Document, *Batch[T]) error {
		worker, finish := newWorker(ctx, l), newFinish()
		return func(_ context.Context, docs []post.Document, b *Batch[T]) error {
			b.hold(docs)
			return locateBatch(worker, finish, b)
		}
	}, emit)
}

func locateBatch[T any](worker *locate.Worker, finish Finish[T], b *Batch[T]) error {
	b.Worker = worker
	err := worker.Locate(b.Docs, b.Estimates)
	if err == nil && finish != nil {
		finish(b)
	}
	return err
}

// Each is Run for a function that takes one document at a time.
func Each(ctx context.Context, l *locate.Locator, in Input, each func(*post.Document, *geo.Estimate) error) (corpus.Summary, error) {
	return Run(ctx, l, in, func() Finish[struct{}] { return nil }, func(b *Batch[struct{}]) error {
		for i := range b.Docs {
			if err := each(&b.Docs[i], &b.Estimates[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func newWorker(ctx context.Context, l *locate.Locator) *locate.Worker {
	worker := l.NewWorker()
	worker.LabelStages(ctx)
	return worker
}
