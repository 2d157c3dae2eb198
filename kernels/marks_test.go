package kernels

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomJSON is pieces of JSON in any order, half of the time with one byte changed.
func randomJSON(random *rand.Rand) (data []byte) {
	pieces := []string{"a", "u", "é", `"`, " ", `\\`, `\"`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u09aF`, `\uAf80`, "{", "]", ":", ",", "true,", "false", "null ", "0", "19"}
	if random.IntN(4) == 0 {
		pieces = []string{"[", ",", "1,", "\n", "\x1f"}
	}
	for range random.IntN(200) {
		data = append(data, pieces[random.IntN(len(pieces))]...)
	}
	if random.IntN(2) == 1 && len(data) > 0 {
		data[random.IntN(len(data))] = withEdges(random, byte(random.Uint32()), '\\', '\n')
	}
	return data
}

func TestBlocksAreMarkedLikeSingleBytes(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for range 1000 {
			data := guarded(t, randomJSON(random), atEnd)
			want := Marks(nil).sizedFor(data)
			room := guarded(t, want, atEnd)
			markStringEndsGo(want, data, 0)
			equal(t, "ends of strings", MarkStringEnds(room, data), want)
			if lines, ascii := CountLines(data); lines != bytes.Count(data, []byte("\n")) || ascii == slices.ContainsFunc(data, func(c byte) bool { return c > 0x7f }) {
				t.Fatalf("%q: %d lines, ASCII %v", data, lines, ascii)
			}
			markBytesGo(want, data, 0, '"', '\n', 0xa9)
			equal(t, "bytes", MarkBytes(room, data, '"', '\n', 0xa9), want)
		}
	})
}

func TestNextCrossesLongGaps(t *testing.T) {
	data := bytes.Repeat([]byte("x"), 300)
	data[200] = ','
	marks := MarkBytes(nil, data, ',', ',', ',')
	for i := range len(data) + 1 {
		want := 200
		if i > 200 {
			want = len(data)
		}
		if got := marks.Next(i); got != want {
			t.Fatalf("Next(%d) = %d, want %d", i, got, want)
		}
	}
}

func TestJSONTokensOfASmallRecord(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		var got JSONTokens
		clean := got.Scan([]byte(`{"a\"[": [10,null]}`))
		if !clean || string(got.Kinds) != `{":[1,n]}` || !slices.Equal(got.Starts, []uint32{0, 1, 7, 9, 10, 12, 13, 17, 18}) || len(got.Doubts) > 0 {
			t.Errorf("%v, %v", clean, got)
		}
	})
}

func TestJSONTokensMatchTheirTwin(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for range 1000 {
			data := guarded(t, randomJSON(random), atEnd)
			room := len(data) + TextBlock
			want := JSONTokens{make([]uint32, room), make([]byte, room), make([]TokenRange, room/TextBlock), make([]stringMasks, room/TextBlock)}
			got := JSONTokens{guarded(t, want.Starts, atEnd), guarded(t, want.Kinds, atEnd), guarded(t, want.Doubts, atEnd), guarded(t, want.masks, atEnd)}
			sound := min(len(data), TextBlock*jsonStringsGo(want.masks, data, jsonLookup))
			tokens, doubts := jsonTokensGo(want.Starts, want.Kinds, want.Doubts, want.masks, data[:sound], jsonLookup)
			if got.Scan(data) != (sound == len(data)) || !slices.Equal(got.Starts, want.Starts[:tokens]) ||
				!slices.Equal(got.Kinds, want.Kinds[:tokens]) || !slices.Equal(got.Doubts, want.Doubts[:doubts]) {
				t.Fatalf("%q:\n got %v\nwant %v, %v", data, got, JSONTokens{want.Starts[:tokens], want.Kinds[:tokens], want.Doubts[:doubts], nil}, sound)
			}
		}
	})
}
