package marks

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestBlocksAreMarkedLikeSingleBytes(t *testing.T) {
	good := []string{"a", "u", "é", `"`, "\n", "\x1f", " ", `\\`, `\"`, `\/`, `\b`, `\f`, `\n`, `\r`, `\t`, `\u09aF`, `\uAf80`}
	random := rand.New(rand.NewPCG(1, 2))
	var got Set
	for round := range 20000 {
		var data []byte
		for range random.IntN(200) {
			data = append(data, good[random.IntN(len(good))]...)
		}
		if round%2 == 1 && len(data) > 0 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		want := Set(nil).sizedFor(data)
		want.finishJSON(data, 0)
		if got = JSON(got, data); !bytes.Equal(got, want) {
			t.Fatalf("JSON of %q:\n got %x\nwant %x", data, got, want)
		}
		want.finishBytes(data, 0, '"', '\n', 0xa9)
		if got = Bytes(got, data, '"', '\n', 0xa9); !bytes.Equal(got, want) {
			t.Fatalf("Bytes of %q:\n got %x\nwant %x", data, got, want)
		}
	}
}

func TestNextCrossesLongGaps(t *testing.T) {
	data := bytes.Repeat([]byte("x"), 300)
	data[200] = ','
	set := Bytes(nil, data, ',', ',', ',')
	for i := range len(data) + 1 {
		want := 200
		if i > 200 {
			want = len(data)
		}
		if got := set.Next(i); got != want {
			t.Fatalf("Next(%d) = %d, want %d", i, got, want)
		}
	}
}
