package unpack

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"path"
)

const (
	tarBlock = 512
	// maxBuffered is the largest compressed member of a streamed tar that is set aside
	// in memory, so that it can be decompressed beside its neighbours.
	maxBuffered = 8 << 20
)

func isTar(block []byte) bool {
	if len(block) < tarBlock || bytes.IndexByte(block[:265], 0) < 0 {
		return false
	}
	if string(block[257:262]) == "ustar" {
		return true
	}
	// The oldest format has no magic, but a checksum and a size in octal.
	if block[0] == 0 || block[150]-'0' > 7 {
		return false
	}
	_, err := tar.NewReader(bytes.NewReader(block[:tarBlock])).Next()
	return err == nil
}

type tarArchive struct {
	name   string
	layers int
	input  tarInput
	reader *tar.Reader // nil where a header has to be searched for
	end    int64       // of the last member's data
	broken bool        // the input failed, and that has been reported
}

func newTar(c *Content, name string, layers int) *tarArchive {
	return &tarArchive{name: name, layers: layers, input: tarInput{stream: c.Stream, section: c.section}}
}

func (a *tarArchive) Next() (Entry, bool) {
	for !a.broken {
		header, err := a.nextHeader()
		switch {
		case errors.Is(err, io.EOF):
			return Entry{}, false
		case err != nil:
			a.broken = !errors.Is(err, tar.ErrHeader)
			return failedEntry(a.name, err), true
		case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
			return a.entry(header), true
		}
	}
	return Entry{}, false
}

// nextHeader reads on after a damaged header and after an end mark: archives may have
// been joined, and a checksum is only checked at the end of the compression around them.
func (a *tarArchive) nextHeader() (*tar.Header, error) {
	for {
		if a.reader == nil {
			if err := a.input.findHeader(); err != nil {
				return nil, err
			}
			a.reader = tar.NewReader(&a.input)
		}
		header, err := a.reader.Next()
		if header != nil {
			a.end = a.input.offset
			if !isSparse(header) {
				a.end += header.Size
			}
			return header, nil
		}
		a.reader = nil
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
		if a.input.offset < a.end+tarBlock { // no end mark
			return nil, io.ErrUnexpectedEOF
		}
	}
}

func isSparse(h *tar.Header) bool {
	return h.Typeflag == tar.TypeGNUSparse || h.PAXRecords["GNU.sparse.major"]+h.PAXRecords["GNU.sparse.size"] != ""
}

func (a *tarArchive) entry(header *tar.Header) Entry {
	e := Entry{Name: memberName(a.name, header.Name), layers: a.layers}
	if whole := a.input.section; whole != nil && !isSparse(header) && header.Size <= whole.Size()-a.input.offset {
		section := io.NewSectionReader(whole, a.input.offset, header.Size)
		e.open = func(c *Content) error { c.setSection(section); return nil }
		return e
	}
	member := &Stream{r: tarMember{a}}
	e.Exclusive = header.Size > maxBuffered || decompressorFor(member.Peek(magicSize)) == nil
	if !e.Exclusive {
		member.Peek(int(header.Size) + 1)
	}
	e.open = func(c *Content) error { c.Stream = member; return nil }
	return e
}

func memberName(archive, member string) string {
	return archive + path.Clean("/"+member)
}

type tarMember struct{ archive *tarArchive }

func (m tarMember) Read(p []byte) (int, error) {
	n, err := m.archive.reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		m.archive.broken = true
	}
	return n, err
}

// tarInput knows its offset, and lets the tar reader jump over members where the file allows it.
type tarInput struct {
	stream  *Stream
	section *io.SectionReader
	offset  int64
}

func (in *tarInput) Read(p []byte) (n int, err error) {
	if in.section != nil {
		n, err = in.section.ReadAt(p, in.offset)
	} else {
		n, err = in.stream.Read(p)
	}
	in.offset += int64(n)
	return n, err
}

func (in *tarInput) Seek(offset int64, whence int) (int64, error) {
	if in.section == nil || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	in.offset += offset
	return in.offset, nil
}

// findHeader advances to the next block that is a header.
func (in *tarInput) findHeader() error {
	stream := in.stream
	if in.section != nil {
		stream = &Stream{r: io.NewSectionReader(in.section, in.offset, in.section.Size()-in.offset)}
	}
	for {
		block := stream.Peek(tarBlock)
		if isTar(block) {
			return nil
		}
		if len(block) == 0 {
			return stream.err
		}
		stream.Discard(len(block))
		in.offset += int64(len(block))
	}
}
