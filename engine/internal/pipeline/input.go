package pipeline

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"geokde/engine/corpus"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/post"
)

// Input is a set of files, and how to read them. The zero value is standard input, recognized by content.
type Input struct {
	Paths []string // files, folders, or "-"
	corpus.Options
	// ByUser pools each author's posts into one document, whose ID is the author's. For locating, evaluating and counting.
	ByUser bool
	// NoMentions, with ByUser, judges each author by their own posts alone, and not by whom they talk to.
	NoMentions bool
	// Fitted, if not nil, is told what a model that fits itself to its input has found.
	Fitted func(*method.Adjustment)

	pooled func(docs []post.Document, authors []uint32)
}

// WatchPool has a run with ByUser show its posts, in order, each with the number of its author.
func WatchPool(in *Input, pooled func(docs []post.Document, authors []uint32)) { in.pooled = pooled }

// Check reports the first option that is out of range.
func Check(in *Input) error { return cmp.Or(CheckWorkers(in.Workers), option.Blame(in.Validate())) }

// CheckWorkers allows 0, for all cores.
func CheckWorkers(workers int) error {
	const most = 1024
	if workers < 0 || workers > most {
		return option.Errorf("{Workers} %d is out of range: give 1 to %d", workers, most)
	}
	return nil
}

// Workers is how many to start.
func Workers(asked int) int { return cmp.Or(asked, runtime.GOMAXPROCS(0)) }

// Read is corpus.Read for an input.
func Read[T any](ctx context.Context, in Input, newWorker func() func(context.Context, []post.Document, *T) error, emit func(*T) error) (corpus.Summary, error) {
	if err := Check(&in); err != nil {
		return corpus.Summary{}, err
	}
	files, err := corpus.Expand(in.Paths)
	if err != nil {
		return corpus.Summary{}, err
	}
	return corpus.Read(ctx, files, in.Options, newWorker, emit)
}

// NoGeotags says why an input gave no geotagged document.
func NoGeotags(s corpus.Summary) error {
	switch {
	case len(s.Problems) > 0 && s.Documents == 0:
		return errors.New("no record could be read, such as " + s.Problems[0].String())
	case s.Documents == 0:
		return errors.New("the input holds no documents: give files with text and coordinates")
	default:
		return errors.New("no document has a usable geotag: name the coordinates with --lat-field and --lon-field")
	}
}
