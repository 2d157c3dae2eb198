//go:build !purego

package kernels

import "github.com/klauspost/cpuid/v2"

var (
	hasVNNI  = cpuid.CPU.Has(cpuid.AVX512VNNI)
	hasVBMI2 = cpuid.CPU.Supports(cpuid.AVX512VBMI, cpuid.AVX512VBMI2, cpuid.CLMUL)
)

func supportedISAs() []isa {
	switch {
	case cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL):
		return []isa{avx512, avx2, plainGo}
	case cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2):
		return []isa{avx2, plainGo}
	default:
		return []isa{plainGo}
	}
}

func sumBytes(dst, base []int32, terms []term) {
	switch active {
	case avx512:
		if hasVNNI {
			sumBytesVNNI(dst, base, terms)
		} else {
			sumBytesAVX512(dst, base, terms)
		}
	case avx2:
		sumBytesAVX2(dst, base, terms)
	default:
		sumBytesGo(dst, base, terms)
	}
}

func sumWide(dst, base []int32, terms []term) {
	switch active {
	case avx512:
		sumWideAVX512(dst, base, terms)
	case avx2:
		sumWideAVX2(dst, base, terms)
	default:
		sumWideGo(dst, base, terms)
	}
}

func findBlocks(terms []term, rows []Sparse, absent *byte, f BlockFinder) {
	if active == plainGo {
		findBlocksGo(terms, rows, absent, f)
	} else {
		findBlocksPOPCNT(terms, rows, absent, f.Entry, f.Bit, f.First, f.Bytes) // every CPU with AVX2 has it
	}
}

// inVectors is how many of n records the AVX-512 kernels take, eight at a time. The rest are left to Go.
func inVectors(n int) int {
	if active != avx512 {
		return 0
	}
	return n &^ 7
}

func homeLines(offsets []uint64, records []Record, lines uint32) {
	done := inVectors(len(records))
	if done > 0 {
		homeLinesAVX512(offsets, records[:done], lines)
	}
	homeLinesGo(offsets[done:], records[done:], lines)
}

func probe(found []Hit, unsure []uint32, table []byte, offsets []uint64, records []Record, valueBits uint64) (n int) {
	done := inVectors(len(records))
	if done > 0 {
		n = probeAVX512(found, unsure, table, offsets, records[:done], valueBits)
	}
	return n + probeGo(found, unsure[n:], table, offsets, records, valueBits, done)
}

func argMax(scores []int32) (at int, top int32) {
	switch active {
	case avx512:
		return argMaxAVX512(scores)
	case avx2:
		return argMaxAVX2(scores)
	default:
		return argMaxGo(scores)
	}
}

func pickAtLeast(dst []Pick, scores []int32, floor int32) int {
	if active == avx512 {
		return pickAtLeastAVX512(dst, scores, floor)
	}
	return pickByMasks(dst, scores, floor)
}

func atLeast(mask []uint32, scores []int32, floor int32) {
	if active == plainGo {
		atLeastGo(mask, scores, floor)
	} else {
		atLeastAVX2(mask, scores, floor)
	}
}

func exp2(dst, scores []int32, top int32) (total int32) {
	switch active {
	case avx512:
		return exp2AVX512(dst, scores, top)
	case avx2:
		return exp2AVX2(dst, scores, top)
	default:
		return exp2Go(dst, scores, top)
	}
}

func addScaled(dst, src []float32, scale float32) {
	switch active {
	case avx512:
		addScaledAVX512(dst, src, scale)
	case avx2:
		addScaledAVX2(dst, src, scale)
	default:
		addScaledGo(dst, src, scale)
	}
}

func addOuter(grid []float32, stride int, across, down []float32, scale float32) {
	switch active {
	case avx512:
		addOuterAVX512(grid, stride, across, down, scale)
	case avx2:
		addOuterAVX2(grid, stride, across, down, scale)
	default:
		addOuterGo(grid, stride, across, down, scale)
	}
}

func quantize(dst []byte, src []float32, scale float32) {
	switch active {
	case avx512:
		quantizeAVX512(dst, src, scale)
	case avx2:
		quantizeAVX2(dst, src, scale)
	default:
		quantizeGo(dst, src, scale)
	}
}

func dot32(sums *[Lanes]float32, a, b []float32) {
	switch active {
	case avx512:
		dot32AVX512(sums, a, b)
	case avx2:
		dot32AVX2(sums, a, b)
	default:
		dot32Go(sums, a, b)
	}
}

func multiply(dst, by []float32) {
	switch active {
	case avx512:
		multiplyAVX512(dst, by)
	case avx2:
		multiplyAVX2(dst, by)
	default:
		multiplyGo(dst, by)
	}
}

func log2p1(dst, src []float32, scale float32) {
	switch active {
	case avx512:
		log2p1AVX512(dst, src, scale)
	case avx2:
		log2p1AVX2(dst, src, scale)
	default:
		log2p1Go(dst, src, scale)
	}
}

func foldASCII(masks []TextMasks, text []byte, sets *[2]ByteSet) {
	switch active {
	case avx512:
		foldASCIIAVX512(masks, text, sets)
	case avx2:
		foldASCIIAVX2(masks, text, sets)
	default:
		foldASCIIGo(masks, text, sets)
	}
}

