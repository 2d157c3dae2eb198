package format

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	"github.com/edsrzf/mmap-go"
)

// mapping keeps a model's bytes alive while they are in use.
type mapping struct {
	data   []byte
	file   *os.File // nil for a model in memory
	opened stamp
	users  sync.RWMutex
	closed bool
}

// stamp changes when a file is written to.
type stamp struct{ size, modified int64 }

func portableStampOf(file *os.File) (stamp, error) {
	info, err := file.Stat()
	if err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}, nil
}

// Open maps a model file. Close it when done.
func Open(path string) (*Model, error) {
	mapped, err := mapFile(path)
	if err != nil {
		return nil, err
	}
	m := &Model{mapping: mapped}
	if err := m.Use(m.parse); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), m.Close())
	}
	return m, nil
}

func mapFile(path string) (*mapping, error) {
	// Opening a pipe would block, so look first.
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		return nil, fmt.Errorf("%s: %w: it is empty, or not a regular file", path, ErrNotModel)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	m := &mapping{file: file}
	if m.opened, err = stampOf(file); err == nil {
		m.data, err = mmap.Map(file, mmap.RDONLY, 0)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("mapping %s: %w", path, err), file.Close())
	}
	adviseHugePages(m.data)
	return m, nil
}

// Use runs work, which may touch the model's bytes on this goroutine. If the
// file was cut or rewritten meanwhile, the work's results are void and Use
// returns ErrChanged, where the program would otherwise crash or go wrong.
func (m *mapping) Use(work func() error) (err error) {
	if !m.users.TryRLock() {
		return ErrClosed
	}
	defer m.users.RUnlock()
	if m.closed {
		return ErrClosed
	}
	if m.file == nil {
		return work()
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		panicked := recover()
		_, faulted := panicked.(interface{ Addr() uintptr })
		switch now, statErr := stampOf(m.file); {
		case statErr != nil:
			err = statErr
		case now != m.opened:
			err = fmt.Errorf("%s: %w", m.file.Name(), ErrChanged)
		case faulted:
			err = fmt.Errorf("%s: part of the model could not be read from its disk: %w", m.file.Name(), ErrDamaged)
		case panicked != nil:
			panic(panicked)
		}
	}()
	return work()
}

// Close waits for every Use under way, and unmaps the file. Closing twice is harmless.
func (m *mapping) Close() error {
	m.users.Lock()
	defer m.users.Unlock()
	if m.closed || m.file == nil {
		m.closed = true
		return nil
	}
	m.closed = true
	mapped := mmap.MMap(m.data)
	return errors.Join(mapped.Unmap(), m.file.Close())
}
