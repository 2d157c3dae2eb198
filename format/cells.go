package format

import (
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// NoCell is the number of a slot that only pads its tile.
const NoCell = math.MaxUint32

// Cells has one value per slot in each column.
type Cells struct {
	Candidates *roaring.Bitmap // the numbers of the cells that may be an answer
	Number     []uint32        // on the grid
	Lat, Lon   []float32       // the centroid
	Documents  []float32       // the mass of documents, for the prior
	Words      []float32       // the mass of all words
	Profiles   []float32       // the mass of documents that have a profile

	// Region is nil where cells ignore borders. Else each cell lies in the region that it has the position of in RegionKeys.
	Region     []uint32
	RegionKeys []string // GeoNames' country and first-level codes, as US.TX

	// Affinity is nil, or has for each tile the chance that a rare word seen there is next seen in each tile.
	Affinity []float32
}

// NewCells returns columns in which every slot is padding.
func NewCells(shape Shape) Cells {
	c := Cells{Candidates: roaring.New(), Number: slices.Repeat([]uint32{NoCell}, shape.Slots())}
	for _, column := range c.columns() {
		*column.values = make([]float32, shape.Slots())
	}
	return c
}

// Set puts a cell in a slot.
func (c *Cells) Set(slot int, number uint32, lat, lon float64, documents, words float32) {
	c.Number[slot], c.Lat[slot], c.Lon[slot], c.Documents[slot], c.Words[slot] = number, float32(lat), float32(lon), documents, words
}

type column struct {
	name     string
	values   *[]float32
	min, max float32
}

func (c *Cells) affinityColumn() []column { return []column{{"tiles.affinity", &c.Affinity, 0, 1}} }

func (c *Cells) columns() []column {
	const most = 1e30
	return []column{
		{"cells.lat", &c.Lat, -90, 90},
		{"cells.lon", &c.Lon, -180, 180},
		{"cells.documents", &c.Documents, 0, most},
		{"cells.words", &c.Words, 0, most},
		{"cells.profiles", &c.Profiles, 0, most},
	}
}

// Sites are the exact points of a model that has them.
type Sites struct{ Lat, Lon []float32 }

func (s *Sites) columns() []column {
	return []column{{siteLatSection, &s.Lat, -90, 90}, {siteLonSection, &s.Lon, -180, 180}}
}
