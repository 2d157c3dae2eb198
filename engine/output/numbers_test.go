package output

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersMatchStrconv(t *testing.T) {
	for units := int32(-9999999); units <= 9999999; units += 101 {
		f := fixed{units, uint8(units&3) + 1}
		if got, want := string(f.append(nil)), strconv.FormatFloat(f.float(), 'f', int(f.decimals), 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		x, p := random.Float64()*360-180, random.Float64()
		for want, f := range map[string]fixed{strconv.FormatFloat(x, 'f', 4, 64): degrees(x), strconv.FormatFloat(p, 'f', 3, 64): probability(p)} {
			if value, _ := strconv.ParseFloat(want, 64); string(f.append(nil)) != want || f.float() != value {
				t.Fatalf("got %s and %v, want %s", f.append(nil), f.float(), want)
			}
		}
	}
}

func TestRadiusRoundsUp(t *testing.T) {
	for km, want := range map[float64]string{
		0: "0.0", 0.001: "0.1", 0.1 * 3: "0.3", 12.3: "12.3", 12.301: "12.4", 20020.73: "20020.8", math.Inf(1): "", math.NaN(): "",
	} {
		if got := string(radius(km).append(nil)); got != want {
			t.Errorf("%v: got %q, want %q", km, got, want)
		}
	}
}
