package geo

// Estimate is where a text was probably written.
type Estimate struct {
	Spot            // meaningful only when Placed
	Placed     bool // false when no word is known, or the confidence is below the minimum
	Rated      bool // whether Confidence and RadiusKm are set; never for paper models
	Words      int  // how many words of the text and profile the model knows
	Confidence float64
	RadiusKm   float64
	Top        []Candidate // distinct places, likeliest first, when asked for
}

// Spot is a point with its name.
type Spot struct {
	Point
	Place   string // the nearest notable place
	Country string // ISO 3166-1 alpha-2
}

// Candidate is one of several places that a text may come from.
type Candidate struct {
	Spot
	Probability float64
}
