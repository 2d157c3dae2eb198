package unpack

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/flate"
)

// zipRemains walks the members of a zip file whose directory, which stands at its end,
// is lost. Zip libraries start from that directory, and so give up on a download that broke off.
type zipRemains struct {
	name    string
	layers  int
	section *io.SectionReader
	cause   error

	r        *bufio.Reader
	member   *Stream
	finished bool
}

// localHeader follows the signature in front of each member (APPNOTE.TXT, 4.3.7).
type localHeader struct {
	Version, Flags, Method, Time, Date uint16
	CRC, PackedSize, Size              uint32
	NameLength, ExtraLength            uint16
}

const (
	zipSizeFollows   = 8  // flag: a descriptor after the data holds the sizes
	maxZipDescriptor = 24 // bytes
)

func (a *zipRemains) Next() (Entry, bool) {
	for !a.finished {
		if a.member != nil && a.member.Err() != nil {
			break // the member has reported the damage
		}
		name, err := a.advance()
		if err != nil {
			a.finished = true
			return failedEntry(a.name, fmt.Errorf("the archive is cut short or damaged; get a whole copy (%w)", a.cause)), true
		}
		if !strings.HasSuffix(name, "/") {
			open := func(c *Content) error { c.Stream = a.member; return nil }
			return Entry{Name: memberName(a.name, name), Exclusive: true, layers: a.layers, open: open}, true
		}
	}
	return Entry{}, false
}

func (a *zipRemains) advance() (name string, err error) {
	if a.r == nil {
		a.r = bufio.NewReaderSize(a.section, compressedBuffer)
	} else if _, err := io.Copy(io.Discard, a.member); err != nil {
		return "", err
	}
	ahead, _ := a.r.Peek(maxZipDescriptor + len(zipMember))
	gap := strings.Index(string(ahead), zipMember)
	if gap < 0 {
		return "", zip.ErrFormat
	}
	_, _ = a.r.Discard(gap + len(zipMember))
	var h localHeader
	if err := binary.Read(a.r, binary.LittleEndian, &h); err != nil {
		return "", err
	}
	nameAndExtra := make([]byte, int(h.NameLength)+int(h.ExtraLength))
	if _, err := io.ReadFull(a.r, nameAndExtra); err != nil {
		return "", err
	}
	name = string(nameAndExtra[:h.NameLength])
	sized := h.Flags&zipSizeFollows == 0 && h.PackedSize != math.MaxUint32
	switch {
	case h.Flags&zipEncrypted != 0:
		return "", errEncrypted
	case h.Method == zip.Deflate:
		a.member = &Stream{r: flate.NewReader(a.r)}
	case h.Method == zip.Store && (sized || strings.HasSuffix(name, "/")):
		a.member = &Stream{r: &exactReader{io.LimitedReader{R: a.r, N: int64(h.PackedSize)}}}
	default:
		return "", zip.ErrAlgorithm
	}
	return name, nil
}

// exactReader fails if its input ends before the limit.
type exactReader struct{ limited io.LimitedReader }

func (r *exactReader) Read(p []byte) (int, error) {
	n, err := r.limited.Read(p)
	if errors.Is(err, io.EOF) && r.limited.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
