package method

import "geokde/engine/geo"

// Relay turns one author's answer into evidence about another. A Search that is calibrated may be one.
// It is safe for concurrent use, within the model's Use.
type Relay interface {
	// Surprise is how far an answer's confidence has come from the prior's towards certainty: 0 to 1.
	Surprise(*Answer) float64
	// Agreement is 1 for slots that are near each other, and else so far below 0 that chance makes it 0 on average.
	Agreement(slot, other int) float64
	// Row is for Query.Heard: with probability share the author lives around a slot, and else anywhere. It is nil where the share is too small to count.
	Row(slot int, share float64) []byte
	// Weight is that of a row which counts so many times.
	Weight(times float64) int16
	// SlotNear is the slot nearest to a point, if any is near.
	SlotNear(geo.Point) (slot int, found bool)
}
