package kernels

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func TestAddBlocksSumsStoredBlocksThatFitAndStandIns(t *testing.T) {
	eachPlacement(t, func(t *testing.T, random *rand.Rand, atEnd bool) {
		for block := range 32 {
			finder := BlockFinder{Entry: 8, Bit: 1 << block, First: 16, Bytes: Lanes}
			var sparse []Sparse
			want, absent := make([]int32, Lanes), guarded(t, randomBytes(random, Lanes), atEnd)
			for range block * block % 41 {
				mask, before, weight := random.Uint32(), random.IntN(3), int16(random.Uint32())
				row := randomBytes(random, 16+Lanes*random.IntN(24))
				binary.LittleEndian.PutUint64(row[8:], uint64(before)<<32|uint64(mask))
				sparse = append(sparse, Sparse{guarded(t, row, atEnd), weight})
				for earlier := range block {
					before += int(mask >> earlier & 1)
				}
				values := absent
				if start := 16 + before*Lanes; mask>>block&1 == 1 && start < len(row) {
					values = row[start:]
				}
				for i := range want {
					want[i] += int32(weight) * int32(values[i])
				}
			}
			var rows Rows
			rows.Reset(Lanes, 1)
			got := make([]int32, Lanes)
			rows.AddBlocks(finder, guarded(t, sparse, atEnd), absent)
			rows.Sum(got, got)
			equal(t, "sums", got, want)
		}
	})
}

func TestAddPicksSumsRowsOfAMatrix(t *testing.T) {
	matrix := make([]byte, 3*Lanes)
	matrix[0], matrix[Lanes], matrix[2*Lanes], matrix[3*Lanes-1] = 1, 10, 100, 7
	var rows Rows
	rows.Reset(Lanes, 1)
	rows.AddPicks(matrix, []Pick{{2, 3}, {0, 5}})
	sums := make([]int32, Lanes)
	rows.Sum(sums, sums)
	equal(t, "sums", []int32{sums[0], sums[1], sums[Lanes-1]}, []int32{305, 0, 21})
}
