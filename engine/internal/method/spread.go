package method

// Whole is the mass of one document. Masses are integers, so that their sums do not depend on the order.
const Whole = 1 << 22

// Spread is an answer's calibrated distribution.
type Spread struct {
	AtPoint int32   // the mass at the answer's own point
	Shares  []Share // the rest of Whole
}

// Share is the mass of a unit: a slot, or from the number of slots on, a blend of them.
type Share struct{ Unit, Mass int32 }

// Spreader is a Search whose answers can have a Spread. That of a method whose traits are Levelled is one.
type Spreader interface {
	// Units is the number of slots and blends.
	Units() int
	// Settle moves the masses of the blends to their slots, and returns those of the slots. It is linear.
	Settle(masses []float64) []float64
}
