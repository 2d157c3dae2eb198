package unpack

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"geokde/engine/internal/frame"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// Files is a list of paths, seen as an archive. Reading fails once its context is done.
type Files struct {
	ctx   context.Context
	paths []string
	stdin io.Reader
	done  atomic.Int64
}

// NewFiles lists paths, of which Stdin stands for stdin.
func NewFiles(ctx context.Context, paths []string, stdin io.Reader) *Files {
	return &Files{ctx: ctx, paths: paths, stdin: stdin}
}

// Size returns the bytes in the files not yet listed, or 0 if one is a pipe.
func (f *Files) Size() (total int64) {
	for _, path := range f.paths {
		size, regular := f.size(path)
		if !regular {
			return 0
		}
		total += size
	}
	return total
}

// Done returns how many bytes have been read or passed over.
func (f *Files) Done() int64 { return f.done.Load() }

func (f *Files) size(path string) (size int64, regular bool) {
	stat := func() (os.FileInfo, error) { return os.Stat(path) }
	if path == Stdin {
		file, ok := f.stdin.(*os.File)
		if !ok {
			return 0, false
		}
		stat = file.Stat
	}
	info, err := stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// Find implements Finder. The file need not be among the paths, and does not count towards Done.
func (f *Files) Find(path string) (Entry, bool) {
	if _, regular := f.size(path); !regular {
		return Entry{}, false
	}
	return NewFiles(f.ctx, []string{path}, nil).Next()
}

// Next implements Archive.
func (f *Files) Next() (Entry, bool) {
	if len(f.paths) == 0 {
		return Entry{}, false
	}
	path := f.paths[0]
	f.paths = f.paths[1:]
	return Entry{Name: path, open: func(c *Content) error { return f.open(path, c) }}, true
}

func (f *Files) open(path string, c *Content) error {
	size, regular := f.size(path)
	if !regular {
		f.openPipe(path, c)
		return nil
	}
	file, _ := f.stdin.(*os.File)
	if path != Stdin {
		var err error
		if file, err = os.Open(path); err != nil {
			return err
		}
		c.onClose(func() { _ = file.Close() })
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	metered := &meteredFile{files: f, file: file, size: size}
	c.onClose(func() { metered.count(size) })
	c.setSection(io.NewSectionReader(metered, start, size-start))
	return nil
}

func (f *Files) openPipe(path string, c *Content) {
	ctx, cancel := context.WithCancel(f.ctx)
	c.onClose(cancel)
	p := newPipe(ctx, func() (io.ReadCloser, error) {
		if path == Stdin {
			return io.NopCloser(f.stdin), nil
		}
		return os.Open(path)
	})
	c.Stream = &Stream{r: meteredPipe{f, p}, pipe: p}
}

type meteredPipe struct {
	files *Files
	pipe  *pipe
}

func (m meteredPipe) Read(p []byte) (int, error) {
	n, err := m.pipe.Read(p)
	m.files.done.Add(int64(n))
	return n, err
}

type meteredFile struct {
	files *Files
	file  *os.File
	size  int64
	read  atomic.Int64
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.files.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.file.ReadAt(p, offset)
	m.count(int64(n))
	if errors.Is(err, io.EOF) && offset+int64(n) < m.size {
		err = frame.ErrShrank
	}
	return n, err
}

// count adds n bytes, up to the file's size: an archive's headers are read more than once.
func (m *meteredFile) count(n int64) {
	read := m.read.Add(n)
	m.files.done.Add(min(read, m.size) - min(read-n, m.size))
}
