package metrics

import (
	"cmp"
	"math"
	"slices"

	"geokde/engine/places"
)

// The levels, as indexes.
const (
	country = iota
	region
	place
	levelCount
)

// levels has each level's name, and the precision at which Level.Kept is measured.
var levels = [levelCount]struct {
	name      string
	precision float64
}{country: {"country", 0.95}, region: {"region", 0.8}, place: {"place", 0.7}}

// Outcome is how one document fared at one level.
type Outcome struct {
	Confidence   float32
	Right, Named bool
}

// Level is the accuracy of countries, regions or places. Shares are of all documents, and one with no estimate is wrong.
// A point's country and region are those of its nearest town, and a place is right within geo.TownKm.
type Level struct {
	Level     string   `json:"level"`
	Right     float64  `json:"right"`     // named or not
	Named     float64  `json:"named"`     // the share that is given a name
	Precision *float64 `json:"precision"` // the share of those that is right; nil if there are none

	// Kept is the largest share that a threshold on the level's confidence keeps with KeptPrecision of it right.
	// It and CalibrationError are nil for a model without confidences of the levels.
	Kept          *float64 `json:"kept"`
	KeptPrecision float64  `json:"kept_precision"`
	// CalibrationError is the mean gap between the confidence and the share that is right, over tenths of the documents.
	CalibrationError *float64 `json:"calibration_error"`
}

// Country is how well one country is named.
type Country struct {
	Code      string   `json:"country"`
	Name      string   `json:"name"`
	Documents int      `json:"documents"` // that are truly from it
	Named     int      `json:"named"`     // documents that are given its name
	Right     int      `json:"right"`     // documents that are both
	Precision *float64 `json:"precision"` // Right / Named, or nil
	Recall    *float64 `json:"recall"`    // Right / Documents, or nil
}

// steps is the resolution of a confidence as locate writes it, which is all that a user's threshold can tell apart.
const steps = 1000

// levelTally counts outcomes in constant memory.
type levelTally struct {
	byConfidence      [steps + 1]struct{ all, right int }
	named, namedRight int
}

func (t *levelTally) add(o Outcome) {
	step := &t.byConfidence[max(0, min(steps, int(math.Round(float64(o.Confidence)*steps))))]
	step.all, step.right = step.all+1, step.right+oneIf(o.Right)
	t.named, t.namedRight = t.named+oneIf(o.Named), t.namedRight+oneIf(o.Named && o.Right)
}

func (t *levelTally) report(level, documents int, levelled bool) Level {
	l := Level{
		Level: levels[level].name, KeptPrecision: levels[level].precision,
		Named: float64(t.named) / float64(documents), Precision: ratio(t.namedRight, t.named),
	}
	var seen, right, kept int
	var gaps [10]float64 // by tenth, the sum of confidence less outcome
	for i, step := range slices.Backward(t.byConfidence[:]) {
		if step.all == 0 {
			continue
		}
		gap := float64(i)/steps - float64(step.right)/float64(step.all)
		for tenth := range gaps { // documents that tie are shared out between the tenths that they span
			shared := min(seen+step.all, documents*(tenth+1)/10) - max(seen, documents*tenth/10)
			gaps[tenth] += float64(gap * float64(max(0, shared)))
		}
		if seen, right = seen+step.all, right+step.right; float64(right) >= l.KeptPrecision*float64(seen) {
			kept = seen
		}
	}
	if l.Right = float64(right) / float64(documents); levelled {
		var sum float64
		for _, gap := range gaps {
			sum += math.Abs(gap)
		}
		l.Kept, l.CalibrationError = ratio(kept, documents), new(sum/float64(documents))
	}
	return l
}

type countryTally map[string]*Country

func (t countryTally) of(code string) *Country {
	if t[code] == nil {
		t[code] = &Country{Code: code, Name: places.CountryName(code)}
	}
	return t[code]
}

func (t countryTally) add(r *Result) {
	if r.Truth != "" {
		t.of(r.Truth).Documents++
	}
	if o := r.Levels[country]; o.Named {
		c := t.of(r.Country)
		c.Named, c.Right = c.Named+1, c.Right+oneIf(o.Right)
	}
}

func (t countryTally) report() []Country {
	all := make([]Country, 0, len(t))
	for _, c := range t {
		c.Precision, c.Recall = ratio(c.Right, c.Named), ratio(c.Right, c.Documents)
		all = append(all, *c)
	}
	slices.SortFunc(all, func(a, b Country) int {
		return cmp.Or(cmp.Compare(b.Documents, a.Documents), cmp.Compare(b.Named, a.Named), cmp.Compare(a.Code, b.Code))
	})
	return all
}

func ratio(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
