package output

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func decimalText(n int64, decimals int) string {
	if n == absent {
		return ""
	}
	return string(appendNumber(nil, n, &Column{Type: Decimal, Decimals: decimals}))
}

func TestNumbersMatchStrconv(t *testing.T) {
	check := func(n int64, decimals int) {
		if got, want := decimalText(n, decimals), strconv.FormatFloat(toFloat(n, decimals), 'f', decimals, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	for n := int64(-10999999); n <= 10999999; n += 101 {
		check(n, int(n&7)+1)
	}
	for decimals := 1; decimals <= maxDecimals; decimals++ {
		for _, n := range []int64{0, 1, 999, 1000, 1001, 9999999, 10000000, 123456789012345} {
			check(n, decimals)
			check(-n, decimals)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		x, p := random.Float64()*360-180, random.Float64()
		for want, got := range map[string]string{
			strconv.FormatFloat(x, 'f', 4, 64): decimalText(degrees(x), 4), strconv.FormatFloat(p, 'f', 3, 64): decimalText(probability(p), 3),
		} {
			if got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestRadiusRoundsUp(t *testing.T) {
	for km, want := range map[float64]string{
		0: "0.0", 0.001: "0.1", 0.1 * 3: "0.3", 12.3: "12.3", 12.301: "12.4", 20020.73: "20020.8", math.Inf(1): "", math.NaN(): "",
	} {
		if got := decimalText(radius(km), 1); got != want {
			t.Errorf("%v: got %q, want %q", km, got, want)
		}
	}
}
