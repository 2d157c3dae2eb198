// Package unpack opens files, pipes and archive members, and takes off their
// compression. It recognizes everything by content.
package unpack

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

const (
	// MaxLayers bounds how many archives and compressions may wrap one another.
	MaxLayers = 8
	// maxSpool bounds the temporary copy of a packed or piped zip or Parquet file.
	maxSpool = 32 << 30

	magicSize = 512
)

// Entry is a file or an archive member that has not been opened yet.
type Entry struct {
	Name string
	// Exclusive says that the entry reads from its archive's own stream: the
	// archive must not be advanced until the entry is closed.
	Exclusive bool
	// Sole says that its archive holds nothing else.
	Sole bool
	// Sheet says that it is a sheet of a workbook, as CSV.
	Sheet bool

	layers int
	open   func(*Content) error
}

func failedEntry(name string, err error) Entry {
	return Entry{Name: name, open: func(*Content) error { return err }}
}

// Archive lists its members in order. Damage is listed as an entry that fails to open.
type Archive interface {
	Next() (Entry, bool)
}

// Finder is an Archive that can open a member by its Entry.Name, out of turn and from any goroutine.
type Finder interface {
	Find(name string) (Entry, bool)
}

// Content is an opened entry: an archive, or else plain bytes.
type Content struct {
	Archive Archive
	*Stream

	section *io.SectionReader // the same bytes as Stream, if they can be read at random
	closers []func()
}

// Open opens e and decompresses it. The content must stay open as long as any of its members is.
func (e Entry) Open() (*Content, error) {
	c := new(Content)
	err := e.open(c)
	if err == nil {
		err = c.unwrap(e.Name, e.layers)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Content) unwrap(name string, layers int) (err error) {
	for ; layers <= MaxLayers; layers++ {
		head := c.Peek(magicSize)
		decompress := decompressorFor(head)
		switch {
		case decompress != nil:
			r, err := decompress(c)
			if err != nil {
				return err
			}
			c.Stream, c.section = c.through(r), nil
		case isTar(head):
			c.Archive = newTar(c, name, layers+1)
			return nil
		case bytes.HasPrefix(head, []byte(zipMember)), bytes.HasPrefix(head, []byte(zipEnd)):
			c.Archive, err = newZip(c, name, layers+1)
			return err
		default:
			return nil
		}
	}
	return fmt.Errorf("more than %d archives and compressions inside one another; unpack the outer ones first", MaxLayers)
}

func (c *Content) setSection(s *io.SectionReader) {
	c.section, c.Stream = s, &Stream{r: io.NewSectionReader(s, 0, s.Size())}
}

func (c *Content) onClose(f func()) { c.closers = append(c.closers, f) }

// Close releases the files and decoders behind c.
func (c *Content) Close() {
	for _, release := range slices.Backward(c.closers) {
		release()
	}
	c.closers = nil
}

// Section gives random access to the content, through a temporary copy if need be.
// If the content breaks off, it returns the error along with what came before.
func (c *Content) Section() (*io.SectionReader, error) {
	if c.section != nil {
		return c.section, nil
	}
	f, err := os.CreateTemp("", "geokde-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary copy; set TMPDIR or unpack the file first: %w", err)
	}
	// Where an open file can be unlinked, even a killed run leaves nothing behind.
	unlinked := os.Remove(f.Name()) == nil
	c.onClose(func() {
		_ = f.Close()
		if !unlinked {
			_ = os.Remove(f.Name())
		}
	})
	size, err := io.CopyN(f, c.Stream, maxSpool+1)
	switch {
	case err == nil:
		return nil, fmt.Errorf("a packed or piped zip or Parquet file may be %d GiB at most; save it as a file of its own", maxSpool>>30)
	case errors.Is(err, io.EOF):
		err = nil
	}
	return io.NewSectionReader(f, 0, size), err
}
