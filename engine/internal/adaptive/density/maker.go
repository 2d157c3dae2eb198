package density

import (
	"bytes"

	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/kernels"
)

// StepsPerBit is the resolution of a row's values.
const StepsPerBit = 16

type maker struct {
	*Levels
	word          Word
	lifts, values []float32
	steps, zeros  []byte
}

// NewMaker returns a maker of the model's rows.
func (m *Levels) NewMaker() (rows.Maker, error) {
	units := max(m.Shape.Tiles, m.Shape.TileCells)
	k := &maker{Levels: m, lifts: make([]float32, units*MostBandwidths), values: make([]float32, units), steps: make([]byte, units), zeros: make([]byte, units)}
	return k.appendRow, nil
}

func (k *maker) appendRow(dst []byte, o *format.Observations) []byte {
	k.Describe(&k.word, o)
	row := k.Shape.NewRow(dst)
	copy(row.Summary(), k.quantized(k.Tiles, &k.word.Traits, k.word.Tiles))
	for i, block := range k.word.Blocks {
		traits, sightings := k.word.Within(i)
		if steps := k.quantized(k.Cells(int(block.Tile)), &traits, sightings); !bytes.Equal(steps, k.zeros[:len(steps)]) {
			copy(row.AddBlock(int(block.Tile)), steps)
		}
	}
	return row.Finish()
}

// quantized is the word's row on one level, less its least value, which would change no posterior.
func (k *maker) quantized(l *Level, traits *WordVector, sightings []Sighting) []byte {
	values, steps := k.values[:len(l.units)], k.steps[:len(l.units)]
	factors := l.Mix(values, l.Lifts(k.lifts, k.word.Background, sightings), traits)
	kernels.Log2p1(values, values, 1)
	for _, u := range l.dead {
		values[u] = values[l.Live[0]]
	}
	kernels.Quantize(steps, values, factors[len(l.BandwidthsKm)]*StepsPerBit)
	for _, u := range l.dead {
		steps[u] = 0
	}
	return steps
}
