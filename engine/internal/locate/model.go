// Package locate takes documents through a model: build the query, score, name the point.
package locate

import (
	"errors"
	"fmt"
	"io/fs"

	"geokde/engine/internal/adaptive"
	"geokde/engine/internal/geolocfile"
	"geokde/engine/internal/method"
	"geokde/engine/internal/paper"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/token"
	"geokde/engine/internal/toponym"
	"geokde/format"
)

// RowOptions are the choices that a model's rows depend on.
type RowOptions struct {
	OnDemand   bool // even if the model has rows
	CacheBytes int
	Variant    paper.Variant
}

// Model is a model file with its method and its rows: all that different ways of asking it share. It is safe for concurrent use.
type Model struct {
	File   *format.Model
	Method method.Method
	Source *rows.Source
	method.Traits

	gazetteer *toponym.Gazetteer
}

// DefaultCacheMB is the usual size of the row cache.
const DefaultCacheMB = 512

// OpenFile maps a model file, and names the remedy where it is missing or geoloc's.
func OpenFile(path string) (*format.Model, error) {
	file, err := format.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; check the model's path, or make one with geokde train", err)
	}
	if errors.Is(err, format.ErrNotModel) && geolocfile.Is(path) {
		return nil, fmt.Errorf("%w: it is one of geoloc's; turn it into one with geokde convert MODEL -o NEW", err)
	}
	return file, err
}

// Open prepares a model file.
func Open(file *format.Model, o RowOptions) (*Model, error) {
	m := &Model{File: file}
	if _, err := token.New(&file.Settings.Recipe); err != nil {
		return nil, err
	}
	err := file.Use(func() (err error) {
		if m.Method, err = LoadMethod(file, o.Variant); err != nil {
			return err
		}
		if m.gazetteer, err = toponym.Open(file); err != nil {
			return err
		}
		m.Traits = m.Method.Traits()
		m.Source, err = rows.NewSource(file, m.Method.NewMaker, o.OnDemand || o.Variant != paper.Variant{}, o.CacheBytes)
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// LoadMethod returns the method that a model names. A new method is added here. Call it within the model's Use.
func LoadMethod(file *format.Model, variant paper.Variant) (method.Method, error) {
	switch name := file.Settings.Method; {
	case name == paper.Name:
		return paper.Load(file, variant)
	case name != adaptive.Name:
		return nil, fmt.Errorf("the model uses method %q, which this release lacks; upgrade geokde", name)
	case variant != paper.Variant{}:
		return nil, adaptive.ErrPaperOption
	}
	return adaptive.Load(file)
}

// Close waits for work under way, and frees the file and the row cache.
func (m *Model) Close() error { return errors.Join(m.File.Close(), m.Source.Close()) }
