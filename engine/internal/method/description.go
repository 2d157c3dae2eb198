package method

// Description is a method's parameters, for people to read. One part is set.
type Description struct {
	Paper    *PaperParameters `json:"paper,omitempty"`
	Adaptive *AdaptiveChoices `json:"adaptive,omitempty"`
}

// PaperParameters are the paper's σ, α, β and h.
type PaperParameters struct {
	Sigma     float64 `json:"sigma"` // in degrees; 0 means plain counts
	Alpha     float64 `json:"alpha"`
	Beta      float64 `json:"beta"`
	Threshold int     `json:"threshold"`
	Stopwords int     `json:"stopwords"` // how many were given
}

// AdaptiveChoices is the gist of what adaptive training chose.
type AdaptiveChoices struct {
	NearKm     float64     `json:"near_km"`
	Calibrated bool        `json:"calibrated"` // false where training had too few authors to tell a confidence
	Tile       []Bandwidth `json:"tile_bandwidths"`
	Cell       []Bandwidth `json:"cell_bandwidths"`
}

// Bandwidth is a kernel's width, with its share of the mixture for a typical word of the text. 0 km means no smoothing.
type Bandwidth struct {
	ByAffinity bool    `json:"by_affinity,omitempty"` // the kernel follows shared vocabulary, and has no width
	ByBorder   bool    `json:"by_border,omitempty"`   // the kernel fills a country or a region, and has no width
	Km         float64 `json:"km"`
	Share      float64 `json:"share"`
}
