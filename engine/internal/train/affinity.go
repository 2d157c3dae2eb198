package train

import "geokde/engine/internal/token"

// affinity is, for each tile, where else the rare words of its texts are seen.
func (p *placed) affinity(x *index) []float32 {
	const rare = 40
	tiles := p.shape.Tiles
	pairs := make([]float64, tiles*tiles)
	var tileOf []int
	for word, class := range p.classes {
		sites := x.of(uint32(word))
		if len(sites) < 2 || len(sites) > rare || class != uint8(token.Word) && class != uint8(token.Unspaced) {
			continue
		}
		tileOf = tileOf[:0]
		for _, site := range sites {
			tileOf = append(tileOf, int(site)/p.shape.TileCells)
		}
		share := 1 / float64(len(sites)-1)
		for i, from := range tileOf {
			for j, to := range tileOf {
				if sites[i] != sites[j] { // one cell's sightings are too often one person's
					pairs[from*tiles+to] += share
				}
			}
		}
	}
	affinity := make([]float32, len(pairs))
	for from := range tiles {
		row, total := pairs[from*tiles:][:tiles], 0.0
		row[from]++
		for _, count := range row {
			total += count
		}
		for to, count := range row {
			affinity[from*tiles+to] = float32(count / total)
		}
	}
	return affinity
}
