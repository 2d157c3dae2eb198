package engine

import (
	"context"

	"geokde/engine/internal/locate"
	"geokde/engine/internal/ordered"
)

// runByUser is run with one document per author. It reads everything before it emits anything.
func runByUser[T any](ctx context.Context, m *Model, in Input, newFinish func() func(context.Context, *batch[T]), emit func(*batch[T]) error) (Summary, error) {
	var pool locate.Pool
	summary, err := read(ctx, in, func() func(context.Context, []Document, *locate.Posts) error {
		worker := m.newWorker(ctx)
		return func(_ context.Context, docs []Document, posts *locate.Posts) error { return worker.Gather(posts, docs) }
	}, func(posts *locate.Posts) error {
		pool.Add(posts)
		return nil
	})
	if err != nil {
		return summary, err
	}
	const authors = 512
	return summary, ordered.Run(ctx, (pool.Len()+authors-1)/authors, workersOr(in.Workers), func(turns *ordered.Turns) error {
		worker, finish, b, docs := m.newWorker(ctx), newFinish(), &batch[T]{}, make([]Document, authors)
		return turns.Each(func(job int) error {
			b.hold(docs[:min(authors, pool.Len()-job*authors)])
			err := worker.LocateAuthors(&pool, job*authors, b.docs, b.estimates)
			if err == nil && finish != nil {
				finish(ctx, b)
			}
			return err
		}, func() error { return emit(b) })
	})
}