// markBytes and markStringEnds take whole blocks, and return how many bytes they have marked. Go marks the rest.
func markBytes(marks, data []byte, a, b, c byte) int {
	switch {
	case active == plainGo || len(data) == 0:
		return 0
	case active == avx512:
		markBytesAVX512(marks, data, a, b, c)
	default:
		markBytesAVX2(marks, data, a, b, c)
	}
	return len(data)
}

// countLines also returns the top bits of all bytes, folded into one block.
func countLines(data []byte) (done, lines int, union uint64) {
	switch {
	case active == plainGo || len(data) == 0:
		return 0, 0, 0
	case active == avx512:
		lines, union = countLinesAVX512(data)
	default:
		lines, union = countLinesAVX2(data)
	}
	return len(data), lines, union
}

func markStringEnds(marks, data []byte) int {
	if active == plainGo || len(data) == 0 {
		return 0
	}
	return markStringEndsAVX2(marks, data)
}

// inflate decodes the bulk of a block. Go decodes the rest.
func inflate(out []byte, written int, in []byte, bit int, c *BlockCodes) (nowWritten, nextBit int) {
	if active == plainGo || len(out) < InflateOutputSlack {
		return written, bit
	}
	return inflateAVX2(out, written, in, bit, c)
}

func fastJSONTokens() bool { return active == avx512 && hasVBMI2 }

func jsonStrings(masks []stringMasks, data []byte, t *jsonTables) (blocks int) {
	if fastJSONTokens() {
		return jsonStringsAVX512(masks, data, t)
	}
	return jsonStringsGo(masks, data, t)
}

func jsonTokens(starts []uint32, kinds []byte, doubts []TokenRange, masks []stringMasks, data []byte, t *jsonTables) (tokens, doubted int) {
	if fastJSONTokens() {
		return jsonTokensAVX512(starts, kinds, doubts, masks, data, t)
	}
	return jsonTokensGo(starts, kinds, doubts, masks, data, t)
}

//go:noescape
func inflateAVX2(out []byte, written int, in []byte, bit int, c *BlockCodes) (nowWritten, nextBit int)

//go:noescape
func countLinesAVX512(data []byte) (lines int, union uint64)

//go:noescape
func countLinesAVX2(data []byte) (lines int, union uint64)

//go:noescape
func markBytesAVX512(marks, data []byte, a, b, c byte)

//go:noescape
func markBytesAVX2(marks, data []byte, a, b, c byte)

//go:noescape
func markStringEndsAVX2(marks, data []byte) int

//go:noescape
func jsonStringsAVX512(masks []stringMasks, data []byte, t *jsonTables) (blocks int)

//go:noescape
func jsonTokensAVX512(starts []uint32, kinds []byte, doubts []TokenRange, masks []stringMasks, data []byte, t *jsonTables) (tokens, doubted int)

//go:noescape
func sumBytesVNNI(dst, base []int32, terms []term)

//go:noescape
func sumBytesAVX512(dst, base []int32, terms []term)

//go:noescape
func sumBytesAVX2(dst, base []int32, terms []term)

//go:noescape
func sumWideAVX512(dst, base []int32, terms []term)

//go:noescape
func sumWideAVX2(dst, base []int32, terms []term)

//go:noescape
func homeLinesAVX512(offsets []uint64, records []Record, lines uint32)

//go:noescape
func probeAVX512(found []Hit, unsure []uint32, table []byte, offsets []uint64, records []Record, valueBits uint64) int

//go:noescape
func argMaxAVX512(scores []int32) (at int, top int32)

//go:noescape
func argMaxAVX2(scores []int32) (at int, top int32)

//go:noescape
func pickAtLeastAVX512(dst []Pick, scores []int32, floor int32) int

//go:noescape
func atLeastAVX2(mask []uint32, scores []int32, floor int32)

//go:noescape
func exp2AVX512(dst, scores []int32, top int32) (total int32)

//go:noescape
func exp2AVX2(dst, scores []int32, top int32) (total int32)

//go:noescape
func addScaledAVX512(dst, src []float32, scale float32)

//go:noescape
func addScaledAVX2(dst, src []float32, scale float32)

//go:noescape
func addOuterAVX512(grid []float32, stride int, across, down []float32, scale float32)

//go:noescape
func addOuterAVX2(grid []float32, stride int, across, down []float32, scale float32)

//go:noescape
func log2p1AVX512(dst, src []float32, scale float32)

//go:noescape
func log2p1AVX2(dst, src []float32, scale float32)

//go:noescape
func foldASCIIAVX512(masks []TextMasks, text []byte, sets *[2]ByteSet)

//go:noescape
func foldASCIIAVX2(masks []TextMasks, text []byte, sets *[2]ByteSet)

//go:noescape
func prefetchRows(terms []term, rowBytes int)

//go:noescape
func findBlocksPOPCNT(terms []term, rows []Sparse, absent *byte, entry int, bit uint32, first, bytes int)

//go:noescape
func prefetchAt(data []byte, offsets []uint64)

//go:noescape
func quantizeAVX512(dst []byte, src []float32, scale float32)

//go:noescape
func quantizeAVX2(dst []byte, src []float32, scale float32)

//go:noescape
func dot32AVX512(sums *[Lanes]float32, a, b []float32)

//go:noescape
func dot32AVX2(sums *[Lanes]float32, a, b []float32)

//go:noescape
func multiplyAVX512(dst, by []float32)

//go:noescape
func multiplyAVX2(dst, by []float32)
