package jsonscan

import (
	"bytes"
	"errors"
	"fmt"

	"geokde/engine/internal/frame"
)

var (
	errCutOff    = errors.New("the JSON record is cut off")
	errNotObject = errors.New("this is not a JSON object")
	errTooDeep   = errors.New("the JSON record nests deeper than the limit of 512 levels")
)

// NextRecord passes over what may stand between records: space, commas, the brackets
// of an array around them, and byte-order marks. It counts the blank lines among that.
func (s *Scanner) NextRecord(i int) (start, blankLines int) {
	for blank := i == 0 || s.data[i-1] == '\n'; i < len(s.data); i++ {
		switch c := s.data[i]; {
		case c == '\n':
			if blank {
				blankLines++
			}
			blank = true
		case isSpace(c):
		case c == ',', c == ']', c == ';', c == '\x1e', c == '[' && s.opensList(i):
			blank = false
		case c == 0xef && bytes.HasPrefix(s.data[i:], []byte("\xef\xbb\xbf")):
			i += 2
		default:
			return i, blankLines
		}
	}
	return i, blankLines
}

func (s *Scanner) opensList(i int) bool {
	i = skipSpace(s.data, i+1)
	return i == len(s.data) || s.data[i] == '{' || s.data[i] == ']'
}

// Fault says what is wrong at position fault, in the record that lies between start and end.
func (s *Scanner) Fault(start, fault, end int) error {
	switch {
	case s.data[start] != '{':
		return errNotObject
	case fault >= end || s.data[fault] == '\n' || s.data[fault] == '\r':
		return errCutOff
	case fault == s.tooDeepAt:
		return errTooDeep
	}
	return fmt.Errorf("the JSON record is broken at %q", s.data[max(start, fault-12):min(end, fault+12)])
}

// Resume returns where reading goes on after the record at start, which is broken at fault.
// It is not sure if more data could change that.
func (s *Scanner) Resume(start, fault int, inArray bool) (next int, sure bool) {
	line, size := frame.Line(s.data[start:])
	if opensPretty(line) {
		return s.nextOutdented(start + size)
	}
	if lineEnd := start + len(line); line[0] == '{' || line[0] == 0 {
		if next, end := s.appended(start, min(fault, lineEnd), lineEnd); next > 0 {
			return next, end < len(s.data)
		}
		if next, found := s.nextInLine(start, max(start+1, min(fault, lineEnd)-1), lineEnd, inArray); found {
			return next, true
		}
	}
	return start + size, s.data[start+size-1] == '\n'
}

func opensPretty(line []byte) bool { return string(bytes.TrimRight(line, " \t")) == "{" }

// nextOutdented finds the next object that opens to the left of the members that start at i.
func (s *Scanner) nextOutdented(i int) (int, bool) {
	members := -1
	for line := range bytes.Lines(s.data[i:]) {
		left := skipSpace(line, 0)
		outside := left < max(1, members) || members < 0
		if members < 0 && left < len(line) {
			members = left
		}
		if outside {
			if at(line, left) == '{' {
				return i, true
			}
			if bytes.HasPrefix(line[left:], []byte("}, {")) {
				return i + left + 1, true
			}
		}
		i += len(line)
	}
	return i, false
}

// appended finds a whole record that a restarted collector wrote straight after a cut-off one.
// It returns where that starts and ends, or zeros.
func (s *Scanner) appended(start, fault, lineEnd int) (int, int) {
	fault = lineEnd - len(bytes.TrimLeft(s.data[fault:lineEnd], "\x00")) // a crash can leave zeros between them
	for i := max(start+1, fault-2); i <= fault; i++ {
		if at(s.data, i) != '{' || at(s.data, i+1) != '"' {
			continue
		}
		if end := s.Skip(i); end >= 0 && end <= lineEnd {
			if end = skipSpace(s.data[:lineEnd], end); end == lineEnd || s.data[end] == '{' {
				return i, end
			}
		}
	}
	return 0, 0
}

