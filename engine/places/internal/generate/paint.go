package main

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"geokde/engine/geo"
	"geokde/engine/places/internal/atlas"
)

const (
	water      = math.MaxUint8 // in place of a country's number
	farKm      = 100           // from land, where the open sea begins
	kmPerPixel = 111.2 / atlas.PixelsPerDegree
)

// painter gives every pixel a country.
type painter struct {
	numbers map[string]uint8
	land    atlas.Raster
	shores  atlas.Tree // outlines and towns, labelled by country
	sea     atlas.Sea
	blocks  []uint8 // the nearest country of each block that is far out at sea
}

func paintCountries(w *world, towns []town, codes []string) (atlas.Raster, atlas.Sea) {
	p := painter{numbers: map[string]uint8{}}
	for i, code := range codes {
		p.numbers[code] = uint8(i)
	}
	p.paintLand(w.lands)
	var townSites []atlas.Site
	for _, t := range towns {
		townSites = append(townSites, p.site(t.Point, t.country))
	}
	p.shores = atlas.AppendTree(nil, append(p.outlineSites(w.lands), townSites...))
	p.findOpenSea()
	patches := p.borderTowns(towns, atlas.AppendTree(nil, townSites))
	return atlas.NewRaster(func(row int, pixels []uint8) {
		for run := range p.land.Runs(row) {
			if run.Country == water {
				p.paintWater(row, run, pixels)
			} else {
				fill(pixels[run.First:run.End], run.Country)
			}
		}
		for col, country := range patches[row] {
			pixels[col] = country
		}
	}), p.sea
}

func fill(pixels []uint8, country uint8) {
	for i := range pixels {
		pixels[i] = country
	}
}

func (p *painter) site(at geo.Point, country string) atlas.Site {
	return atlas.Site{Point: at, Weight: 1, Label: uint32(p.numbers[country])}
}

// paintLand fills the outlines by the even-odd rule.
func (p *painter) paintLand(lands []land) {
	type span struct {
		first, end int
		country    string
	}
	spans := make([][]span, atlas.Rows)
	for _, l := range lands {
		for row, cols := range crossings(l.Polygon) {
			slices.Sort(cols)
			for pair := range slices.Chunk(cols, 2) {
				spans[row] = append(spans[row], span{pair[0], pair[1], l.country})
			}
		}
	}
	p.land = atlas.NewRaster(func(row int, pixels []uint8) {
		fill(pixels, water)
		for _, s := range spans[row] {
			number := p.numbers[s.country]
			divided := slices.ContainsFunc(territories, func(t territory) bool { return t.drawnAs == s.country })
			for col := s.first; col < s.end; col++ {
				col := (col + atlas.Cols) % atlas.Cols
				if divided {
					number = p.numbers[isoCountry(s.country, atlas.Centre(row, col))]
				}
				pixels[col] = number
			}
		}
	})
}

// crossings lists, by row, the columns at which a polygon's edges cross it.
func crossings(polygon orb.Polygon) map[int][]int {
	cols := map[int][]int{}
	for _, ring := range polygon {
		for i := 1; i < len(ring); i++ {
			a, b := ring[i-1], ring[i]
			ay, by := (a.Lat()+90)*atlas.PixelsPerDegree, (b.Lat()+90)*atlas.PixelsPerDegree
			for y := math.Ceil(min(ay, by)); y < max(ay, by); y++ {
				lon := a.Lon() + (b.Lon()-a.Lon())*(y-ay)/(by-ay)
				cols[int(y)] = append(cols[int(y)], int(math.Ceil((lon+180)*atlas.PixelsPerDegree)))
			}
		}
	}
	return cols
}

