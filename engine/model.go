// Package engine tells where a text was written, from its words.
//
// Open a model, or take the Starter, and call Locate for one post or LocateEach
// for whole files. Train makes a model from geotagged posts, and Evaluate
// measures one. A Model is safe for concurrent use.
package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"sync"

	"geokde/engine/internal/geolocfile"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/starter"
	"geokde/format"
)

// The errors that a model's methods may wrap.
var (
	ErrNotModel = format.ErrNotModel
	ErrVersion  = format.ErrVersion
	ErrDamaged  = format.ErrDamaged
	ErrChanged  = format.ErrChanged
	ErrClosed   = format.ErrClosed
)

// Model is an open model, with the options that it locates by.
type Model struct {
	path    string // empty for the starter
	options Options
	file    *format.Model
	locator *locate.Locator
	workers sync.Pool // for single posts
	close   func() error
}

// Open maps a model file. It reads little: the rest is checked as it is used.
func Open(path string, o Options) (*Model, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	return newModel(path, file, o)
}

// Starter opens the model that is built in. docs/starter.md tells what it knows and what it lacks.
func Starter(o Options) (*Model, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	file, err := starter.Open()
	if err != nil {
		return nil, err
	}
	return newModel("", file, o)
}

func openFile(path string) (*format.Model, error) {
	file, err := format.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the model's path, or make one with geokde train", err)
	}
	if errors.Is(err, ErrNotModel) && geolocfile.Is(path) {
		return nil, fmt.Errorf("%w: it is one of geoloc's; turn it into one with geokde convert MODEL -o NEW", err)
	}
	return file, err
}

func newModel(path string, file *format.Model, o Options) (*Model, error) {
	m := &Model{path: path, options: o, file: file}
	err := o.checkAgainst(file)
	if err == nil {
		m.locator, err = locate.New(file, o.forLocator())
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	m.workers.New = func() any { return &single{Worker: m.locator.NewWorker()} }
	m.close = sync.OnceValue(func() error { return errors.Join(file.Close(), m.locator.Close()) })
	return m, nil
}

// Close frees the model. Calls under way, and later ones, return ErrClosed; so only the first Close does anything.
func (m *Model) Close() error { return m.close() }

func isPaper(file *format.Model) bool { return file.Settings.Method == paper.Name }

func workersOr(workers int) int { return cmp.Or(workers, runtime.GOMAXPROCS(0)) }
