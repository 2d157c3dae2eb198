// Package rows hands out a model's rows: from the file, or made on demand into a bounded cache.
package rows

import (
	"fmt"
	"sync"
	"sync/atomic"

	"geokde/engine/internal/query"
	"geokde/format"
	"geokde/kernels"
)

// Maker appends the row that a word's observations give. It serves one goroutine.
type Maker func(dst []byte, o *format.Observations) []byte

// Source knows where each row lies. It is safe for concurrent use.
type Source struct {
	model    *format.Model
	newMaker func() (Maker, error)
	stored   int             // how many of the first rows are taken from the file
	arenas   [2][]byte       // the stored rows, and the cache
	places   []atomic.Uint64 // per row: its start, length and arena, once it is checked or made

	release func() error // nil without a cache
	used    atomic.Uint64
	readers sync.RWMutex // emptying the cache waits for those who hold its rows
}

const (
	inFile = iota
	inCache
)

// A place has the arena in its lowest bit, and above that the length and the start, in multiples of RowAlign.
const lengthBits = 26

func pack(arena, start, length uint64) uint64 {
	return (start/format.RowAlign<<lengthBits|length/format.RowAlign)<<1 | arena
}

// NewSource serves the rows in the model's file, unless onDemand. It makes the others as they are needed, and keeps up to cacheBytes of them.
func NewSource(model *format.Model, newMaker func() (Maker, error), onDemand bool, cacheBytes int) (_ *Source, err error) {
	s := &Source{model: model, newMaker: newMaker, places: make([]atomic.Uint64, model.RowCount())}
	if !onDemand {
		s.stored, s.arenas[inFile] = model.StoredRowCount(), model.StoredRows()
	}
	if s.stored < model.RowCount() {
		if s.arenas[inCache], s.release, err = format.Reserve(cacheBytes); err != nil {
			return nil, fmt.Errorf("reserving a row cache of %d MB (ask for a smaller one): %w", cacheBytes>>20, err)
		}
	}
	return s, nil
}

// Close frees the cache. No Reader may be in use.
func (s *Source) Close() error {
	if s.release == nil {
		return nil
	}
	return s.release()
}

// Reader gets rows for one goroutine, between Begin and End.
type Reader struct {
	*Source
	maker        Maker
	observations format.Observations
	made         []byte
	wanted       []uint64
	spilled      int // bytes of rows since Begin that the cache had no room for
}

// NewReader returns a reader of the source.
func (s *Source) NewReader() *Reader { return &Reader{Source: s} }

// Begin keeps the rows that follow valid until End, and readies the way to those of the queries.
func (r *Reader) Begin(queries []query.Query) {
	if r.release != nil {
		r.readers.RLock()
	}
	r.wanted = r.wanted[:0]
	for i := range queries {
		for _, term := range queries[i].Terms {
			r.wanted = append(r.wanted, 8*uint64(term.Row))
		}
	}
	kernels.Prefetch(r.places, r.wanted)
}

// End gives the rows back. A cache that has run full starts afresh: common
// words are back at once, and lookups need no bookkeeping.
func (r *Reader) End() {
	if r.release == nil {
		return
	}
	r.readers.RUnlock()
	if r.spilled == 0 {
		return
	}
	r.spilled = 0
	r.readers.Lock()
	defer r.readers.Unlock()
	if r.used.Load() > uint64(len(r.arenas[inCache])) {
		clear(r.places[r.stored:])
		r.used.Store(0)
	}
}

// Crowded reports that the rows since Begin have overflowed the cache by much: hold on to no more.
func (r *Reader) Crowded() bool { return r.spilled > 64<<20 }

// Ready is Row for the usual case, cheap enough to inline: nil if the row has yet to be checked or made.
func (r *Reader) Ready(row uint32) []byte {
	if int(row) < len(r.places) {
		if place := r.places[row].Load(); place != 0 {
			return r.arenas[place%2][place>>(lengthBits+1)*format.RowAlign:][:place>>1%(1<<lengthBits)*format.RowAlign]
		}
	}
	return nil
}

// Row returns a row, whose directory has been checked against its length.
func (r *Reader) Row(row uint32) ([]byte, error) {
	if data := r.Ready(row); data != nil {
		return data, nil
	}
	if int(row) < r.stored {
		return r.check(row)
	}
	return r.make(row)
}

func (r *Reader) check(row uint32) ([]byte, error) {
	start, end, err := r.model.CheckRow(row)
	if err != nil {
		return nil, err
	}
	r.places[row].Store(pack(inFile, start, end-start))
	return r.arenas[inFile][start:end], nil
}

// Make returns the row of observations that the model does not store. It is valid until the next call of the reader.
func (r *Reader) Make(o *format.Observations) (_ []byte, err error) {
	if r.maker == nil {
		if r.maker, err = r.newMaker(); err != nil {
			return nil, err
		}
	}
	r.made = r.maker(r.made[:0], o)
	return r.made, nil
}

func (r *Reader) make(row uint32) ([]byte, error) {
	if err := r.model.ReadObservations(&r.observations, row); err != nil {
		return nil, err
	}
	if _, err := r.Make(&r.observations); err != nil {
		return nil, err
	}
	length := uint64(len(r.made))
	end := r.used.Add(length)
	if end > uint64(len(r.arenas[inCache])) {
		r.spilled += len(r.made)
		return append([]byte(nil), r.made...), nil
	}
	cached := r.arenas[inCache][end-length : end]
	copy(cached, r.made)
	r.places[row].Store(pack(inCache, end-length, length))
	return cached, nil
}
