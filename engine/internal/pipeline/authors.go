package pipeline

import (
	"context"

	"geokde/engine/corpus"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/ordered"
	"geokde/engine/post"
)

// runByUser is Run with one document per author. It reads everything before it emits anything.
func runByUser[T any](ctx context.Context, l *locate.Locator, in Input, newFinish func() Finish[T], emit func(*Batch[T]) error) (corpus.Summary, error) {
	var pool locate.Pool
	summary, err := Read(ctx, in, func() func(context.Context, []post.Document, *locate.Posts) error {
		worker := newWorker(ctx, l)
		return func(_ context.Context, docs []post.Document, posts *locate.Posts) error {
			return worker.Gather(posts, docs)
		}
	}, func(posts *locate.Posts) error {
		if pool.Add(posts); in.pooled != nil {
			in.pooled(posts.Pooled())
		}
		return nil
	})
	if err != nil {
		return summary, err
	}
	const authors = 512
	return summary, ordered.Run(ctx, (pool.Len()+authors-1)/authors, Workers(in.Workers), func(turns *ordered.Turns) error {
		worker, finish, b, docs := newWorker(ctx, l), newFinish(), &Batch[T]{}, make([]post.Document, authors)
		return turns.Each(func(job int) error {
			b.hold(docs[:min(authors, pool.Len()-job*authors)])
			b.Worker, b.FirstAuthor = worker, job*authors
			err := worker.LocateAuthors(&pool, job*authors, b.Docs, b.Estimates)
			if err == nil && finish != nil {
				finish(b)
			}
			return err
		}, func() error { return emit(b) })
	})
}
