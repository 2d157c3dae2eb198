package explain

import (
	"geokde/engine/geo"
	"geokde/engine/places"
)

// Level is the estimate's country, region or place, with the probability that it is right.
type Level struct {
	Level      string  `json:"level"`
	Name       string  `json:"name"`
	Code       string  `json:"code,omitempty"` // ISO 3166
	Confidence float64 `json:"confidence"`     // for a place, that the truth is within geo.TownKm
	Named      bool    `json:"named"`          // whether that is enough for locate to give the name
}

// LevelsOf lists an estimate's levels, with the names that it leaves out. It is empty for a model without them.
func LevelsOf(e *geo.Estimate, explained *Place) []Level {
	if !e.Levelled || explained == nil {
		return []Level{}
	}
	spot := places.Describe(explained.Point)
	return []Level{
		{"country", places.CountryName(spot.Country), spot.Country, e.CountryConfidence, e.Placed && e.Country != ""},
		{"region", spot.Region, spot.RegionCode, e.RegionConfidence, e.Placed && e.Region != ""},
		{"place", explained.Name, "", e.PlaceConfidence, e.Placed && e.Place != ""},
	}
}
