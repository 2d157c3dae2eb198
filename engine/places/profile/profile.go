// Package profile reads the location that people give in their profiles.
//
// It looks up every run of words in an embedded index, and weighs each meaning by how many people would write it,
// against the chance that the words are no place at all. A region, country or city that is named beside a place that
// it holds counts for that place.
package profile

import (
	"geokde/engine/geo"
	"geokde/engine/places"
	"geokde/engine/places/internal/fold"
)

// Version changes when readings do, so that a model can tell whether it was calibrated on these.
const Version = "profiles-1"

// MaxPlaces is the most places that a reading has.
const MaxPlaces = 6

// Level is the kind of a place.
type Level uint8

// The levels, from the widest.
const (
	Country Level = iota
	Region
	Area // a county, or a part of a country without borders, such as the Bay Area
	Town
)

func (l Level) String() string { return [...]string{"country", "region", "area", "town"}[l] }

// Place is one place that a profile may mean.
type Place struct {
	Level       Level
	Country     string          // ISO 3166-1 alpha-2
	Region      places.RegionID // NoRegion for a country, and for an area that spans several
	Town        places.TownID   // NoTown above the level of Town. It can be a borough: see TownID.City
	Point       geo.Point       // a town's centre, the coordinates given, or the middle of a wider place
	RadiusKm    float64         // holds most of the place's people
	Share       float32         // the shares of a reading sum to 1
	Alternative bool            // another meaning of words that an earlier place explains, and not a second place named
}

// Reading is what a profile says. It has no places when the text names none.
type Reading struct {
	Places    []Place // likeliest first
	Sure      float32 // the probability that the text names where its author lives, and is no joke or chance likeness
	Explained float32 // the share of the text's letters that the places account for
	Qualified bool    // the first place is a town given with its region, country or city, or by coordinates
}

// Reader reads profiles. The zero value is ready. It is not safe for concurrent use.
type Reader struct {
	touched  int // only keeps the loads from being optimized away
	words    fold.Words
	tokens   []token
	spans    []span
	senses   []sense
	skeleton []byte
	holders  []int // the senses that can hold another
	places   [2 * MaxPlaces]Place

	before, after [maxWords + 1]float32 // see weighRest
}

// Read reads one location. The reading's Places are valid until the next call.
// Once its buffers have grown, it does not allocate.
func (r *Reader) Read(text []byte) Reading {
	text = text[:min(len(text), maxBytes)]
	if p, ok := coordinates(text); ok {
		r.places[0] = townPlace(places.TownNear(p))
		r.places[0].Point, r.places[0].Share = p, 1
		return Reading{Places: r.places[:1], Sure: mostSure, Explained: 1, Qualified: true}
	}
	r.words.Split(text, maxWords)
	r.lookUp()
	if len(r.senses) == 0 {
		return Reading{}
	}
	r.weighRest()
	r.score()
	return r.choose()
}
