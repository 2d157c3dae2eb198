// Package kernels is the inner loops of reading and scoring, on plain slices. It is not a stable API.
//
// Every kernel has a plain Go twin and assembly for the CPU at hand, and all of
// them give the same bits: integers are exact, and floats are rounded after
// every operation in a fixed order.
package kernels

import (
	"slices"
	"unsafe"
)

// Lanes is the granule of the kernels: the length of every vector is a multiple of it.
const Lanes = 32

// MaxWeight bounds the size of a row's weight.
const MaxWeight = 1<<15 - 1

// Rows is a reusable list of weighted rows of equal shape, to be summed.
// A value is one unsigned byte, or two little-endian bytes, signed.
type Rows struct {
	terms    []term
	rowBytes int
	wide     bool
}

type term struct {
	row    *byte
	weight int32
}

// Reset empties the list, for rows of the given number of values and bytes per value.
func (r *Rows) Reset(values, valueBytes int) {
	r.terms, r.rowBytes, r.wide = r.terms[:0], values*valueBytes, valueBytes == 2
}

// Add appends the row that data starts with. It panics if data is too short,
// so that assembly sees only checked addresses, or if weight does not fit 16 bits.
func (r *Rows) Add(data []byte, weight int32) {
	_ = data[r.rowBytes-1]
	if weight != int32(int16(weight)) {
		panic("kernels: a row's weight exceeds MaxWeight")
	}
	r.terms = append(r.terms, term{unsafe.SliceData(data), weight})
}

// Pick is a row of a matrix, with its weight.
type Pick struct{ Index, Weight int32 }

// AddPicks is Add for some rows of a matrix.
func (r *Rows) AddPicks(matrix []byte, picks []Pick) {
	n, rowBytes := len(r.terms), r.rowBytes
	r.terms = slices.Grow(r.terms, len(picks))[:n+len(picks)]
	terms, weights := r.terms[n:][:len(picks)], int32(0)
	matrix = matrix[:len(matrix)-rowBytes+1]
	for i, pick := range picks {
		terms[i], weights = term{&matrix[int(pick.Index)*rowBytes], pick.Weight}, weights|pick.Weight
	}
	if uint32(weights) > MaxWeight {
		panic("kernels: a pick's weight is negative or exceeds MaxWeight")
	}
}

// Prefetch starts loading the first n bytes at each row, which may run on past its values.
func (r *Rows) Prefetch(n int) {
	prefetchRows(r.terms, n)
}

// Sum sets dst to base plus every row times its weight. The two may be the
// same slice. Sums wrap at 32 bits: the caller bounds the weights.
func (r *Rows) Sum(dst, base []int32) {
	if r.wide {
		sumWide(whole(dst[:r.rowBytes/2]), base[:r.rowBytes/2], r.terms)
	} else {
		sumBytes(whole(dst[:r.rowBytes]), base[:r.rowBytes], r.terms)
	}
}

// Prefetch starts loading the cache line at each of the byte offsets into data.
// An offset past the end is harmless.
func Prefetch[T any](data []T, offsets []uint64) {
	prefetchAt(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 0), offsets)
}

// PrefetchAll starts loading all of data, which is not empty.
func PrefetchAll[T any](data []T) {
	prefetchRows([]term{{row: (*byte)(unsafe.Pointer(&data[0]))}}, len(data)*int(unsafe.Sizeof(data[0])))
}

// PrefetchOne starts loading the first cache line of a value.
func PrefetchOne[T any](value *T) { prefetchRows([]term{{row: (*byte)(unsafe.Pointer(value))}}, 1) }

func whole[T any](vector []T) []T {
	if len(vector) == 0 || len(vector)%Lanes != 0 {
		panic("kernels: a vector's length is not a positive multiple of Lanes")
	}
	return vector
}

func sumBytesGo(dst, base []int32, terms []term) {
	copy(dst, base)
	for _, t := range terms {
		for i, value := range unsafe.Slice(t.row, len(dst)) {
			dst[i] += int32(value) * t.weight
		}
	}
}

func sumWideGo(dst, base []int32, terms []term) {
	copy(dst, base)
	for _, t := range terms {
		row := unsafe.Slice(t.row, 2*len(dst))
		for i := range dst {
			dst[i] += int32(int16(row[2*i])|int16(row[2*i+1])<<8) * t.weight
		}
	}
}
