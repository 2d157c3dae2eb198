//go:build (!amd64 && !arm64) || purego

package kernels

func supportedISAs() []isa { return []isa{plainGo} }

func sumBytes(dst, base []int32, terms []term)            { sumBytesGo(dst, base, terms) }
func sumWide(dst, base []int32, terms []term)             { sumWideGo(dst, base, terms) }
func argMax(scores []int32) (int, int32)                  { return argMaxGo(scores) }
func atLeast(mask []uint32, scores []int32, floor int32)  { atLeastGo(mask, scores, floor) }
func exp2(dst, scores []int32, top int32) int32           { return exp2Go(dst, scores, top) }
func addScaled(dst, src []float32, scale float32)         { addScaledGo(dst, src, scale) }
func log2p1(dst, src []float32, scale float32)            { log2p1Go(dst, src, scale) }
func foldASCII(m []TextMasks, text []byte, s *[2]ByteSet) { foldASCIIGo(m, text, s) }
func prefetchRows([]term, int)                            {}
func prefetchAt([]byte, []uint64)                         {}

func addOuter(grid []float32, stride int, across, down []float32, scale float32) {
	addOuterGo(grid, stride, across, down, scale)
}
