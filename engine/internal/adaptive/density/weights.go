package density

import (
	"math"
	"slices"

	"geokde/engine/internal/named"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// MostBandwidths bounds the kernels of a level.
const MostBandwidths = 7

// Weights are the fitted coefficients of one level. A unit's score, in nats, is
//
//	Prior·u + Σ over terms of τ(field)·(row + Length·u)
//
// where u is the unit's traits. Names of places have no Length term: it makes up for how many words a unit has.
type Weights struct {
	BandwidthsKm []float64    `json:"bandwidths_km"`
	Word         []WordVector `json:"word"`  // of log λ per bandwidth, then of log a
	Field        FieldVectors `json:"field"` // of log τ
	Prior        UnitVector   `json:"prior"`
	Length       UnitVector   `json:"length"`
}

// Two kernels stand among the bandwidths, and follow something other than distance.
const (
	// ByAffinity follows shared vocabulary between tiles: it stops at a language border, and crosses an ocean.
	ByAffinity = -1
	// ByBorder fills the units of one group: a country, or among the cells of one country, a region.
	ByBorder = -2
)

// Valid reports whether the weights can be used, whatever file they came from.
func (w *Weights) Valid() bool {
	for _, value := range w.Coefficients() {
		if math.Abs(*value) > 1e6 { // far beyond any fit, and far from overflowing into NaN
			return false
		}
	}
	return len(w.BandwidthsKm) >= 2 && w.BandwidthsKm[0] == 0 && len(w.BandwidthsKm) <= MostBandwidths && len(w.Word) == len(w.BandwidthsKm)+1
}

// Clone returns weights that can be fitted apart.
func (w *Weights) Clone() Weights {
	c := *w
	c.Word = slices.Clone(w.Word)
	return c
}

// Coefficients lists every coefficient, in a fixed order.
func (w *Weights) Coefficients() (all []*float64) {
	groups := [][]float64{w.Prior[:], w.Length[:]}
	for i := range w.Word {
		groups = append(groups, w.Word[i][:])
	}
	for i := range w.Field {
		groups = append(groups, w.Field[i][:])
	}
	for _, group := range groups {
		for i := range group {
			all = append(all, &group[i])
		}
	}
	return all
}

// FixNames zeroes, in slopes, those that would move a·τ of a lone name away from 1. Only at 1 does a name undo the
// prior. Fitting would go lower, which suits the training data's own spread of authors and no other.
func (w *Weights) FixNames() {
	a := &w.Word[len(w.Word)-1]
	clear(a[nameSureness:FirstClass])
	clear(a[FirstClass+token.TownName:])
	w.Field[token.Home], w.Field[token.Name] = FieldVector{}, FieldVector{1: w.Field[token.Name][1]}
}

// FixMeanings zeroes the other slopes of names. Where the truth is only a home town, they would unlearn that a post is often from the place that it names.
func (w *Weights) FixMeanings() {
	for s := range w.Word {
		clear(w.Word[s][nameSureness:FirstClass])
		clear(w.Word[s][FirstClass+token.TownName:])
	}
	w.Field[token.Name] = FieldVector{}
}

// InitialWeights is where fitting starts, and what it keeps to where there is little data.
func InitialWeights(bandwidthsKm []float64) Weights {
	w := Weights{BandwidthsKm: bandwidthsKm, Word: make([]WordVector, len(bandwidthsKm)+1)}
	for s := range bandwidthsKm {
		v := &w.Word[s]
		v[Always], v[seen] = -1, 1
		// With a·τ = 1, a name makes the posterior a mixture: the prior, and λ times as much at the place.
		v[nameSureness], v[homeSureness] = surenessScale, surenessScale
		v[nameAcross] = 1.5
		for class := token.TownName; s > 0 && class <= token.HomeCountry; class++ {
			v[FirstClass+class] = -2.5
		}
	}
	for field := range token.Name {
		w.Field[field] = FieldVector{-0.7, -0.4}
	}
	w.Field[token.Language][7] = 1
	w.Prior[0], w.Word[len(bandwidthsKm)][wordAcross] = 1, 0.7
	return w
}

// FieldVector has a number for each trait of a query's field.
type FieldVector [len(fieldTraits)]float64

var fieldTraits = [...]string{"always", "terms", "few_terms", "posts", "has_location", "long_text", "home_sureness", "alone"}

// FieldVectors has one for each field.
type FieldVectors [token.QueryFields]FieldVector

var fieldNames = [token.QueryFields]string{"text", "location_words", "location", "language", "extra", "name", "home"}

// MarshalJSON names the traits.
func (v FieldVector) MarshalJSON() ([]byte, error) { return named.Marshal(fieldTraits[:], v[:]) }

// UnmarshalJSON takes an absent trait for zero.
func (v *FieldVector) UnmarshalJSON(b []byte) error { return named.Unmarshal(b, fieldTraits[:], v[:]) }

// MarshalJSON names the fields.
func (v FieldVectors) MarshalJSON() ([]byte, error) { return named.Marshal(fieldNames[:], v[:]) }

// UnmarshalJSON takes an absent field for zeros.
func (v *FieldVectors) UnmarshalJSON(b []byte) error { return named.Unmarshal(b, fieldNames[:], v[:]) }

// FieldCounts is all that the weights of a query's fields depend on.
type FieldCounts struct {
	Terms [token.QueryFields]int32
	Posts int32
	// HomeQuarters is how surely the profile names a place, in quarters.
	HomeQuarters int32
}

// CountFields counts the terms of each field.
func CountFields(q *query.Query) (c FieldCounts) {
	c.Posts, c.Terms[token.Text] = int32(q.Posts), int32(len(q.Terms))
	// The text's terms come first, and are most.
	for i := len(q.Terms) - 1; i >= 0 && q.Terms[i].Field != token.Text; i-- {
		c.Terms[q.Terms[i].Field]++
		c.Terms[token.Text]--
	}
	if q.Home != nil {
		c.Terms[token.Home], c.HomeQuarters = 1, int32(float32(4*q.Home.Sure)+0.5)
	}
	return c
}

// HasLocation reports whether anything is known of the profile's location.
func (c *FieldCounts) HasLocation() bool { return c.Terms[token.Location]+c.Terms[token.Home] > 0 }

// LogLongText is the logarithm of 30 words: more than a tweet has.
const LogLongText = 3.4

// Traits describes a field that has terms. Words of one text are not independent, so more of them count for less each.
func (c *FieldCounts) Traits(field token.Field) FieldVector {
	terms := LogCount(c.Terms[field])
	t := FieldVector{1, terms - 2, min(terms, 2) - 2, LogCount(c.Posts), 0, 0, float64(c.HomeQuarters) / 4}
	if c.Posts <= 1 {
		t[5] = max(0, LogCount(c.Terms[token.Text])-LogLongText)
	}
	if field == token.Language && c.Terms[token.Text] == 0 && !c.HasLocation() { // else it mostly repeats what the words say
		t[7] = 1
	}
	if field >= token.Name {
		t[1], t[2] = terms, 0
	}
	if field != token.Location && field != token.Home && c.HasLocation() {
		t[4] = 1
	}
	return t
}

// LogCount is the logarithm of a count, and 0 for none.
func LogCount(n int32) float64 {
	if n <= 1 {
		return 0
	}
	return kernels.Log(float64(n))
}

// MostTau keeps a term's integer weight within the kernels' range.
const MostTau = 7.5

// Taus is the weight of each term of each field, and the sum of those that Length goes with.
func (w *Weights) Taus(c *FieldCounts) (taus [token.QueryFields]float64, length float64) {
	for field, terms := range c.Terms {
		if terms > 0 {
			traits := c.Traits(token.Field(field))
			if taus[field] = min(boundedExp(kernels.Dot(w.Field[field][:], traits[:])), MostTau); token.Field(field) < token.Name {
				length += float64(taus[field] * float64(terms))
			}
		}
	}
	return taus, length
}

// Emphasis is how many times a name counts that a text has count times, in sixteenths: about 1 + 0.3·ln(count).
func Emphasis(count int32) int32 {
	return int32([...]uint8{16, 16, 19, 21, 23, 24, 25, 25, 26}[min(count, 8)])
}

// LengthScale slows the fitting of Length, whose effect grows with the number of terms.
const LengthScale = 0.1

func boundedExp(x float64) float64 {
	switch {
	case x < -25:
		x = -25
	case x > 15:
		x = 15
	}
	return kernels.Exp(x)
}
