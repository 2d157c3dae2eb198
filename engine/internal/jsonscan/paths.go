package jsonscan

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Span is the place of a value in the scanner's data. The zero Span means absent.
type Span struct{ Start, End int32 }

// Found reports whether the value was there.
func (s Span) Found() bool { return s.End != 0 }

// Slot is the index of a path's Span in what Extract fills.
type Slot int32

// Paths is a set of dotted paths to pick out. The zero value is empty.
type Paths struct {
	root  node
	slots int
}

type node struct {
	slot     Slot
	children *[256]*spelling // by hash; nil for a leaf
	indexed  bool            // some child is an index into an array
}

// spelling is one way to write the key of a node.
type spelling struct {
	key  []byte
	node *node
	next *spelling // with the same hash
}

func hash(key []byte) uint8 {
	if len(key) == 0 {
		return 0
	}
	return uint8(len(key))*29 + (key[0]|0x20)*7 + (key[len(key)-1]|0x20)*53
}

// Slots returns how many Spans Extract needs.
func (p *Paths) Slots() int { return p.slots + 1 }

// Add returns the slot of path. A number in it is an index into an array, and the case
// of ASCII letters does not matter. The path also matches a key that has the dots in it, as flattened records do.
func (p *Paths) Add(path string) Slot {
	n := &p.root
	for key := range strings.SplitSeq(path, ".") {
		n = p.child(n, key)
	}
	if strings.Contains(path, ".") {
		p.child(&p.root, path).slot = n.slot
	}
	return n.slot
}

func (p *Paths) child(parent *node, key string) *node {
	if parent.children == nil {
		parent.children = new([256]*spelling)
	}
	for s := parent.children[hash([]byte(key))]; s != nil; s = s.next {
		if string(s.key) == key {
			return s.node
		}
	}
	p.slots++
	n := &node{slot: Slot(p.slots)}
	spellings := [][]byte{[]byte(key)}
	if utf8.RuneCountInString(key) < len(key) {
		spellings = append(spellings, escaped(key))
	}
	for _, spelt := range spellings {
		first := &parent.children[hash(spelt)]
		*first = &spelling{spelt, n, *first}
	}
	parent.indexed = parent.indexed || strings.Trim(key, "0123456789") == ""
	return n
}

// escaped spells key in ASCII, as Python writes it.
func escaped(key string) (out []byte) {
	for _, unit := range utf16.Encode([]rune(key)) {
		if unit < 0x80 {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// find returns the node for key among the spellings from s on.
// A key in other letter case does not displace an earlier value.
func (s *spelling) find(key []byte, spans []Span) (found *node) {
	for ; s != nil; s = s.next {
		if len(s.key) != len(key) {
			continue
		}
		if string(s.key) == string(key) {
			return s.node
		}
		if s.key[0]|0x20 == key[0]|0x20 && !spans[s.node.slot].Found() && bytes.EqualFold(s.key, key) {
			found = s.node
		}
	}
	return found
}

func (n *node) element(index int64, spans []Span) *node {
	var buffer [20]byte
	key := strconv.AppendInt(buffer[:0], index, 10)
	return n.children[hash(key)].find(key, spans)
}

// Extract checks the value at i, and notes in spans where the values at paths are.
// The spans are empty, or as s has left them.
func (s *Scanner) Extract(i int, paths *Paths, spans []Span) int {
	s.index.met.clear(spans)
	if token, ok := s.index.check(i); ok {
		s.index.extract(token, &paths.root, spans)
		return int(spans[0].End)
	}
	s.markStops()
	return s.index.passOver(s.extract(i, &paths.root, spans, 0))
}

func (s *Scanner) extract(i int, n *node, spans []Span, depth int) (end int) {
	switch c := at(s.data, i); {
	case c == '{' && n.children != nil:
		end = s.extractMembers(i, n, spans, depth+1)
	case c == '[' && n.indexed:
		end = s.extractElements(i, n, spans, depth+1)
	default:
		end = s.skip(i, depth)
	}
	if end >= 0 {
		s.index.met.fill(spans, n.slot, Span{int32(i), int32(end)})
	}
	return end
}

func (s *Scanner) extractMembers(i int, n *node, spans []Span, depth int) int {
	data, stops := s.data, s.stops
	if i = skipSpace(data, i+1); at(data, i) == '}' {
		return i + 1
	}
	for {
		if at(data, i) != '"' {
			return ^i
		}
		start := i + 1
		if i = stops.Next(start); at(data, i) != '"' {
			return ^i
		}
		var child *node
		if candidates := n.children[hash(data[start:i])]; candidates != nil {
			child = candidates.find(data[start:i], spans)
		}
		if i = skipSpace(data, i+1); at(data, i) != ':' {
			return ^i
		}
		switch i = skipSpace(data, i+1); {
		case child != nil:
			i = s.extract(i, child, spans, depth)
		case at(data, i) == '"':
			if i = stops.Next(i + 1); at(data, i) != '"' {
				return ^i
			}
			i++
		case hasWord(data, i, "null"):
			i += 4
		default:
			i = s.skip(i, depth)
		}
		if i < 0 {
			return i
		}
		switch i = skipSpace(data, i); at(data, i) {
		case ',':
			i = skipSpace(data, i+1)
		case '}':
			return i + 1
		default:
			return ^i
		}
	}
}

func (s *Scanner) extractElements(i int, n *node, spans []Span, depth int) int {
	index := int64(0)
	return s.Elements(i, func(i int) int {
		child := n.element(index, spans)
		if index++; child == nil {
			return s.skip(i, depth)
		}
		return s.extract(i, child, spans, depth)
	})
}

// Elements calls parse with the position of each element of the array at i.
func (s *Scanner) Elements(i int, parse func(i int) int) int {
	if i = skipSpace(s.data, i+1); at(s.data, i) == ']' {
		return i + 1
	}
	for {
		if i = parse(i); i < 0 {
			return i
		}
		switch i = skipSpace(s.data, i); at(s.data, i) {
		case ',':
			i = skipSpace(s.data, i+1)
		case ']':
			return i + 1
		default:
			return ^i
		}
	}
}

// Bytes returns a value as it is written.
func (s *Scanner) Bytes(span Span) []byte { return s.data[span.Start:span.End] }

// Kind returns the first byte of a value, or 0 if it is absent.
func (s *Scanner) Kind(span Span) byte {
	if !span.Found() {
		return 0
	}
	return s.data[span.Start]
}
