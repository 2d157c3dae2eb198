package kernels

import "strings"

// JSONTokens lists where the tokens of JSON start, after Langdale and Lemire, "Parsing gigabytes of JSON
// per second" (2019). A token is a bracket, a colon, a comma, a string, or a scalar: a run of other bytes.
type JSONTokens struct {
	Starts []uint32
	Kinds  []byte // the first byte of each
	// Doubts cover every scalar that is not true, false, null or a plain whole number, in order.
	Doubts []TokenRange

	masks []stringMasks
}

// stringMasks have a bit for each byte of a block. A string takes in its opening quote, and not its closing one.
type stringMasks struct{ outside, openings uint64 }

// TokenRange is the tokens from First-1, if there is one, to just before End.
type TokenRange struct{ First, End uint32 }

// FastJSONTokens reports whether Scan has vector code here. Without it, a parser is faster on its own.
func FastJSONTokens() bool { return fastJSONTokens() }

// Scan lists the tokens of data, which starts outside any string and is under 4 GiB. It stops before
// the first TextBlock with a bad escape or with a control character in a string, and reports whether there was none.
func (t *JSONTokens) Scan(data []byte) (clean bool) {
	room := len(data) + TextBlock // vectors are stored whole
	t.Starts, t.Kinds, t.Doubts = sized(t.Starts, room), sized(t.Kinds, room), sized(t.Doubts, room/TextBlock)
	// One pass could do both, but its chain of dependent steps would be too long for a CPU to overlap the blocks.
	t.masks = sized(t.masks, room/TextBlock)
	sound := min(len(data), TextBlock*jsonStrings(t.masks, data, jsonLookup))
	tokens, doubts := jsonTokens(t.Starts, t.Kinds, t.Doubts, t.masks, data[:sound], jsonLookup)
	t.Starts, t.Kinds, t.Doubts = t.Starts[:tokens], t.Kinds[:tokens], t.Doubts[:doubts]
	return sound == len(data)
}

// The class of a byte. Its low bits are a code if it can be part of a scalar.
const (
	scalarCode  = 0x0f
	hexDigit    = 0x10
	escapable   = 0x20
	punctuation = 0x40
)

// jsonTables check scalars without a loop: in the common ones, two bytes decide which may follow them.
type jsonTables struct {
	classes [128]byte // the last also stands for all bytes above ASCII
	allowed [128]byte // by pairOf two codes, the bits of the codes that may follow
	bits    [16]byte  // by code
}

// pairOf drops a bit of the first code. Pairs that this confuses differ in a byte that was in doubt already.
func pairOf(first, second byte) byte { return (first<<4 | second) & 0x7f }

var jsonLookup = func() *jsonTables {
	const coded, other = " trunlfa?se01", 8 // a byte's code is its place here; 1 stands for 1 to 9
	t := new(jsonTables)
	for c := range t.classes {
		t.classes[c] = other
		if code := strings.IndexByte(coded, byte(c)); code >= 0 {
			t.classes[c] = byte(code)
		}
	}
	change := func(chars string, keep, add byte) {
		for _, c := range chars {
			t.classes[c] = t.classes[c]&keep | add
		}
	}
	change("23456789", 0, t.classes['1'])
	change("\t\r\n\"", 0, 0)
	change("{}[]:,", 0, punctuation)
	change("0123456789abcdefABCDEF", 0xff, hexDigit)
	change(`"\/bfnrtu`, 0xff, escapable)

	code := func(c byte) byte { return t.classes[c] & scalarCode }
	for i, c := range []byte(" ruelas1") {
		t.bits[code(c)] = 1 << i
	}
	t.bits[code('0')] = t.bits[code('1')]
	for _, sample := range []string{" true ", " false ", " null ", " 0 ", " 1 ", " 10 ", " 11 ", " 100 ", " 101 ", " 110", " 1000", " 1010"} {
		for i := 2; i < len(sample); i++ {
			t.allowed[pairOf(code(sample[i-2]), code(sample[i-1]))] |= t.bits[code(sample[i])]
		}
	}
	return t
}()

// at returns a byte of data and its class. Spaces follow the end.
func (t *jsonTables) at(data []byte, i int) (c, class byte) {
	if i >= len(data) {
		return ' ', 0
	}
	return data[i], t.classes[min(data[i], 0x7f)]
}

// jsonStringsGo returns the number of blocks before the first with a fault.
func jsonStringsGo(masks []stringMasks, data []byte, t *jsonTables) (blocks int) {
	var inString, escaped bool
	for hexLeft := 0; blocks*TextBlock < len(data); blocks++ {
		masks[blocks] = stringMasks{}
		for i := range TextBlock {
			c, class := t.at(data, blocks*TextBlock+i)
			if escaped && class&escapable == 0 || hexLeft > 0 && class&hexDigit == 0 || inString && c < ' ' {
				return blocks
			}
			if hexLeft--; escaped && c == 'u' {
				hexLeft = 4
			}
			quote := c == '"' && !escaped
			inString, escaped = inString != quote, c == '\\' && !escaped
			masks[blocks].outside |= One(!inString) << i
			masks[blocks].openings |= One(quote && inString) << i
		}
	}
	return blocks
}

func jsonTokensGo(starts []uint32, kinds []byte, doubts []TokenRange, masks []stringMasks, data []byte, t *jsonTables) (tokens, doubted int) {
	var before, last byte // codes
	for block := 0; block*TextBlock < len(data); block++ {
		first, doubt := tokens, false
		for i := range TextBlock {
			c, class := t.at(data, block*TextBlock+i)
			class *= byte(masks[block].outside >> i & 1)
			code := class & scalarCode
			if masks[block].openings>>i&1 != 0 || class&punctuation != 0 || code != 0 && last == 0 {
				starts[tokens], kinds[tokens] = uint32(block*TextBlock+i), c
				tokens++
			}
			doubt = doubt || last != 0 && t.allowed[pairOf(before, last)]&t.bits[code] == 0
			before, last = last, code
		}
		if doubt {
			doubts[doubted] = TokenRange{uint32(first), uint32(tokens)}
			doubted++
		}
	}
	return tokens, doubted
}
