package kernels

// TextBlock is how many bytes one TextMasks describes.
const TextBlock = 64

// ByteSet is a set of ASCII bytes, together with every byte above ASCII.
// Byte b is bit b>>4 of element b&15, the form that a vector shuffle looks up.
type ByteSet [16]byte

// NewByteSet returns the set of the ASCII bytes given and all bytes above ASCII.
func NewByteSet(ascii string) (set ByteSet) {
	for _, b := range []byte(ascii) {
		set[b&15] |= 1 << (b >> 4)
	}
	return set
}

// TextMasks has one bit per byte of a block, for each of two sets.
type TextMasks [2]uint64

// FoldASCII lower-cases the ASCII letters of text in place, and marks which of the
// resulting bytes are in each set. len(text) is a multiple of TextBlock.
func FoldASCII(masks []TextMasks, text []byte, sets *[2]ByteSet) {
	foldASCII(masks[:len(text)/TextBlock], text, sets)
}

func foldASCIIGo(masks []TextMasks, text []byte, sets *[2]ByteSet) {
	for block := range masks {
		var first, second uint64
		bytes := text[block*TextBlock:][:TextBlock]
		for i, b := range bytes {
			if b-'A' < 26 {
				b += 'a' - 'A'
				bytes[i] = b
			}
			first |= uint64(b>>7|sets[0][b&15]>>(b>>4)&1) << i
			second |= uint64(b>>7|sets[1][b&15]>>(b>>4)&1) << i
		}
		masks[block] = TextMasks{first, second}
	}
}
