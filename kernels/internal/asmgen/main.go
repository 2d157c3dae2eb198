// Command asmgen writes the AVX-512 and AVX2 kernels, both from one description.
// It is a module of its own so that users of the library do not depend on avo.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("!purego")
	for _, set := range []isa{avx512, avx2} {
		set.sumBytes()
		set.sumWide()
		set.argMax()
		set.exp2()
		set.addScaled()
		set.addOuter()
		set.log2p1()
		set.quantize()
		set.dot32()
		set.multiply()
		set.foldASCII()
		set.markBytes()
		set.countLines()
	}
	avx2.atLeast()
	avx2.inflate()
	avx2.markStringEnds()
	avx512.jsonStrings()
	avx512.jsonTokens()
	avx512.pickAtLeast()
	avx512.homeLines()
	avx512.probe()
	avx512VNNI.sumBytes()
	findBlocks()
	prefetchRows()
	prefetchAt()
	Generate()
}
