// Package format reads and writes the model file, which docs/format.md specifies.
//
// A file is a header, named sections, a checksum for every page of those, a
// table of contents and a footer. It is used in place: opening reads the
// settings and the cell columns, and any other page is checked at its first use.
//
// The file is stable between releases. This package's API is not: use package engine.
package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"geokde/kernels"
)

// Version is the format version that this package writes, and the newest that it reads.
const Version = 2

const (
	magic       = "\x89GEOKDE\n"
	headerBytes = 16 // magic, version, zero
	footerBytes = 24 // length of the body, number of sections, checksum
	nameBytes   = 24
	entryBytes  = nameBytes + 16 // name, offset, length
	pageBytes   = 16 << 10
	lineBytes   = kernels.LineBytes // sections and rows start on a cache line
)

// The errors that opening or using a model may wrap.
var (
	ErrNotModel = errors.New("not a geokde model")
	ErrVersion  = errors.New("unknown model format version")
	ErrDamaged  = errors.New("the model is damaged or cut short; copy or train it again")
	ErrChanged  = errors.New("the model file changed while in use; replace a model by renaming a new file over it")
	ErrClosed   = errors.New("the model is closed")
)

var little = binary.LittleEndian

// Section is an entry of the table of contents.
type Section struct {
	Name   string `json:"name"`
	Offset uint64 `json:"offset"`
	Bytes  uint64 `json:"bytes"`
}

// container is the layer of the file that knows nothing of models.
type container struct {
	version   int
	body      []byte // the header and the sections
	checksums []byte
	checked   []atomic.Uint32 // one bit per page
	sections  []Section
}

func damaged(what string, args ...any) error {
	return fmt.Errorf("%s: %w", fmt.Sprintf(what, args...), ErrDamaged)
}

func pageCount(bodyBytes uint64) uint64 { return (bodyBytes + pageBytes - 1) / pageBytes }

func parseContainer(file []byte) (*container, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return nil, ErrNotModel
	}
	if len(file) < headerBytes+footerBytes {
		return nil, damaged("header")
	}
	version := little.Uint32(file[len(magic):])
	if version < 1 || version > Version {
		return nil, fmt.Errorf("%w %d: this release reads versions 1 to %d; upgrade geokde, or copy the model again", ErrVersion, version, Version)
	}
	footer := file[len(file)-footerBytes:]
	size, bodyBytes, count := uint64(len(file)), little.Uint64(footer), little.Uint64(footer[8:])
	contents := bodyBytes + 8*pageCount(bodyBytes)
	if bodyBytes > size || count > size || contents+count*entryBytes+footerBytes != size ||
		xxhash.Sum64(file[contents:size-8]) != little.Uint64(footer[16:]) {
		return nil, damaged("table of contents")
	}
	c := &container{
		version:   int(version),
		body:      file[:bodyBytes:bodyBytes],
		checksums: file[bodyBytes:contents],
		checked:   make([]atomic.Uint32, pageCount(bodyBytes)/32+1),
	}
	for i := range count {
		entry := file[contents+i*entryBytes:]
		s := Section{string(bytes.TrimRight(entry[:nameBytes], "\x00")), little.Uint64(entry[nameBytes:]), little.Uint64(entry[nameBytes+8:])}
		if s.Offset%lineBytes != 0 || s.Offset > bodyBytes || s.Bytes > bodyBytes-s.Offset {
			return nil, damaged("section %q lies outside the file", s.Name)
		}
		c.sections = append(c.sections, s)
	}
	return c, nil
}

// section finds a section by name. One that is absent is empty.
func (c *container) section(name string) Section {
	for _, s := range c.sections {
		if s.Name == name {
			return s
		}
	}
	return Section{Name: name}
}

// read returns the bytes of a section from start to end, checked.
func (c *container) read(s Section, start, end uint64) ([]byte, error) {
	if start > end || end > s.Bytes {
		return nil, damaged("section %s: an offset is out of range", s.Name)
	}
	start, end = s.Offset+start, s.Offset+end
	for page := start / pageBytes; page*pageBytes < end; page++ {
		if !c.isChecked(page) && !c.check(page) {
			return nil, damaged("section %s: wrong checksum near byte %d", s.Name, page*pageBytes)
		}
	}
	return c.body[start:end:end], nil
}

func (c *container) readAll(name string) ([]byte, error) {
	s := c.section(name)
	return c.read(s, 0, s.Bytes)
}

// record returns the bounds of the i-th record, from a section of 64-bit offsets.
func (c *container) record(offsets Section, i uint32) (start, end uint64, err error) {
	pair, err := c.read(offsets, 8*uint64(i), 8*uint64(i)+16)
	if err != nil {
		return 0, 0, err
	}
	return little.Uint64(pair), little.Uint64(pair[8:]), nil
}

func (c *container) isChecked(page uint64) bool {
	return c.checked[page/32].Load()>>(page%32)&1 != 0
}

func (c *container) check(page uint64) bool {
	data := c.body[page*pageBytes:]
	if xxhash.Sum64(data[:min(len(data), pageBytes)]) != little.Uint64(c.checksums[8*page:]) {
		return false
	}
	c.checked[page/32].Or(1 << (page % 32))
	return true
}

// containerWriter writes a container front to back. The first error sticks, and finish returns it.
type containerWriter struct {
	write     func([]byte) (int, error)
	pending   []byte
	written   uint64
	checksums []byte
	sections  []Section
	err       error
}

// writeBytes is a multiple of the huge page size: writes that large let the
// page cache hold the file in huge pages, which spares readers TLB misses.
const writeBytes = 4 << 20

func (w *containerWriter) position() uint64 { return w.written + uint64(len(w.pending)) }

// begin starts a section, which add then extends.
func (w *containerWriter) begin(name string) {
	if w.position() == 0 {
		w.pending = little.AppendUint64([]byte(magic), Version)
	}
	w.append(make([]byte, -w.position()%lineBytes))
	w.sections = append(w.sections, Section{Name: name, Offset: w.position()})
}

func (w *containerWriter) add(data []byte) {
	w.sections[len(w.sections)-1].Bytes += uint64(len(data))
	w.append(data)
}

func (w *containerWriter) append(data []byte) {
	for len(data) > 0 {
		n := min(len(data), writeBytes-len(w.pending))
		w.pending, data = append(w.pending, data[:n]...), data[n:]
		if len(w.pending) == writeBytes {
			w.flush()
		}
	}
}

func (w *containerWriter) flush() {
	for rest := w.pending; len(rest) > 0; rest = rest[min(len(rest), pageBytes):] {
		w.checksums = little.AppendUint64(w.checksums, xxhash.Sum64(rest[:min(len(rest), pageBytes)]))
	}
	if w.err == nil {
		_, w.err = w.write(w.pending)
	}
	w.written, w.pending = w.position(), w.pending[:0]
}

// finish writes all that follows the sections, and returns the size of the file.
func (w *containerWriter) finish() (int64, error) {
	w.flush()
	tail := w.checksums
	for _, s := range w.sections {
		tail = append(append(tail, s.Name...), make([]byte, nameBytes-len(s.Name))...)
		tail = little.AppendUint64(little.AppendUint64(tail, s.Offset), s.Bytes)
	}
	tail = little.AppendUint64(little.AppendUint64(tail, w.written), uint64(len(w.sections)))
	tail = little.AppendUint64(tail, xxhash.Sum64(tail[len(w.checksums):]))
	if w.err == nil {
		_, w.err = w.write(tail)
	}
	return int64(w.written) + int64(len(tail)), w.err
}
