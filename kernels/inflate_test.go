package kernels

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomCode splits leaves at random, so that the code is complete and some of it is as long as can be.
func randomCode(random *rand.Rand, symbols int) []byte {
	lengths := []byte{1, 1}
	for len(lengths) < symbols {
		if i := withEdges(random, random.IntN(len(lengths)), len(lengths)-1); lengths[i] < longestCode {
			lengths[i]++
			lengths = append(lengths, lengths[i])
		}
	}
	random.Shuffle(symbols, func(i, j int) { lengths[i], lengths[j] = lengths[j], lengths[i] })
	return lengths
}

func TestInflateMatchesItsTwinOnRandomBits(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		stops := map[InflateStop]bool{}
		for range 300 {
			var codes BlockCodes
			if !codes.Set(randomCode(random, 288), randomCode(random, 32)) {
				t.Fatal("a complete code was refused")
			}
			size, history, bit := 1+random.IntN(600), withEdges(random, 32<<10, 0, 100), random.IntN(8)
			in := guarded(t, randomBytes(random, size+InflateInputSlack), atEnd)[:size]
			want := randomBytes(random, history+random.IntN(3000))
			got, gotBit, gotStop := codes.Inflate(guarded(t, want, atEnd)[:history], in, bit)
			written, wantBit, wantStop := inflateGo(want, history, in, bit, &codes)
			if stops[gotStop] = true; gotBit != wantBit || gotStop != wantStop || !bytes.Equal(got, want[:written]) {
				t.Fatalf("%d bytes, bit %d, stop %d; want %d, %d, %d", len(got), gotBit, gotStop, written, wantBit, wantStop)
			}
		}
		if len(stops) != 4 {
			t.Errorf("only the stops %v were reached", stops)
		}
	})
}

func TestCodesThatAreNoPrefixCodesAreRefused(t *testing.T) {
	for _, lengths := range [][]byte{{1, 1, 1}, {1, 2}, {2}, slices.Repeat([]byte{15}, 288)} {
		if new(BlockCodes).Set(lengths, nil) {
			t.Errorf("%v was accepted", lengths)
		}
	}
}
