package jsonscan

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
