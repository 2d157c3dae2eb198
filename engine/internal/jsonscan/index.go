package jsonscan

import (
	"math/bits"
	"slices"

	"geokde/kernels"
)

const (
	// A window's tokens should stay in a core's cache. It grows for a long record, up to a bound on memory.
	usualWindow   = 128 << 10
	largestWindow = 2 << 20

	stackSize = 2 * MaxDepth // a power of two, so that a mask stands in for a bounds check
)

// index holds the tokens of a window on the data. It checks the grammar for 64 tokens at a
// time, and pairs their brackets, so that a value that nobody wants is passed in one step.
type index struct {
	kernels.JSONTokens
	data       []byte
	start, end int  // of the window
	broken     bool // the tokens stop early, at a fault

	opens, closes, colons, commas, quotes kernels.Marks // of tokens

	closers          []uint32          // by the token that opens an object or array, the one that closes it
	checked, unknown int               // the tokens of the last sound value are from checked to just before unknown
	passed           int               // before this position, the index does not move
	stack            [stackSize]uint32 // by depth, the token that is open and its kind

	met met // outlasts the data
}

func (x *index) reset(data []byte) {
	x.data, x.start, x.end, x.passed = data, 0, 0, 0
	if !kernels.FastJSONTokens() {
		x.passed = len(data)
	}
}

// passOver notes that a value which ends at end was read without the index. So are the values inside it.
func (x *index) passOver(end int) int {
	x.passed = max(x.passed, end)
	return end
}

func (x *index) position(token uint32) int { return x.start + int(x.Starts[token]) }

// check returns the token of the object or array at i, if the index shows that it is sound.
func (x *index) check(i int) (token uint32, ok bool) {
	if i < x.passed || i < x.start || at(x.data, i)|0x20 != '{' {
		return 0, false
	}
	for size := usualWindow; ; size *= 4 {
		if first, found := x.find(i); found {
			sound, unfinished := x.checked <= first && first < x.unknown, false
			if !sound {
				sound, unfinished = x.checkValue(first)
			}
			if !unfinished || x.broken || x.end == len(x.data) {
				return uint32(first), sound
			}
			if x.start == i {
				size = max(size, 4*(x.end-x.start))
			}
		} else if x.start == i && i < x.end {
			return 0, false
		}
		if size > largestWindow {
			return 0, false
		}
		x.build(i, min(i+size, len(x.data)))
	}
}

// find fails if i is outside the window, or if a broken record before it has left it inside a string.
func (x *index) find(i int) (token int, found bool) {
	if i >= x.end {
		return 0, false
	}
	offset := uint32(i - x.start)
	for token := x.unknown; token < min(x.unknown+2, len(x.Starts)); token++ { // the next record, perhaps after a comma
		if x.Starts[token] == offset {
			return token, true
		}
	}
	return slices.BinarySearch(x.Starts, offset)
}

func (x *index) build(start, end int) {
	x.start, x.end, x.checked, x.unknown = start, end, 0, 0
	x.broken = !x.Scan(x.data[start:end])
	x.settleDoubts()
	kinds := x.Kinds
	x.opens, x.closes = kernels.MarkBytes(x.opens, kinds, '{', '[', '['), kernels.MarkBytes(x.closes, kinds, '}', ']', ']')
	x.colons, x.commas = kernels.MarkBytes(x.colons, kinds, ':', ':', ':'), kernels.MarkBytes(x.commas, kinds, ',', ',', ',')
	x.quotes = kernels.MarkBytes(x.quotes, kinds, '"', '"', '"')
	x.closers = slices.Grow(x.closers[:0], len(kinds))[:len(kinds)]
}

// settleDoubts turns each bad scalar into a token that the grammar refuses wherever a value may stand.
func (x *index) settleDoubts() {
	token := uint32(0)
	for _, doubt := range x.Doubts {
		for token = max(token, max(doubt.First, 1)-1); token < doubt.End; token++ {
			if isDelimiter(x.Kinds[token]) {
				continue
			}
			if end := skipScalar(x.data, x.position(token)); end >= 0 && isDelimiter(at(x.data, end)) || isLiteral(x.data[x.position(token):]) {
				continue
			}
			x.Kinds[token] = ':'
			if token > 0 && x.Kinds[token-1] == '"' { // where a colon may stand, it is a value that may not
				x.Kinds[token] = '0'
			}
		}
	}
}

func isDelimiter(c byte) bool {
	return c == ',' || c == '"' || c == ':' || c|0x20 == '{' || c|0x20 == '}' || isSpace(c)
}

func isLiteral(text []byte) bool {
	return (hasWord(text, 0, "null") || hasWord(text, 0, "true")) && isDelimiter(at(text, 4)) ||
		text[0] == 'f' && hasWord(text, 1, "alse") && isDelimiter(at(text, 5))
}

