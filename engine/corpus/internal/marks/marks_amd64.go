//go:build !purego

package marks

import "github.com/klauspost/cpuid/v2"

// These mark a prefix of data in blocks of 64 bytes, and return its length. Go code marks the rest.

func byteBlocks(s Set, data []byte, a, b, c byte) int {
	if !cpuid.CPU.Has(cpuid.AVX2) {
		return 0
	}
	return byteBlocksAVX2(s[:len(data)/8], data, a, b, c)
}

// The prefix ends outside any escape, and before the first bad one.
func jsonBlocks(s Set, data []byte) int {
	if !cpuid.CPU.Has(cpuid.AVX2) || !cpuid.CPU.Has(cpuid.BMI1) {
		return 0
	}
	return jsonBlocksAVX2(s[:len(data)/8], data)
}

//go:noescape
func byteBlocksAVX2(set, data []byte, a, b, c byte) int

//go:noescape
func jsonBlocksAVX2(set, data []byte) int
