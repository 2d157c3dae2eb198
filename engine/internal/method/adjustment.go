package method

import (
	"math"
	"slices"

	"geokde/format"
)

// Adjustment fits a model to one input. It is plain data, so that runs can share it.
type Adjustment struct {
	Model uint64 `json:"model,string"` // the fingerprint of the model that it is for

	Prior      []float64 `json:"prior"`       // what is added to each tile's score, in nats
	TextWeight float64   `json:"text_weight"` // the logarithm of what the weight of the text is multiplied by
	// Without a sure profile, these correct the log-odds of confidence, country, region and town, and then the log of the radius.
	Corrections [5]Correction `json:"corrections"`

	Authors   int            `json:"authors"` // in the sample
	Seeds     int            `json:"seeds"`   // those of them whose profile names a place
	Countries []CountryShare `json:"countries"`
}

// Correction turns x into x + Shift + Tilt·x.
type Correction struct {
	Shift float64 `json:"shift"`
	Tilt  float64 `json:"tilt"`
}

// Apply corrects a value.
func (c Correction) Apply(x float64) float64 { return x + c.Shift + float64(c.Tilt*x) }

// CountryShare is the estimated share of an input's authors who are in a country.
type CountryShare struct {
	Country string  `json:"country"`
	Share   float64 `json:"share"`
}

// Suits reports whether the adjustment was made for the model, and is in range.
func (a *Adjustment) Suits(model *format.Model) bool {
	wild := func(x float64) bool { return !(math.Abs(x) <= 50) }
	return a.Model == model.Fingerprint() && (len(a.Prior) == 0 || len(a.Prior) == model.Settings.Shape.Tiles) &&
		!slices.ContainsFunc(a.Prior, wild) && !wild(a.TextWeight)
}
