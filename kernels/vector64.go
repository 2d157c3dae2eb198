package kernels

// AddScaled64 adds scale·src to dst, with the same bits on every CPU.
func AddScaled64(dst, src []float64, scale float64) {
	dst = dst[:len(src)]
	for i, value := range src {
		dst[i] += float64(value * scale)
	}
}
