package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
)

// The types that locating takes and gives.
type (
	Estimate = geo.Estimate
	Document = corpus.Document
	Summary  = corpus.Summary
)

// Post is a text, with what else is known of it.
type Post struct {
	Text     string
	Location string            // the free-text location of the author's profile
	Lang     string            // a language code
	Features map[string]string // by the field names that the model was trained with
}

// Input is a set of files, and how to read them. The zero value is standard input, recognized by content.
type Input struct {
	Paths []string // files, folders, or "-"
	corpus.Options
	// ByUser pools each author's posts into one document, whose ID is the author's. For locating and evaluating.
	ByUser bool
}

// single is a worker with room for one post.
type single struct {
	*locate.Worker
	docs      [1]Document
	estimates [1]Estimate
}

// withPost lends a worker, whose docs hold the post.
func (m *Model) withPost(post Post, work func(*single) error) error {
	s := m.workers.Get().(*single)
	doc := &s.docs[0]
	doc.Text, doc.Location, doc.Lang = append(doc.Text[:0], post.Text...), append(doc.Location[:0], post.Location...), append(doc.Lang[:0], post.Lang...)
	doc.Features = doc.Features[:0]
	for _, name := range m.features() {
		doc.Features = append(doc.Features, []byte(post.Features[name]))
	}
	if len(doc.Text)+len(doc.Location) > mostPostBytes {
		return fmt.Errorf("the text is longer than the limit of %d MB", mostPostBytes>>20)
	}
	err := work(s)
	if err == nil {
		m.workers.Put(s)
	}
	return err
}

const mostPostBytes = 64 << 20

func (m *Model) features() []string {
	if m.options.TextOnly {
		return nil
	}
	return m.file.Settings.Features
}

// Locate estimates where one post was written.
func (m *Model) Locate(post Post) (e Estimate, err error) {
	err = m.withPost(post, func(s *single) error {
		if err := s.Locate(s.docs[:], s.estimates[:]); err != nil {
			return err
		}
		e = s.estimates[0]
		e.Top = append([]geo.Candidate(nil), e.Top...)
		return nil
	})
	return e, err
}

// LocateEach locates every document of the input, on in.Workers goroutines. It
// calls each one at a time, in input order, with values that last for that call.
// An error from each stops the run. Unreadable records do not: the summary counts them.
func (m *Model) LocateEach(ctx context.Context, in Input, each func(*Document, *Estimate) error) (Summary, error) {
	return run(ctx, m, in, func() func(context.Context, *batch[struct{}]) { return nil }, func(b *batch[struct{}]) error {
		for i := range b.docs {
			if err := each(&b.docs[i], &b.estimates[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// batch is located documents, and what a worker made of them.
type batch[T any] struct {
	docs      []Document
	estimates []Estimate
	made      T
}

func (b *batch[T]) hold(docs []Document) {
	b.docs, b.estimates = docs, slices.Grow(b.estimates[:0], len(docs))[:len(docs)]
}

// run locates the input. Each worker passes its batches through its own finish function, if not nil, and emit gets them in order.
func run[T any](ctx context.Context, m *Model, in Input, newFinish func() func(context.Context, *batch[T]), emit func(*batch[T]) error) (Summary, error) {
	in.Features, in.FeaturesOptional, in.NeedUser = m.features(), true, in.ByUser
	if in.ByUser {
		return runByUser(ctx, m, in, newFinish, emit)
	}
	return read(ctx, in, func() func(context.Context, []Document, *batch[T]) error {
		worker, finish := m.newWorker(ctx), newFinish()
		return func(ctx context.Context, docs []Document, b *batch[T]) error {
			b.hold(docs)
			err := worker.Locate(docs, b.estimates)
			if err == nil && finish != nil {
				finish(ctx, b)
			}
			return err
		}
	}, emit)
}

func (m *Model) newWorker(ctx context.Context) *locate.Worker {
	worker := m.locator.NewWorker()
	worker.LabelStages(ctx)
	return worker
}

func read[T any](ctx context.Context, in Input, newWorker func() func(context.Context, []Document, *T) error, emit func(*T) error) (Summary, error) {
	if err := in.check(); err != nil {
		return Summary{}, err
	}
	files, err := corpus.Expand(in.Paths)
	if err != nil {
		return Summary{}, err
	}
	return corpus.Read(ctx, files, in.Options, newWorker, emit)
}

func (in *Input) check() error { return cmp.Or(checkWorkers(in.Workers), asOption(in.Validate())) }

func checkWorkers(workers int) error {
	const most = 1024
	if workers < 0 || workers > most {
		return wrongOption("--workers %d is out of range: give 1 to %d", workers, most)
	}
	return nil
}
