package kernels

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
)

func rowsOf(values, valueBytes int, data [][]byte, weights []int32) *Rows {
	var rows Rows
	rows.Reset(values, valueBytes)
	for i, weight := range weights {
		rows.Add(data[i], weight)
	}
	return &rows
}

// randomRows cuts rows from all over a table, the first two from its very ends.
func randomRows(random *rand.Rand, table []byte, count, values, valueBytes int) *Rows {
	last := len(table) - values*valueBytes
	data := append([][]byte{table[last:], table}, generate(count, func() []byte { return table[random.IntN(last):] })...)
	return rowsOf(values, valueBytes, data, generate(count, func() int32 {
		return withEdges(random, random.Int32N(2*MaxWeight)-MaxWeight, 0, 1, -1, MaxWeight, -MaxWeight)
	}))
}

func randomBytes(random *rand.Rand, count int) []byte {
	return generate(count, func() byte { return withEdges(random, byte(random.Uint32()), 0, 127, 128, 255) })
}

func TestSumByHand(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		first, second := make([]byte, 2*Lanes), make([]byte, 2*Lanes)
		copy(first, []byte{255, 1, 0, 2})
		copy(second, []byte{10, 0, 3, 0})
		base, sums := make([]int32, Lanes), make([]int32, Lanes)
		base[0] = 7
		rowsOf(Lanes, 1, [][]byte{first, second}, []int32{2, -3}).Sum(sums, base)
		equal(t, "bytes", sums, []int32{487, 2, -9, 4, 0})
		rowsOf(Lanes, 2, [][]byte{first, second}, []int32{2, -3}).Sum(sums, base)
		equal(t, "words", sums, []int32{999, 1015, 0})
	})
}

func TestSum(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		table := guarded(t, randomBytes(random, 5001), atEnd)
		for valueBytes, twin := range map[int]func(dst, base []int32, terms []term){1: sumBytesGo, 2: sumWideGo} {
			random := seeded() // the same cases in whichever order the map runs
			for _, n := range vectorLengths {
				for _, count := range []int{0, 1, 2, 3, 14, 61, 400} {
					what := fmt.Sprintf("%d rows of %d-byte values", count, valueBytes)
					rows := randomRows(random, table, count, n, valueBytes)
					rows.terms = guarded(t, rows.terms, atEnd)
					base := guarded(t, randomScores(random, n), atEnd)
					got, want := guarded(t, randomScores(random, n), atEnd), make([]int32, n)
					twin(want, base, rows.terms)
					rows.Prefetch(64)
					rows.Sum(got, base)
					equal(t, what, got, want)
					rows.Sum(base, base)
					equal(t, what+" in place", base, want)
				}
			}
		}
	})
}

func BenchmarkSum(b *testing.B) {
	random := seeded()
	table := randomBytes(random, 1<<20)
	for _, c := range []struct{ count, values, valueBytes int }{
		{14, 32, 1}, {60, 32, 1}, {14, 192, 1}, {30, 256, 1}, {14, 704, 1}, {60, 704, 1},
		{5, 32, 2}, {400, 32, 2}, {30, 512, 2},
	} {
		rows, sums := randomRows(random, table, c.count, c.values, c.valueBytes), make([]int32, c.values)
		benchmarkISAs(b, fmt.Sprintf("%dx%dx%d", c.count, c.values, c.valueBytes), func() { rows.Sum(sums, sums) })
	}
}

// BenchmarkSumUncached draws rows from a table larger than the caches, and prefetches one sum ahead.
func BenchmarkSumUncached(b *testing.B) {
	const count, tableBytes = 14, 1 << 28
	random, table := seeded(), bytes.Repeat([]byte{1}, tableBytes)
	for _, n := range []int{32, 256, 704} {
		ready, next, sums := rowsOf(n, 1, nil, nil), &Rows{}, make([]int32, n)
		benchmarkISAs(b, n, func() {
			next.Reset(n, 1)
			for range count {
				next.Add(table[random.IntN(tableBytes/n)*n:], 1)
			}
			next.Prefetch(64)
			ready.Sum(sums, sums)
			ready, next = next, ready
		})
	}
}
