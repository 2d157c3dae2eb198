package jsonscan

import (
	"bytes"
	"encoding/json"
)

// IsStandardObject turns s to data, and reports whether that is one object without Python's NaN or Infinity.
func (s *Scanner) IsStandardObject(data []byte) bool {
	if s.Reset(data); at(data, 0) != '{' || s.Skip(0) != len(data) {
		return false
	}
	return !bytes.Contains(data, []byte("NaN")) && !bytes.Contains(data, []byte("Infinity")) || json.Valid(data)
}

// Member turns s to a valid object, and returns where the last value with a key is.
func (s *Scanner) Member(object []byte, key string) (found Span) {
	s.Reset(object)
	s.Members(Span{0, int32(len(object))}, func(name []byte, value Span) {
		if string(name) == key {
			found = value
		}
	})
	return found
}

// Members calls visit with each key, as it is written, and value of a valid object. An array's elements have no key.
func (s *Scanner) Members(span Span, visit func(key []byte, value Span)) {
	next := func(i int) (value Span, after int) {
		end := s.Skip(i)
		return Span{int32(i), int32(end)}, skipSpace(s.data, skipSpace(s.data, end)+1)
	}
	for i := skipSpace(s.data, int(span.Start)+1); i < int(span.End)-1; {
		var key []byte
		var value Span
		if s.data[span.Start] == '{' {
			value, i = next(i)
			key = s.data[value.Start+1 : value.End-1]
		}
		value, i = next(i)
		visit(key, value)
	}
}
