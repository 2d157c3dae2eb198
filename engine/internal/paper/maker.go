package paper

import (
	"math"
	"math/bits"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/rows"
	"geokde/format"
	"geokde/kernels"
)

// spreading is what makers share, and scoring stored rows does without.
type spreading struct {
	window
	sites   format.Sites
	tileOf  []uint16 // per cell of the grid, its tile plus one
	offsets []int32  // per slot, its place among the masses
	minusZ  []int32  // per slot; very low where the cell cannot be an answer
}

func (m *Method) newSpreading() (*spreading, error) {
	sites, err := m.model.Sites()
	s := &spreading{
		window: newWindow(m.grid, m.Sigma), sites: sites, tileOf: make([]uint16, m.grid.Cells()),
		offsets: make([]int32, m.shape.Slots()), minusZ: slices.Repeat([]int32{excluded}, m.shape.Slots()),
	}
	for slot, cell := range m.model.Cells.Number {
		s.offsets[slot] = int32(m.grid.Columns()) // in the margin, which stays zero
		if cell != format.NoCell {
			s.tileOf[cell], s.offsets[slot] = uint16(slot/m.shape.TileCells+1), int32(s.offset(cell))
		}
		if m.candidate[slot] {
			s.minusZ[slot] = -int32(m.timesZ(1, slot))
		}
	}
	return s, err
}

// maker spreads a word's sites over the grid, and reads the tiles that they reached.
type maker struct {
	*Method
	*spreading
	masses   []float32
	reached  []uint64 // one bit per tile
	stencils []siteStencil
	reach    map[uint32][]uint16 // per cell, the tiles in its window
	values   []float32
}

type siteStencil struct {
	stencil
	site  uint32 // plus one
	tiles []uint16
}

// NewMaker returns a maker of the model's rows.
func (m *Method) NewMaker() (rows.Maker, error) {
	const stencilCacheBytes = 32 << 20
	s, err := m.spreading()
	if err != nil {
		return nil, err
	}
	k := &maker{
		Method: m, spreading: s, masses: s.newMasses(), reached: make([]uint64, m.shape.Tiles/64+1),
		stencils: make([]siteStencil, min(len(s.sites.Lat), stencilCacheBytes/(200+16*s.radius))),
		reach:    map[uint32][]uint16{}, values: make([]float32, m.shape.TileCells),
	}
	return k.appendRow, nil
}

func (k *maker) appendRow(dst []byte, o *format.Observations) []byte {
	for i, site := range o.Sites {
		s := k.stencilOf(site)
		s.addTo(k.masses, k.stride(), float32(o.Counts[i]))
		for _, tile := range s.tiles {
			k.reached[tile/64] |= 1 << (tile % 64)
		}
	}
	row := k.shape.NewRow(dst)
	for i, mask := range k.reached {
		for ; mask != 0; mask &= mask - 1 {
			k.addTile(&row, 64*i+bits.TrailingZeros64(mask))
		}
	}
	clear(k.reached)
	return row.Finish()
}

// addTile turns a tile's masses into log(1 + f/β), and clears them for the next word.
func (k *maker) addTile(row *format.RowBuilder, tile int) {
	first, values, masses := tile*k.shape.TileCells, k.values, k.masses
	for i, offset := range k.offsets[first:][:len(values)] {
		values[i], masses[offset] = masses[offset], 0
	}
	kernels.Log2p1(values, values, float32(1/k.Beta))
	unitsPerBit := float32(k.unitsPerNat * math.Ln2)
	block, best, nonzero := row.AddBlock(tile)[:2*len(values)], int32(excluded), int32(0)
	for i, minusZ := range k.minusZ[first:][:len(values)] {
		units := min(int32(float32(values[i]*unitsPerBit)+0.5), mostUnits)
		setValue(block, i, units)
		best, nonzero = max(best, units+minusZ), nonzero|units
	}
	if nonzero == 0 {
		row.DropBlock(tile)
		return
	}
	// The summary bounds row − Z from above, counting from the bound for a word that is absent.
	row.Summary()[tile] = byte(max(0, stepsAbove(best)+int32(k.leastZ[tile])))
}

func stepsAbove(units int32) int32 { return (units + 1<<summaryShift - 1) >> summaryShift }

func (k *maker) stencilOf(site uint32) *siteStencil {
	s := &k.stencils[site%uint32(len(k.stencils))]
	if s.site != site+1 {
		p := geo.Point{Lat: float64(k.sites.Lat[site]), Lon: float64(k.sites.Lon[site])}
		k.fill(&s.stencil, p)
		s.site, s.tiles = site+1, k.tilesReached(p)
	}
	return s
}

func (k *maker) tilesReached(p geo.Point) []uint16 {
	grid := k.window.grid
	tiles, known := k.reach[grid.Cell(p)]
	if known {
		return tiles
	}
	west, width, south, height := k.bounds(p)
	for y := south; y < south+height; y++ {
		for x := west; x < west+width; x++ {
			tile := k.tileOf[y*grid.Columns()+(x+grid.Columns())%grid.Columns()]
			if tile != 0 && (len(tiles) == 0 || tiles[len(tiles)-1] != tile-1) {
				tiles = append(tiles, tile-1)
			}
		}
	}
	slices.Sort(tiles)
	tiles = slices.Clone(slices.Compact(tiles))
	k.reach[grid.Cell(p)] = tiles
	return tiles
}
