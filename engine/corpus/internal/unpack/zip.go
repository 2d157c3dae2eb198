package unpack

import (
	"archive/zip"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"geokde/engine/corpus/internal/inflate"
	"geokde/engine/corpus/internal/workbook"
	"geokde/engine/internal/frame"
)

const (
	zipMember = "PK\x03\x04"
	zipEnd    = "PK\x05\x06"

	zipEncrypted   = 1 // flag
	zipMethodBzip2 = 12
)

var errEncrypted = errors.New("it is encrypted; unpack it with its password first")

// ErrOfficeFile is the fault of a document that is stored as a zip file.
var ErrOfficeFile = errors.New("office documents other than .xlsx are not supported; save the sheet as .xlsx, or as CSV UTF-8")

type zipArchive struct {
	name   string
	layers int
	files  []*zip.File
	all    []*zip.File
	sole   bool
}

func newZip(c *Content, name string, layers int) (Archive, error) {
	section, err := c.Section()
	if section == nil {
		return nil, err
	}
	var r *zip.Reader
	if err == nil {
		r, err = zip.NewReader(section, section.Size())
	}
	if r == nil {
		return &zipRemains{name: name, layers: layers, section: section, cause: err}, nil
	}
	r.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return inflate.NewReader(r) })
	r.RegisterDecompressor(zipMethodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	r.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	if workbook.Is(r.File) {
		return newSheets(r.File, name, layers)
	} else if slices.ContainsFunc(r.File, func(f *zip.File) bool { return f.Name == "[Content_Types].xml" || f.Name == "META-INF/manifest.xml" }) {
		return nil, ErrOfficeFile
	}
	files := slices.DeleteFunc(r.File, func(f *zip.File) bool { return !f.Mode().IsRegular() })
	files = WithoutSecondForms(files, func(f *zip.File) string { return f.Name })
	return &zipArchive{name: name, layers: layers, files: files, all: files, sole: len(files) == 1}, nil
}

func (a *zipArchive) Find(name string) (Entry, bool) {
	i := slices.IndexFunc(a.all, func(f *zip.File) bool {
		return strings.HasSuffix(name, path.Base(f.Name)) && memberName(a.name, f.Name) == name
	})
	if i < 0 {
		return Entry{}, false
	}
	return (&zipArchive{name: a.name, layers: a.layers, files: a.all[i:]}).Next()
}

func (a *zipArchive) Next() (Entry, bool) {
	if len(a.files) == 0 {
		return Entry{}, false
	}
	f := a.files[0]
	a.files = a.files[1:]
	return Entry{Name: memberName(a.name, f.Name), Sole: a.sole, layers: a.layers, open: func(c *Content) error {
		if f.Flags&zipEncrypted != 0 {
			return errEncrypted
		}
		r, err := f.Open()
		if errors.Is(err, zip.ErrAlgorithm) {
			return frame.Unsupported(fmt.Sprint("zip method ", f.Method))
		} else if err != nil {
			return err
		}
		c.onClose(func() { _ = r.Close() })
		c.Stream = &Stream{r: r}
		return nil
	}}, true
}