// outlineSites strings points along the outlines, a few kilometres apart.
func (p *painter) outlineSites(lands []land) []atlas.Site {
	const spacing = 0.04
	var sites []atlas.Site
	for _, l := range lands {
		for _, ring := range l.Polygon {
			for i := 1; i < len(ring); i++ {
				a, b := ring[i-1], ring[i]
				steps := math.Ceil(planar.Distance(a, b) / spacing)
				for s := 0.0; s < steps; s++ {
					at := geo.Point{Lat: a[1] + (b[1]-a[1])*s/steps, Lon: wrap(a[0] + (b[0]-a[0])*s/steps)}
					sites = append(sites, p.site(at, isoCountry(l.country, at)))
				}
			}
		}
	}
	return sites
}

func (p *painter) nearest(row, col int) (country uint8, km float64) {
	label, km := p.shores.Best(atlas.Centre(row, col))
	return uint8(label), km
}

func (p *painter) findOpenSea() {
	p.sea, p.blocks = make(atlas.Sea, (atlas.Blocks+7)/8), make([]uint8, atlas.Blocks)
	for top := 0; top < atlas.Rows; top += atlas.BlockSize {
		row := min(top+atlas.BlockSize/2, atlas.Rows-1)
		for col := atlas.BlockSize / 2; col < atlas.Cols; col += atlas.BlockSize {
			if p.land.At(row, col) != water {
				continue
			}
			if country, km := p.nearest(row, col); km > farKm {
				p.sea.SetFar(row, col)
				p.blocks[atlas.Block(row, col)] = country
			}
		}
	}
}

// paintWater gives a run of water to the nearest countries, in strides that grow with the distance from land.
func (p *painter) paintWater(row int, run atlas.Run, pixels []uint8) {
	painted := run.First
	for col := run.First; painted < run.End; {
		if p.sea.Far(row, col) {
			end := min(run.End, (col/atlas.BlockSize+1)*atlas.BlockSize)
			fill(pixels[painted:end], p.blocks[atlas.Block(row, col)])
			painted, col = end, end
			continue
		}
		country, km := p.nearest(row, col)
		for ; painted < col && pixels[painted-1] != country; painted++ { // a boundary lies within the stride
			pixels[painted], _ = p.nearest(row, painted)
		}
		fill(pixels[painted:col+1], country)
		painted, col = col+1, min(col+1+int(km/kmPerPixel/2), run.End-1)
	}
}

// borderTowns corrects the outlines, which can be off by kilometres, around towns that they put on the wrong
// side. There a pixel takes the country of the nearest town. The result is by row and column.
func (p *painter) borderTowns(towns []town, nearestTown atlas.Tree) map[int]map[int]uint8 {
	patches := map[int]map[int]uint8{}
	patch := func(row, col int, country uint8) {
		if patches[row] == nil {
			patches[row] = map[int]uint8{}
		}
		patches[row][col] = country
	}
	var centres []town
	for _, t := range slices.Backward(towns) {
		row, col := atlas.Pixel(t.Point)
		own, drawn := p.numbers[t.country], p.land.At(row, col)
		const maxErrorPixels = 10
		if drawn != own && drawn != water && t.kind != "PPLC" && !p.landWithin(maxErrorPixels, row, col, own) {
			continue // the sources disagree on who holds it
		}
		centres = append(centres, t)
		if drawn == own || drawn == water {
			continue
		}
		radius := min(3, int(math.Sqrt(float64(t.population))/100))
		for r := row - radius; r <= row+radius; r++ {
			for c := col - radius; c <= col+radius; c++ {
				country, _ := nearestTown.Best(atlas.Centre(r, c))
				patch(r, c, uint8(country))
			}
		}
	}
	for _, t := range centres { // the largest last, so that it wins a shared pixel
		row, col := atlas.Pixel(t.Point)
		patch(row, col, p.numbers[t.country])
	}
	return patches
}

func (p *painter) landWithin(radius, row, col int, country uint8) bool {
	for r := row - radius; r <= row+radius; r++ {
		for run := range p.land.Runs(r) {
			if run.Country == country && run.First <= col+radius && run.End > col-radius {
				return true
			}
		}
	}
	return false
}
