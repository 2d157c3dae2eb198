package geo

// Estimate is where a text was probably written.
type Estimate struct {
	Spot            // meaningful only when Placed; a name is empty when its confidence is too low
	Placed     bool // false when no word is known, or the confidence is below the minimum
	Rated      bool // whether Confidence and RadiusKm are set; never for paper models
	Levelled   bool // whether the confidences of the three levels are set; never for paper models, or those of format version 1
	FromGeotag bool // the point is the post's own geotag
	Words      int  // how many words of the text and profile the model knows
	Posts      int  // how many posts were pooled
	Confidence float64
	RadiusKm   float64
	Levels
	Top []Candidate // distinct places, likeliest first, when asked for
}

// Levels are the probabilities that the truth is in an estimate's country, in its region, and within TownKm of it.
type Levels struct {
	CountryConfidence, RegionConfidence, PlaceConfidence float64
}

// TownKm is how near the truth an estimate must be for its town to count as right.
const TownKm = 25

// Spot is a point with its names.
type Spot struct {
	Point
	Place        string // the nearest notable place
	Country      string // ISO 3166-1 alpha-2
	Region       string // the state, province or like, in English
	RegionCode   string // ISO 3166-2, as US-TX
	District     string // the county or like
	DistrictCode string // in the US, the five digits of FIPS
	GeonamesID   int    // of Place
}

// Candidate is one of several places that a text may come from.
type Candidate struct {
	Spot
	Probability float64
}
