package toponym

import (
	"math"

	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/format"
	"geokde/kernels"
)

// Note is what observations say of a name beside its cells: how surely it means a place, whether a region or
// country qualifies it, and where its town lies from the point of its main cell. A point outlasts any numbering of towns.
type Note uint32

const (
	surenessBits   = 5
	evenOdds       = 1 << (surenessBits - 1)
	stepsPerNat    = 2
	qualifiedBit   = 1 << surenessBits
	offsetShift    = surenessBits + 1
	offsetBits     = 13
	noOffset       = 1 << (offsetBits - 1)
	stepsPerDegree = 1000
)

// NewNote rounds the probability that a name means a place.
func NewNote(sure float64, qualified bool) Note {
	steps := math.Round(stepsPerNat * kernels.Log((sure+1e-6)/(1-sure+1e-6)))
	return Note(min(max(evenOdds+steps, 1), 2*evenOdds-1)) | Note(qualifiedBit*kernels.One(qualified))
}

// coarse rounds the sureness to whole nats.
func (n Note) coarse() Note { return max(n&^1, n&qualifiedBit|stepsPerNat) }

// LogOdds is that of the name meaning a place.
func (n Note) LogOdds() float64 { return (float64(n%(2*evenOdds)) - evenOdds) / stepsPerNat }

// Sure is the probability of that.
func (n Note) Sure() float64 { return 1 / (1 + kernels.Exp(-n.LogOdds())) }

// Qualified reports a town that is named with its region or country.
func (n Note) Qualified() bool { return n&qualifiedBit != 0 }

// WithTown adds a town to the note of observations, if it lies near their main cell.
func (n Note) WithTown(town geo.Point, o *format.Observations, cells *format.Cells) Note {
	slot := mainSlot(o)
	north, east := math.Round((town.Lat-float64(cells.Lat[slot]))*stepsPerDegree), math.Round((town.Lon-float64(cells.Lon[slot]))*stepsPerDegree)
	if max(math.Abs(north), math.Abs(east)) >= noOffset {
		return n
	}
	return n | (Note(north+noOffset)<<offsetBits|Note(east+noOffset))<<offsetShift
}

// mainSlot is the cell with the highest count, unless all stand for whole tiles.
func mainSlot(o *format.Observations) uint32 {
	main := 0
	for i, count := range o.Counts {
		if count^WholeTile > o.Counts[main]^WholeTile {
			main = i
		}
	}
	return o.Sites[main]
}

// Town is a town that a name means, with the cell that stands for it.
type Town struct {
	Slot       uint32
	InRegion   bool // whether that cell is of the town's own region
	Position   geo.Vector
	Population int
	geo.Spot
}

func newTown(id places.TownID, slot uint32, cells *format.Cells) *Town {
	return &Town{slot, id.Region().Key() == cells.RegionKeys[cells.Region[slot]], id.Point().Vector(), id.Population(), places.DescribeTown(id)}
}

// TownOf is the town in a name's note, or nil.
func TownOf(o *format.Observations, cells *format.Cells) *Town {
	offsets, slot := o.Note>>offsetShift, mainSlot(o)
	p := geo.Point{
		Lat: float64(cells.Lat[slot]) + (float64(offsets>>offsetBits)-noOffset)/stepsPerDegree,
		Lon: float64(cells.Lon[slot]) + (float64(offsets%(2*noOffset))-noOffset)/stepsPerDegree,
	}
	if offsets == 0 || !p.Valid() {
		return nil
	}
	return newTown(places.Nearest(p), slot, cells)
}
