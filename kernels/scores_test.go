package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomScores(random *rand.Rand, count int) []int32 {
	return generate(count, func() int32 {
		return withEdges(random, int32(random.Uint32()), math.MinInt32, -1, 0, 1, math.MaxInt32)
	})
}

func TestArgMax(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range vectorLengths {
			scores := guarded(t, randomScores(random, n), atEnd)
			check := func(wantAt int, wantTop int32) {
				t.Helper()
				if at, top := ArgMax(scores); at != wantAt || top != wantTop {
					t.Fatalf("%d at %d of %d, want %d at %d", top, at, n, wantTop, wantAt)
				}
			}
			check(argMaxGo(scores))
			copy(scores, slices.Repeat([]int32{math.MinInt32}, n))
			check(0, math.MinInt32)
			for at := range scores {
				top := int32(at - n/2)
				scores[at] = top
				check(at, top)
				scores[at+random.IntN(n-at)] = top // a tie goes to the first
				check(at, top)
			}
		}
	})
}

func TestPickAtLeast(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		scores := make([]int32, 11*Lanes)
		scores[0], scores[63], scores[64], scores[256], scores[351] = 5, 4, 6, 7, 5
		if got, want := PickAtLeast(nil, scores, 5), []Pick{{0, 5}, {64, 6}, {256, 7}, {351, 5}}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestPickAtLeastOnAnyScores(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range vectorLengths {
			scores, room := guarded(t, randomScores(random, n), atEnd), guarded(t, make([]Pick, n), atEnd)
			for _, floor := range append([]int32{math.MinInt32, 0, math.MaxInt32}, scores[:8]...) {
				var want []Pick
				for i, score := range scores {
					if score >= floor {
						want = append(want, Pick{int32(i), score})
					}
				}
				if got := PickAtLeast(room, scores, floor); !slices.Equal(got, want) {
					t.Fatalf("from %d: got %v, want %v", floor, got, want)
				}
			}
		}
	})
}

func TestExp2(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, n := range append([]int{ScoreBit}, vectorLengths...) {
			for _, top := range []int32{math.MaxInt32, 0, -12345678} {
				scores := guarded(t, generate(n, func() int32 {
					return top - withEdges(random, random.Int32N(18*ScoreBit),
						0, 1, ScoreBit-1, ScoreBit, 32*ScoreBit, 129*ScoreBit, 256*ScoreBit, top-math.MinInt32)
				}), atEnd)
				got, want := guarded(t, make([]int32, n), atEnd), make([]int32, n)
				total := exp2Go(want, scores, top)
				equal(t, "totals", []int32{Exp2(got, scores, top), Exp2(scores, scores, top)}, []int32{total, total})
				equal(t, "powers", got, want)
				equal(t, "powers in place", scores, want)
			}
		}
	})
}

func TestExp2Accuracy(t *testing.T) {
	scores, powers := make([]int32, 17*ScoreBit), make([]int32, 17*ScoreBit)
	for i := range scores {
		scores[i] = int32(-i)
	}
	Exp2(powers, scores, 0)
	for i, power := range powers {
		want := Exp2Top * math.Exp2(-float64(i)/ScoreBit)
		// Every whole bit below the top shifts, and so may lose up to one unit.
		if math.Abs(float64(power)-want) > 0.003*want+float64(min(i/ScoreBit, 1)) {
			t.Fatalf("%d below the top gives %d, want %.1f", i, power, want)
		}
		if i%ScoreBit == 0 && power != int32(want) {
			t.Fatalf("%d whole bits below the top give %d", i/ScoreBit, power)
		}
	}
}

func BenchmarkScores(b *testing.B) {
	for _, n := range []int{32, 256, 704} {
		scores, powers, picks := randomScores(seeded(), n), make([]int32, n), make([]Pick, n)
		benchmarkISAs(b, fmt.Sprint("ArgMax/", n), func() { ArgMax(scores) })
		benchmarkISAs(b, fmt.Sprint("PickAtLeast/", n), func() { PickAtLeast(picks, scores, 0) })
		benchmarkISAs(b, fmt.Sprint("Exp2/", n), func() { Exp2(powers, scores, math.MaxInt32) })
	}
}
