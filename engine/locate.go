package engine

import (
	"context"
	"fmt"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/ordered"
	"geokde/engine/internal/pipeline"
	"geokde/engine/post"
)

// The types that locating takes and gives.
type (
	Estimate = geo.Estimate
	Document = post.Document
	Summary  = corpus.Summary
	// Input is a set of files, and how to read them: Paths, the fields of corpus.Options, and ByUser.
	// The zero value is standard input, recognized by content.
	Input = pipeline.Input
)

// Post is a text, with what else is known of it.
type Post struct {
	Text     string
	Location string            // the free-text location of the author's profile
	Lang     string            // a language code
	Features map[string]string // by the field names that the model was trained with
}

// worker has room for the documents of some posts.
type worker struct {
	*locate.Worker
	docs  []Document
	bytes []byte
}

const mostPostBytes = 64 << 20

// hold turns posts into the worker's documents. What stands for a missing value in a file does so here too.
func (w *worker) hold(posts []Post) error {
	w.docs, w.bytes = slices.Grow(w.docs[:0], len(posts))[:len(posts)], w.bytes[:0]
	field := func(value string) []byte {
		start := len(w.bytes)
		if w.bytes = append(w.bytes, value...); post.Missing(w.bytes[start:]) {
			return nil
		}
		return w.bytes[start:]
	}
	for i := range posts {
		p, doc := &posts[i], &w.docs[i]
		if len(p.Text)+len(p.Location) > mostPostBytes {
			return fmt.Errorf("the text is longer than the limit of %d MB", mostPostBytes>>20)
		}
		doc.Text, doc.Location, doc.Lang, doc.Features = field(p.Text), field(p.Location), field(p.Lang), doc.Features[:0]
		for _, name := range w.Features() {
			doc.Features = append(doc.Features, field(p.Features[name]))
		}
	}
	return nil
}

func (m *Model) locate(posts []Post, estimates []Estimate) error {
	w := m.workers.Get().(*worker)
	err := w.hold(posts)
	if err == nil {
		err = w.Locate(w.docs, estimates)
	}
	if err == nil {
		m.workers.Put(w)
	}
	return err
}

// Locate estimates where one post was written. It never fits the model first.
func (m *Model) Locate(p Post) (Estimate, error) {
	var e [1]Estimate
	if err := m.locate([]Post{p}, e[:]); err != nil {
		return Estimate{}, err
	}
	return e[0], nil
}

// LocateAll gives each post the estimate that Locate would, at the speed of a batch and on all cores.
func (m *Model) LocateAll(ctx context.Context, posts []Post) ([]Estimate, error) {
	const perJob = 512
	estimates := make([]Estimate, len(posts))
	err := ordered.Run(ctx, (len(posts)+perJob-1)/perJob, pipeline.Workers(0), func(turns *ordered.Turns) error {
		return turns.Each(func(job int) error {
			end := min((job+1)*perJob, len(posts))
			return m.locate(posts[job*perJob:end], estimates[job*perJob:end])
		}, func() error { return nil })
	})
	if err != nil {
		return nil, err
	}
	return estimates, nil
}

// LocateEach locates every document of the input, on in.Workers goroutines. It
// calls each one at a time, in input order, with values that last for that call.
// An error from each stops the run. Unreadable records do not: the summary counts them.
func (m *Model) LocateEach(ctx context.Context, in Input, each func(*Document, *Estimate) error) (Summary, error) {
	return pipeline.Each(ctx, m.locator, in, each)
}
