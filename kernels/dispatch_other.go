//go:build !amd64 || purego

package kernels

// Only x86 has assembly for these.

func findBlocks(terms []term, rows []Sparse, absent *byte, f BlockFinder) {
	findBlocksGo(terms, rows, absent, f)
}

func homeLines(offsets []uint64, records []Record, lines uint32) {
	homeLinesGo(offsets, records, lines)
}

func probe(found []Hit, unsure []uint32, table []byte, offsets []uint64, records []Record, valueBits uint64) int {
	return probeGo(found, unsure, table, offsets, records, valueBits, 0)
}

func pickAtLeast(dst []Pick, scores []int32, floor int32) int { return pickByMasks(dst, scores, floor) }

func markBytes(_, _ []byte, _, _, _ byte) int { return 0 }

func countLines([]byte) (done, lines int, union uint64) { return 0, 0, 0 }

func markStringEnds(_, _ []byte) int { return 0 }

func inflate(_ []byte, written int, _ []byte, bit int, _ *BlockCodes) (int, int) { return written, bit }

func fastJSONTokens() bool { return false }

func jsonStrings(masks []stringMasks, data []byte, t *jsonTables) (blocks int) {
	return jsonStringsGo(masks, data, t)
}

func jsonTokens(starts []uint32, kinds []byte, doubts []TokenRange, masks []stringMasks, data []byte, t *jsonTables) (tokens, doubted int) {
	return jsonTokensGo(starts, kinds, doubts, masks, data, t)
}

func quantize(dst []byte, src []float32, scale float32) { quantizeGo(dst, src, scale) }

func dot32(sums *[Lanes]float32, a, b []float32) { dot32Go(sums, a, b) }

func multiply(dst, by []float32) { multiplyGo(dst, by) }