// nextInLine finds the next of many records on one line, by its having the same first key.
func (s *Scanner) nextInLine(start, i, lineEnd int, inArray bool) (int, bool) {
	colon := bytes.IndexByte(s.data[start:lineEnd], ':')
	if colon < 0 {
		return 0, false
	}
	for opening := s.data[start : start+colon+1]; ; i++ {
		offset := bytes.Index(s.data[i:lineEnd], opening)
		if offset < 0 {
			return 0, false
		}
		i += offset
		before := bytes.TrimRight(s.data[start:i], " ")
		if bytes.HasSuffix(before, []byte("}")) || inArray && bytes.HasSuffix(before, []byte("},")) {
			return i, true
		}
	}
}

// Cutter is the frame.Cutter for objects on lines, pretty-printed, joined, or in an array.
type Cutter struct {
	InArray bool
	scanner Scanner
}

// Cut implements frame.Cutter. In an array it holds the last record back, so that
// the last chunk can tell whether the array was closed.
func (c *Cutter) Cut(data []byte) int {
	sure := 0
	if !c.InArray {
		if sure = lastSureStart(data); sure > 0 && data[len(data)-1] != '\n' {
			return sure
		}
	}
	return sure + c.walk(data[sure:])
}

// lastSureStart finds a record's start without parsing: only between records can an
// object follow another without a comma.
func lastSureStart(data []byte) int {
	const stride = 512 // only the forward search is vectorized
	for end := len(data); ; {
		for end > stride && bytes.IndexByte(data[end-stride:end], '\n') < 0 {
			end -= stride
		}
		if end = bytes.LastIndexByte(data[:end], '\n'); end < 0 {
			return 0
		}
		if at(data, end+1) == '{' && bytes.HasSuffix(bytes.TrimRight(data[:end], " \t\r\n"), []byte("}")) {
			return end + 1
		}
	}
}

func (c *Cutter) walk(data []byte) (cut int) {
	s := &c.scanner
	s.Reset(data)
	for i := 0; ; {
		start, _ := s.NextRecord(i)
		if start == len(data) && c.InArray && i > 0 {
			return cut
		}
		// A cut falls at the start of a line or of a record, so that blank lines look the same after it.
		if line := bytes.LastIndexByte(data[i:start], '\n'); line >= 0 {
			cut = i + line + 1
		} else if start < len(data) {
			cut = i
		}
		if start == len(data) {
			return cut
		}
		fault := start
		if data[start] == '{' {
			if i = s.Skip(start); i >= 0 {
				continue
			}
			if fault = ^i; fault+len(`\u0000`) > len(data) && data[len(data)-1] != '\n' || fault == len(data) {
				return cut
			}
		}
		var sure bool
		if i, sure = s.Resume(start, fault, c.InArray); !sure {
			return cut
		}
	}
}

// Skipper implements frame.Cutter. It follows brackets where a line's end does not end the record.
func (c *Cutter) Skipper(start []byte) func([]byte) int {
	first, _ := frame.Line(bytes.TrimLeft(start, " \t\r\n,["))
	pretty := opensPretty(first)
	if !pretty && !c.InArray {
		return frame.Lines{}.Skipper(start)
	}
	var depth int
	var inString, escaped bool
	var previous byte
	return func(piece []byte) int {
		for i, b := range piece {
			switch {
			case b == '\n' && !pretty && depth > 0:
				return i + 1
			case b == '{' && previous == '\n' && depth > 0:
				return i
			case escaped:
				escaped = false
			case inString:
				inString, escaped = b != '"' && b != '\n', b == '\\'
			case b == '"':
				inString = true
			case b == '{':
				depth++
			case b == '}':
				if depth--; depth <= 0 {
					if rest, size := frame.Line(piece[i+1:]); len(rest) == 0 {
						return i + 1 + size // its line end is no blank line
					}
					return i + 1
				}
			}
			previous = b
		}
		return -1
	}
}
