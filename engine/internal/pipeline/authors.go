package pipeline

import (
	"cmp"
	"context"

	"geokde/engine/corpus"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/mentions"
	"geokde/engine/internal/ordered"
	"geokde/engine/post"
)

// runByUser is Run with one document per author. It reads everything before it emits anything.
func runByUser[T any](ctx context.Context, l *locate.Locator, in Input, newFinish func() Finish[T], emit func(*Batch[T]) error) (corpus.Summary, error) {
	var pool locate.Pool
	linked := !in.NoMentions && l.FollowsMentions()
	in.Links = in.Links || linked
	summary, err := Read(ctx, in, func() func(context.Context, []post.Document, *locate.Posts) error {
		worker := newWorker(ctx, l)
		return func(_ context.Context, docs []post.Document, posts *locate.Posts) error {
			return worker.Gather(posts, docs, linked)
		}
	}, func(posts *locate.Posts) error {
		if pool.Add(posts); in.pooled != nil {
			in.pooled(posts.Pooled())
		}
		return nil
	})
	if err == nil && l.Fits() {
		l, err = l.FitToAuthors(&pool)
	}
	if err != nil {
		return summary, err
	}
	in.report(l)
	if linked {
		summary.Authors = int64(pool.Len())
		if summary.Linked, err = propagate(ctx, l, &pool, Workers(in.Workers)); err != nil {
			return summary, err
		}
	}
	const authors = mentions.JobAuthors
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

// propagate passes beliefs along the pool's mentions, and returns how many authors have a link. A round hears only the one before, so order cannot matter.
func propagate(ctx context.Context, l *locate.Locator, pool *locate.Pool, workers int) (int64, error) {
	linked, err := pool.Link(ctx, l, workers)
	for round := 0; round < mentions.Rounds && linked > 0 && err == nil; round++ {
		err = ordered.Run(ctx, (pool.Len()+mentions.JobAuthors-1)/mentions.JobAuthors, workers, func(turns *ordered.Turns) error {
			worker := newWorker(ctx, l)
			return turns.Each(func(job int) error { return worker.Believe(pool, round, job) }, func() error { return nil })
		})
		err = cmp.Or(err, pool.EndRound(l, round))
	}
	return int64(linked), err
}
