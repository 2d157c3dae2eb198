package kernels

import (
	"math/bits"
	"slices"
)

// ScoreBit is one bit of log-probability in the fixed-point scores that Exp2 takes.
const ScoreBit = 1 << 16

// Exp2Top is what Exp2 gives for the top score.
const Exp2Top = 1 << 14

// The coefficients of a quadratic through 2^-f at 0 and 1, within 0.3% between them.
const (
	exp2Square = 2782
	exp2Linear = Exp2Top/2 + exp2Square
)

// ArgMax returns the first position of the largest score, and that score.
func ArgMax(scores []int32) (at int, top int32) {
	return argMax(whole(scores))
}

// PickAtLeast lists the positions and values of the scores that reach floor, in dst's memory if it has room.
func PickAtLeast(dst []Pick, scores []int32, floor int32) []Pick {
	dst = slices.Grow(dst[:0], len(scores))[:len(scores)]
	return dst[:pickAtLeast(dst, whole(scores), floor)]
}

// Exp2 sets dst to about Exp2Top·2^((score−top)/ScoreBit) and returns the total.
// No score may exceed top. dst may be scores.
func Exp2(dst, scores []int32, top int32) (total int32) {
	return exp2(dst[:len(scores)], whole(scores), top)
}

func argMaxGo(scores []int32) (at int, top int32) {
	top = scores[0]
	for i, score := range scores {
		if score > top {
			at, top = i, score
		}
	}
	return at, top
}

// pickByMasks is PickAtLeast for CPUs that can compare vectors but not compress them.
func pickByMasks(dst []Pick, scores []int32, floor int32) (n int) {
	const stretch = 256
	for first := 0; first < len(scores); first += stretch {
		var masks [stretch / Lanes]uint32
		part := scores[first:min(first+stretch, len(scores))]
		atLeast(masks[:len(part)/Lanes], part, floor)
		for i := 0; i < len(part)/Lanes; i += 2 { // two at a time, for half as many loops to mispredict
			for mask := uint64(masks[i]) | uint64(masks[i+1])<<32; mask != 0; mask &= mask - 1 {
				at := first + i*Lanes + bits.TrailingZeros64(mask)
				dst[n] = Pick{int32(at), scores[at]}
				n++
			}
		}
	}
	return n
}

// atLeastGo sets bit i%32 of mask[i/32] where scores[i] >= floor, and clears the others.
func atLeastGo(mask []uint32, scores []int32, floor int32) {
	clear(mask)
	for i, score := range scores {
		if score >= floor {
			mask[i/Lanes] |= 1 << (i % Lanes)
		}
	}
}

func exp2Go(dst, scores []int32, top int32) (total int32) {
	for i, score := range scores {
		below := uint32(top - score)
		fraction := below & (ScoreBit - 1)
		value := Exp2Top - (fraction*(exp2Linear-(fraction*exp2Square)>>16))>>16
		dst[i] = int32(value >> (below >> 16))
		total += dst[i]
	}
	return total
}
