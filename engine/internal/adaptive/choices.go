package adaptive

import (
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// Choices is the gist of the parameters, for people to read.
type Choices struct {
	NearKm float64     `json:"near_km"`
	Tile   []Bandwidth `json:"tile_bandwidths"`
	Cell   []Bandwidth `json:"cell_bandwidths"`
}

// Bandwidth is a kernel's width, with its share of the mixture for a typical word of the text. 0 km means no smoothing.
type Bandwidth struct {
	ByAffinity bool    `json:"by_affinity,omitempty"` // the kernel follows shared vocabulary, and has no width
	Km         float64 `json:"km"`
	Share      float64 `json:"share"`
}

// Choices sums up the parameters.
func (p *Parameters) Choices() Choices {
	return Choices{NearKm: p.NearKm, Tile: p.Tile.bandwidths(), Cell: p.Cell.bandwidths()}
}

func (w *Weights) bandwidths() (all []Bandwidth) {
	total := 0.0
	for s, km := range w.BandwidthsKm {
		share := kernels.Exp(w.Word[s][always] + w.Word[s][firstClass+token.Word])
		all, total = append(all, Bandwidth{km == byAffinity, max(km, 0), share}), total+share
	}
	for s := range all {
		all[s].Share /= total
	}
	return all
}
