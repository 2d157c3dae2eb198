//go:build !purego

package kernels

// Go itself needs NEON on arm64, so there is nothing to detect.
func supportedISAs() []isa { return []isa{neon, plainGo} }

func sumBytes(dst, base []int32, terms []term) {
	if active == neon {
		sumBytesNEON(dst, base, terms)
	} else {
		sumBytesGo(dst, base, terms)
	}
}

func sumWide(dst, base []int32, terms []term) {
	if active == neon {
		sumWideNEON(dst, base, terms)
	} else {
		sumWideGo(dst, base, terms)
	}
}

func argMax(scores []int32) (at int, top int32) {
	if active == neon {
		return argMaxNEON(scores)
	}
	return argMaxGo(scores)
}

func atLeast(mask []uint32, scores []int32, floor int32) {
	if active == neon {
		atLeastNEON(mask, scores, floor)
	} else {
		atLeastGo(mask, scores, floor)
	}
}

func exp2(dst, scores []int32, top int32) (total int32) {
	if active == neon {
		return exp2NEON(dst, scores, top)
	}
	return exp2Go(dst, scores, top)
}

func addScaled(dst, src []float32, scale float32) {
	if active == neon {
		addScaledNEON(dst, src, scale)
	} else {
		addScaledGo(dst, src, scale)
	}
}

func addOuter(grid []float32, stride int, across, down []float32, scale float32) {
	if active == neon {
		addOuterNEON(grid, stride, across, down, scale)
	} else {
		addOuterGo(grid, stride, across, down, scale)
	}
}

func log2p1(dst, src []float32, scale float32) {
	if active == neon {
		log2p1NEON(dst, src, scale)
	} else {
		log2p1Go(dst, src, scale)
	}
}

func foldASCII(masks []TextMasks, text []byte, sets *[2]ByteSet) {
	if active == neon {
		foldASCIINEON(masks, text, sets)
	} else {
		foldASCIIGo(masks, text, sets)
	}
}

//go:noescape
func sumBytesNEON(dst, base []int32, terms []term)

//go:noescape
func sumWideNEON(dst, base []int32, terms []term)

//go:noescape
func argMaxNEON(scores []int32) (at int, top int32)

//go:noescape
func atLeastNEON(mask []uint32, scores []int32, floor int32)

//go:noescape
func exp2NEON(dst, scores []int32, top int32) (total int32)

//go:noescape
func addScaledNEON(dst, src []float32, scale float32)

//go:noescape
func addOuterNEON(grid []float32, stride int, across, down []float32, scale float32)

//go:noescape
func log2p1NEON(dst, src []float32, scale float32)

//go:noescape
func foldASCIINEON(masks []TextMasks, text []byte, sets *[2]ByteSet)

//go:noescape
func prefetchRows(terms []term, rowBytes int)

//go:noescape
func prefetchAt(data []byte, offsets []uint64)
