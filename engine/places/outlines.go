package places

import (
	_ "embed"

	"github.com/paulmach/orb"

	"geokde/engine/places/internal/atlas"
)

//go:embed data/outlines.bin.gz
var packedOutlines string

// Outlines decodes the outlines of all countries, for drawing. Holes wind against the rings around them.
// Longitudes run on past ±180 where a ring crosses the date line.
func Outlines() []orb.Ring {
	return atlas.Rings([]byte(atlas.Unpack(packedOutlines)))
}
