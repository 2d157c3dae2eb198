package format

import "encoding/json"

// Version 1 differs in its settings alone: the recipe was implied, and an adaptive
// model's coefficients were lists. The names below are the order of those lists, and never change.
var (
	wordTraits1 = []string{
		"always", "seen", "seen_squared", "seen_once", "per_cell", "per_tile", "divergence", "listed_text", "listed_profile", "seen_here", "lift_here",
		"word", "hashtag", "mention", "symbol", "unspaced", "stem", "location_word", "location_pair", "location_whole", "language", "extra",
	}
	fields1      = []string{"text", "location_words", "location", "language", "extra"}
	fieldTraits1 = []string{"always", "terms", "few_terms", "posts", "has_location"}
	unitTraits1  = []string{"documents", "documents_around", "words", "words_squared"}
	features1    = []string{
		"always", "near_odds", "reach_50", "reach_80", "reach_90", "reach_96", "unlisted", "near_listed", "terms", "posts", "has_language",
		"near_hinge_1", "near_hinge_2", "near_hinge_3", "near_hinge_4",
	}
)

type weights1 struct {
	BandwidthsKm  []float64 `json:"bandwidths_km"`
	Word, Field   [][]float64
	Prior, Length []float64
}

type parameters1 struct {
	NearKm      float64 `json:"near_km"`
	Exponent    float64
	Tile, Cell  weights1
	Calibration []struct{ Knots, Confidence, Radius []float64 }
}

type object = map[string]any

// migrateVersion1 completes settings that were parsed from those of version 1.
func (s *Settings) migrateVersion1(stored []byte) error {
	if err := json.Unmarshal(stored, &s.Recipe); err != nil { // tokenizer, profile and features lay at the top
		return err
	}
	s.Recipe.Unicode = "15.0.0"
	if s.Method != "adaptive" {
		s.Recipe.Repeats, s.Recipe.DropLinks = true, s.Provenance.Shareable
		return nil
	}
	s.Recipe.Stems, s.Recipe.DropLinks = true, true
	var p parameters1
	err := json.Unmarshal(s.Parameters, &p)
	if err != nil {
		return err
	}
	var rules []object
	for _, r := range p.Calibration {
		rules = append(rules, object{"knots": r.Knots, "confidence": byName(features1, r.Confidence), "radius": byName(features1, r.Radius)})
	}
	s.Parameters, err = json.Marshal(object{
		"near_km": p.NearKm, "exponent": p.Exponent, "prior_count": 0.2, "tile": p.Tile.named(), "cell": p.Cell.named(), "calibration": rules,
	})
	return err
}

func (w *weights1) named() object {
	words, fields := []object{}, []object{}
	for _, coefficients := range w.Word {
		words = append(words, byName(wordTraits1, coefficients))
	}
	for _, coefficients := range w.Field {
		fields = append(fields, byName(fieldTraits1, coefficients))
	}
	return object{
		"bandwidths_km": w.BandwidthsKm, "word": words, "field": byName(fields1, fields),
		"prior": byName(unitTraits1, w.Prior), "length": byName(unitTraits1, w.Length),
	}
}

func byName[T any](names []string, values []T) object {
	named := object{}
	for i, value := range values[:min(len(values), len(names))] {
		named[names[i]] = value
	}
	return named
}
