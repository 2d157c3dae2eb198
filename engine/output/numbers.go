package output

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"time"
)

// A decimal is held as a whole number of units of its last digit. So every format
// writes the same rounded value, and formatting an integer is far cheaper than a float.

// units takes a whole number. NaN, infinity and what a float64 cannot count exactly are absent.
func units(x float64) int64 { return when(math.Abs(x) < 1<<53, int64(x)) }

func when(present bool, n int64) int64 {
	if present {
		return n
	}
	return absent
}

func oneIf(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func degrees(x float64) int64 { return units(math.RoundToEven(x * 1e4)) }

func probability(p float64) int64 { return units(math.RoundToEven(p * 1e3)) }

func probabilityIf(present bool, p float64) int64 { return when(present, probability(p)) }

// radius rounds up, so that the circle still covers what it claims.
func radius(km float64) int64 {
	const slack = 1e-9 // an exact tenth must not go up for its binary error
	return units(math.Ceil((km - slack) * 10))
}

func toFloat(n int64, decimals int) float64 { return float64(n) / math.Pow10(decimals) }

// appendNumber writes a cell that is not absent. A time is not quoted.
func appendNumber(out []byte, n int64, c *Column) []byte {
	const wordDigits, wordLimit = 7, 10_000_000 // a 64-bit word holds seven digits and the point
	switch {
	case c.Type != Decimal:
		return appendWhole(out, n, c.Type)
	case c.Decimals == 3 && uint64(n) < uint64(len(thousandths)):
		return binary.LittleEndian.AppendUint64(out, thousandths[n])[:len(out)+len("0.000")]
	case c.Decimals >= wordDigits || uint64(n+wordLimit-1) >= 2*wordLimit-1:
		return strconv.AppendFloat(out, toFloat(n, c.Decimals), 'f', c.Decimals, 64)
	}
	word, size := decimalWord(uint64(max(n, -n)), c.Decimals)
	out = append(out, '-')[:len(out)+int(uint64(n)>>63)]
	return binary.LittleEndian.AppendUint64(out, word)[:len(out)+size]
}

func appendWhole(out []byte, n int64, t Type) []byte {
	switch t {
	case Bool:
		return strconv.AppendBool(out, n != 0)
	case Time:
		return time.Unix(n, 0).UTC().AppendFormat(out, time.RFC3339)
	}
	return strconv.AppendInt(out, n, 10)
}

// thousandths has the text of every probability, which most numbers in a row are.
var thousandths = func() (words [1001]uint64) {
	for n := range words {
		words[n], _ = decimalWord(uint64(n), 3)
	}
	return words
}()

// decimalWord assembles the text of n < 1e7 in one word, the first byte lowest.
// Lengths vary at random from row to row, so it does not branch on them.
func decimalWord(n uint64, decimals int) (word uint64, size int) {
	point := uint(56-8*decimals) & 63 // in bits
	digits := eightDigits(n)
	fraction := digits &^ (1<<point<<8 - 1)
	word = (digits^fraction)>>8 | fraction
	zeros := uint(bits.TrailingZeros64(word|1<<point>>8)) & 56
	word = word | 0x3030303030303030 ^ ('0'^'.')<<point
	return word >> zeros, 8 - int(zeros/8)
}

// eightDigits puts each digit of n < 1e8 in a byte, the first lowest. Each step halves all lanes at once.
func eightDigits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	n = high | (n-high*10000)<<32
	high = n * 10486 >> 20 & 0x0000007f0000007f // n / 100
	n = high | (n-high*100)<<16
	high = n * 103 >> 10 & 0x000f000f000f000f // n / 10
	return high | (n-high*10)<<8
}
