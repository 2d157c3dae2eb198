package adaptive

import (
	"slices"

	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/kernels"
)

// stepsPerBit is the resolution of a row's values.
const stepsPerBit = 16

type maker struct {
	*Method
	word          word
	lifts, values []float32
	steps         []byte
}

// NewMaker returns a maker of the model's rows.
func (m *Method) NewMaker() (rows.Maker, error) {
	units := max(m.shape.Tiles, m.shape.TileCells)
	k := &maker{Method: m, lifts: make([]float32, units*mostBandwidths), values: make([]float32, units), steps: make([]byte, units)}
	return k.appendRow, nil
}

func (k *maker) appendRow(dst []byte, o *format.Observations) []byte {
	k.describe(&k.word, o)
	row := k.shape.NewRow(dst)
	copy(row.Summary(), k.quantized(k.tiles, &k.word.traits, k.word.tiles))
	for i, tile := range k.word.tiles {
		traits, sightings := k.word.within(i)
		if steps := k.quantized(k.cells[tile.unit](), &traits, sightings); slices.Max(steps) > 0 {
			copy(row.AddBlock(int(tile.unit)), steps)
		}
	}
	return row.Finish()
}

// quantized is the word's row on one level, less its least value, which would change no posterior.
func (k *maker) quantized(l *level, traits *[wordTraits]float64, sightings []sighting) []byte {
	values, steps := k.values[:len(l.units)], k.steps[:len(l.units)]
	factors := l.mix(values, l.lifts(k.lifts, k.word.density, sightings), traits)
	kernels.Log2p1(values, values, 1)
	scale, least := factors[len(l.BandwidthsKm)]*stepsPerBit, values[l.live[0]]
	for _, u := range l.live {
		if values[u] < least {
			least = values[u]
		}
	}
	clear(steps)
	for _, u := range l.live {
		steps[u] = byte(min(int64(float32((values[u]-least)*scale)+0.5), 255))
	}
	return steps
}
