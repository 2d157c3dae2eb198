package pipeline

import (
	"cmp"
	"context"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/mentions"
	"geokde/engine/internal/ordered"
	"geokde/engine/post"
)

// runByUser is Run with one document per author. It reads everything before it emits anything.
func runByUser[T any](ctx context.Context, l *locate.Locator, in Input, newFinish func() Finish[T], emit func(*Batch[T]) error) (corpus.Summary, error) {
	var pool locate.Pool
	linked := in.follows(l)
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
	if err != nil {
		return summary, err
	}
	if linked {
		summary.Authors = int64(pool.Len())
	}
	_, summary.Linked, err = locatePool(ctx, l, in, &pool, newFinish, emit)
	return summary, err
}

// LocateAuthors is a run with ByUser on documents in memory. It hands over the authors' estimates in
// order, and returns the locator as it was fitted, and the number of each document's author.
func LocateAuthors(ctx context.Context, l *locate.Locator, in Input, docs []post.Document, take func([]geo.Estimate)) (_ *locate.Locator, authors []uint32, err error) {
	const jobPosts = 2048
	var pool locate.Pool
	err = ordered.Run(ctx, (len(docs)+jobPosts-1)/jobPosts, Workers(in.Workers), func(turns *ordered.Turns) error {
		worker, posts := newWorker(ctx, l), &locate.Posts{}
		return turns.Each(func(job int) error {
			return worker.Gather(posts, docs[job*jobPosts:min((job+1)*jobPosts, len(docs))], in.follows(l))
		}, func() error {
			pool.Add(posts)
			_, numbers := posts.Pooled()
			authors = append(authors, numbers...)
			return nil
		})
	})
	if err == nil {
		l, _, err = locatePool(ctx, l, in, &pool, func() Finish[struct{}] { return nil }, func(b *Batch[struct{}]) error {
			take(b.Estimates)
			return nil
		})
	}
	return l, authors, err
}

func (in *Input) follows(l *locate.Locator) bool { return !in.NoMentions && l.FollowsMentions() }

// locatePool fits, passes beliefs on, and locates the authors. It returns the fitted locator, and how many authors have a link.
func locatePool[T any](ctx context.Context, l *locate.Locator, in Input, pool *locate.Pool, newFinish func() Finish[T], emit func(*Batch[T]) error) (_ *locate.Locator, linked int64, err error) {
	if l.Fits() {
		if l, err = l.FitToAuthors(pool); err != nil {
			return nil, 0, err
		}
	}
	if in.report(l); in.follows(l) {
		if linked, err = propagate(ctx, l, pool, Workers(in.Workers)); err != nil {
			return nil, 0, err
		}
	}
	const authors = mentions.JobAuthors
	return l, linked, ordered.Run(ctx, (pool.Len()+authors-1)/authors, Workers(in.Workers), func(turns *ordered.Turns) error {
		worker, finish, b, docs := newWorker(ctx, l), newFinish(), &Batch[T]{}, make([]post.Document, authors)
		return turns.Each(func(job int) error {
			b.hold(docs[:min(authors, pool.Len()-job*authors)])
			b.Worker, b.FirstAuthor = worker, job*authors
			err := worker.LocateAuthors(pool, job*authors, b.Docs, b.Estimates)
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
