package jsonscan

// met is the set of slots that a scanner has ever filled. A file uses few of the paths that are looked for.
type met struct {
	has   []bool
	slots []Slot
}

// Met reports whether s has ever filled a slot, of any Paths.
func (s *Scanner) Met(slot Slot) bool {
	return int(slot) < len(s.index.met.has) && s.index.met.has[slot]
}

// MetCount returns the number of such slots. It only grows.
func (s *Scanner) MetCount() int { return len(s.index.met.slots) }

func (m *met) fill(spans []Span, slot Slot, span Span) {
	if spans[slot] = span; !m.has[slot] {
		m.has[slot], m.slots = true, append(m.slots, slot)
	}
}

func (m *met) clear(spans []Span) {
	if len(m.has) < len(spans) {
		m.has = append(m.has, make([]bool, len(spans)-len(m.has))...)
	}
	if len(m.slots) > len(spans)/8 {
		clear(spans)
		return
	}
	for _, slot := range m.slots {
		if int(slot) < len(spans) {
			spans[slot] = Span{}
		}
	}
}
