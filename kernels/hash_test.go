package kernels

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestHomeLinesScaleTheXXH64OfEachRecord(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for _, lines := range []uint32{1, 3, 1 << 26, math.MaxUint32, random.Uint32()} {
			for _, n := range []int{0, 1, 7, 8, 9, 64, 203} {
				records, want := make([]Record, n), make([]uint64, n)
				for i := range records {
					bytes := randomBytes(random, 16)
					records[i] = Record{binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[8:])}
					line := new(big.Int).SetUint64(xxhash.Sum64(bytes))
					want[i] = line.Rsh(line.Mul(line, big.NewInt(int64(lines))), 64).Uint64() * LineBytes
				}
				got := guarded(t, make([]uint64, n), atEnd)
				HomeLines(got, guarded(t, records, atEnd), lines)
				equal(t, "offsets", got, want)
			}
		}
	})
}
