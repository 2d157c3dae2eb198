package kernels

import (
	"math/rand/v2"
	"testing"
)

func TestFoldASCIIByHand(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		text, masks := make([]byte, TextBlock), make([]TextMasks, 1)
		copy(text, "@AZ[ aÉ")
		FoldASCII(masks, text, &[2]ByteSet{NewByteSet("a@"), NewByteSet("Z ")})
		equal(t, "text", text, []byte("@az[ aÉ"))
		equal(t, "masks", masks, []TextMasks{{0b11100011, 0b11010000}})
	})
}

func TestFoldASCII(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, blocks := range []int{0, 1, 2, 3, 4, 5, 1600} {
			sets := guarded(t, generate(2, func() ByteSet { return ByteSet(randomBytes(random, 16)) }), atEnd)
			wantText, wantMasks := randomBytes(random, blocks*TextBlock), make([]TextMasks, blocks)
			stale := generate(blocks, func() TextMasks { return TextMasks{random.Uint64(), random.Uint64()} })
			text, masks := guarded(t, wantText, atEnd), guarded(t, stale, atEnd)
			FoldASCII(masks, text, (*[2]ByteSet)(sets))
			foldASCIIGo(wantMasks, wantText, (*[2]ByteSet)(sets))
			equal(t, "text", text, wantText)
			equal(t, "masks", masks, wantMasks)
		}
	})
}

func BenchmarkFoldASCII(b *testing.B) {
	sets := [2]ByteSet{NewByteSet("abcdefghijklmnopqrstuvwxyz"), NewByteSet("@#")}
	for _, n := range []int{128, 100 << 10} {
		text, masks := randomBytes(seeded(), n), make([]TextMasks, n/TextBlock)
		benchmarkISAs(b, n, func() { FoldASCII(masks, text, &sets) })
	}
}
