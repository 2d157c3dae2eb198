// Package engine tells where a text was written, from its words.
//
// Open a model, or take the Starter, and call Locate for one post, LocateAll for a slice of them, or
// LocateEach for whole files. Train makes a model from geotagged posts, Adapt teaches one a dump's own
// words, and Evaluate measures one. A Model is safe for concurrent use.
package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"geokde/engine/geoloc"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/option"
	"geokde/engine/internal/starter"
	"geokde/format"
)

// The errors that a model's methods may wrap.
var (
	ErrNotModel     = format.ErrNotModel
	ErrVersion      = format.ErrVersion
	ErrDamaged      = format.ErrDamaged
	ErrChanged      = format.ErrChanged
	ErrClosed       = format.ErrClosed
	ErrSigmaUnknown = geoloc.ErrSigmaUnknown
)

// Model is an open model, with the options that it locates by.
type Model struct {
	path    string // empty for the starter
	options Options
	file    *format.Model
	locator *locate.Locator
	workers sync.Pool // for posts in memory
	close   func() error
}

// Open maps a model file. It reads little: the rest is checked as it is used.
func Open(path string, o Options) (*Model, error) {
	return open(path, o, func() (*format.Model, error) { return locate.OpenFile(path) })
}

// Starter opens the model that is built in. docs/starter.md tells what it knows and what it lacks.
func Starter(o Options) (*Model, error) { return open("", o, starter.Open) }

// OpenAny is Open, but also takes a model file of geoloc, the paper's program, gzipped or not. That is
// read whole, and runs on demand; Save writes it in this program's format. Its σ is recovered from its masses.
// Only where that fails is sigma used, and if that is nil, the error is ErrSigmaUnknown.
func OpenAny(ctx context.Context, path string, sigma *float64, o Options) (*Model, error) {
	return open(path, o, func() (*format.Model, error) { return geoloc.OpenFile(ctx, path, sigma) })
}

func open(path string, o Options, openFile func() (*format.Model, error)) (*Model, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	file, err := openFile()
	if err != nil {
		return nil, err
	}
	if o.Kernels == Precomputed && !file.Precomputed() {
		return nil, errors.Join(option.Errorf("the model stores no precomputed kernels: leave out {Kernels}, or add them with geokde convert"), file.Close())
	}
	shared, err := locate.Open(file, o.forRows())
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	m, err := newModel(path, shared, o, sync.OnceValue(shared.Close))
	if err != nil {
		return nil, errors.Join(err, shared.Close())
	}
	return m, nil
}

func newModel(path string, shared *locate.Model, o Options, closeModel func() error) (*Model, error) {
	locator, err := shared.NewLocator(o.forLocator())
	if err != nil {
		return nil, err
	}
	m := &Model{path: path, options: o, file: shared.File, locator: locator, close: closeModel}
	m.workers.New = func() any { return &worker{Worker: locator.NewWorker()} }
	return m, nil
}

// With returns the same open model, asked by other options. The two share the file and the rows, so it is cheap, and closing either
// closes both. Kernels, CacheMB, Beta and ScoreUnknown decide the rows: leave them zero, or as they were.
func (m *Model) With(o Options) (*Model, error) {
	was := &m.options
	o.Kernels, o.CacheMB, o.Beta = cmp.Or(o.Kernels, was.Kernels), cmp.Or(o.CacheMB, was.CacheMB), cmp.Or(o.Beta, was.Beta)
	o.ScoreUnknown = o.ScoreUnknown || was.ScoreUnknown
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.forRows() != was.forRows() || o.Kernels == Precomputed && !m.file.Precomputed() {
		return nil, option.Errorf("{Kernels}, {CacheMB}, {Beta} and {ScoreUnknown} are fixed when a model is opened: open it again to change them")
	}
	return newModel(m.path, m.locator.Model, o, m.close)
}

// Close frees the model. Calls under way, and later ones, return ErrClosed; so only the first Close does anything.
func (m *Model) Close() error { return m.close() }