// checkValue checks the object or array that the token first opens, and fills in its closers.
func (x *index) checkValue(first int) (sound, unfinished bool) {
	var carry grammar
	depth, inObject := 0, uint64(0)
	x.checked, x.stack[0] = x.unknown, uint32(first)<<8
	for block, within := first/64, ^uint64(0)<<(first%64); block*64 < len(x.Kinds); block, within = block+1, ^uint64(0) {
		if left := len(x.Kinds) - block*64; left < 64 {
			within &= 1<<left - 1
		}
		opens, closes := x.opens.Block(block)&within, x.closes.Block(block)&within
		var last int
		if depth, inObject, last = x.pair(block*64, opens|closes, depth, uint64(int64(inObject)>>63)); depth < 0 {
			return false, false
		} else if depth == 0 {
			within &= 2<<(last%64) - 1
		}
		if carry.faults(within, opens, closes, x.colons.Block(block), x.commas.Block(block), x.quotes.Block(block), inObject) != 0 {
			return false, false
		}
		if depth == 0 {
			x.checked, x.unknown = first, last+1
			return true, false
		}
	}
	return false, true
}

// pair matches the brackets among 64 tokens, until the depth is 0; it is negative after a fault. It returns
// which tokens have an object as the innermost thing that is open after them, and the last bracket that it took.
func (x *index) pair(base int, brackets uint64, depth int, inObject uint64) (_ int, _ uint64, last int) {
	// Whether a bracket opens or closes is hard to predict, so each does the work of both.
	// In ASCII, an opening one has bit 1 set, its closing one is two after it, and a curly one has bit 5 set.
	kinds, closers := x.Kinds, x.closers[:len(x.Kinds)]
	for ; brackets != 0; brackets &= brackets - 1 {
		last = base + bits.TrailingZeros64(brackets)
		kind := uint32(kinds[last])
		opener, opening := x.stack[depth&(stackSize-1)], kind&2
		x.stack[(depth+1)&(stackSize-1)], closers[opener>>8] = uint32(last)<<8|kind, uint32(last)
		depth += int(opening) - 1
		if byte((opener+2)^kind)&byte(opening>>1-1) != 0 || depth > MaxDepth {
			return -1, 0, 0
		} else if depth == 0 {
			break
		}
		curly := -uint64(x.stack[depth&(stackSize-1)] >> 5 & 1)
		inObject ^= (inObject ^ curly) & (brackets | -brackets)
	}
	return depth, inObject, last
}

// grammar carries each set of tokens over to the next 64.
type grammar struct{ opens, beforeKeys, keys, valueEnds uint64 }

// following returns the tokens that follow one of a set.
func following(set uint64, carry *uint64) uint64 {
	next := set<<1 | *carry
	*carry = set >> 63
	return next
}

// faults returns the tokens, among those within a value, that stand where they may not.
func (g *grammar) faults(within, opens, closes, colons, commas, quotes, inObject uint64) uint64 {
	commas &= within
	keys := following((opens|commas)&inObject, &g.beforeKeys) &^ closes
	afterValue := following(within&^(opens|colons|commas|keys), &g.valueEnds)
	return within & (keys&^quotes |
		(colons ^ following(keys, &g.keys)) |
		afterValue&^(commas|closes) |
		commas&^afterValue |
		closes&^(afterValue|following(opens, &g.opens)))
}

// extract notes where the value at a token is, and the values that n names in it.
func (x *index) extract(token uint32, n *node, spans []Span) {
	var end int
	if kind := x.Kinds[token]; kind|0x20 == '{' {
		if kind == '{' && n.children != nil {
			x.extractMembers(token, n, spans)
		} else if kind == '[' && n.indexed {
			x.extractElements(token, n, spans)
		}
		end = x.position(x.closers[token]) + 1
	} else {
		for end = x.position(token + 1); x.data[end-1] <= ' '; {
			end--
		}
	}
	x.met.fill(spans, n.slot, Span{int32(x.position(token)), int32(end)})
}

func (x *index) extractMembers(object uint32, n *node, spans []Span) {
	window, starts, kinds, children := x.data[x.start:], x.Starts, x.Kinds, n.children
	for key, closer := int(object)+1, int(x.closers[object]); key < closer; key += 4 { // a key, a colon, a value and a comma
		end := starts[key+1] - 1
		for window[end] != '"' {
			end--
		}
		name := window[starts[key]+1 : end]
		if candidates := children[hash(name)]; candidates != nil {
			if child := candidates.find(name, spans); child != nil {
				x.extract(uint32(key+2), child, spans)
			}
		}
		if kinds[key+2]|0x20 == '{' {
			key = int(x.closers[key+2]) - 2
		}
	}
}

func (x *index) extractElements(array uint32, n *node, spans []Span) {
	for token, number := array+1, int64(0); token < x.closers[array]; token, number = token+2, number+1 {
		if child := n.element(number, spans); child != nil {
			x.extract(token, child, spans)
		}
		if x.Kinds[token]|0x20 == '{' {
			token = x.closers[token]
		}
	}
}
