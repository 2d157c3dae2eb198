package unpack

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// BOM is the byte-order mark in UTF-8.
const BOM = "\xef\xbb\xbf"

// Text returns s as UTF-8 without a byte-order mark, and with a line feed at the end of
// its lines, as far as its first sampleSize bytes tell. A mark overrides enc; nil means UTF-8.
func (s *Stream) Text(enc encoding.Encoding, sampleSize int) *Stream {
	head := s.Peek(4)
	has := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	switch {
	case has(BOM):
		s.Discard(len(BOM))
		enc = nil
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		enc = utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case has("\xff\xfe"), has("\xfe\xff"):
		enc = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	if enc != nil {
		s = s.through(enc.NewDecoder().Reader(s))
	}
	if endsLinesWithReturn(s.Peek(sampleSize)) {
		s = s.through(returnsAsLineFeeds{s})
	}
	return s
}

// endsLinesWithReturn recognizes Excel's "CSV (Macintosh)", whose cells may still hold line feeds.
func endsLinesWithReturn(sample []byte) bool {
	first := bytes.IndexAny(sample, "\r\n")
	if first < 0 || sample[first] != '\r' || bytes.Contains(sample, []byte("\r\n")) {
		return false
	}
	return !bytes.HasSuffix(sample, []byte("\n")) || bytes.Count(sample, []byte("\r")) > bytes.Count(sample, []byte("\n"))
}

type returnsAsLineFeeds struct{ r io.Reader }

func (r returnsAsLineFeeds) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
