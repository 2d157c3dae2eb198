package kernels

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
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

func TestProbeFindsRecordsAndListsThoseInDoubt(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		const lines, slots, valueMask = 9, LineBytes / 16, 1<<27 - 1
		anyKey := func() Record { return Record{1 + random.Uint64N(6), (1+random.Uint64N(2))<<60 | random.Uint64N(2)} }
		stored, table := make([]Record, lines*slots), []byte{}
		for i := range stored {
			if i%slots < i/slots%(slots+1) { // from empty lines to full ones
				stored[i] = anyKey()
				stored[i].High |= random.Uint64N(valueMask+1) << 32
			}
			table = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(table, stored[i].Low), stored[i].High)
		}
		for _, n := range []int{0, 1, 8, 15, 500} {
			records, offsets := generate(n, anyKey), generate(n, func() uint64 { return withEdges(random, random.Uint64N(lines), lines, 1<<57) * LineBytes })
			want, wantUnsure := slices.Repeat([]Hit{{Slot: Missing}}, n), []uint32{}
			for i, record := range records {
				first := min(offsets[i]/LineBytes, lines-1) * slots
				doubt := stored[first+slots-1] != Record{}
				for id := first; id < first+slots; id++ {
					if slot := stored[id]; slot.Low == record.Low {
						if want[i], doubt = (Hit{Slot: Missing}), true; slot.High&^(valueMask<<32) == record.High {
							want[i] = Hit{uint32(id), uint32(slot.High >> 32 & valueMask)}
						}
					}
				}
				if doubt && want[i].Slot == Missing {
					wantUnsure = append(wantUnsure, uint32(i))
				}
			}
			got := guarded(t, make([]Hit, n), atEnd)
			unsure := Table{guarded(t, table, atEnd), valueMask}.Probe(got, guarded(t, make([]uint32, n), atEnd), guarded(t, offsets, atEnd), guarded(t, records, atEnd))
			if equal(t, "entries", got, want); !slices.Equal(unsure, wantUnsure) {
				t.Fatalf("unsure of %v, want %v", unsure, wantUnsure)
			}
		}
	})
}
