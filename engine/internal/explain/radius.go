package explain

import (
	"context"

	"geokde/engine/geo"
	"geokde/engine/internal/locate"
)

// RadiusKm is the radius of the circle that stands for a place in a model: a town's size, less for a corpus
// of one small area, and more, up to mostKm, where the model has too few words from there to rank.
func RadiusKm(ctx context.Context, m *locate.Model, centre geo.Point, mostKm float64) (float64, error) {
	sites, err := m.Method.Sites()
	if err != nil {
		return 0, err
	}
	counts, err := AllCounts(ctx, m.File, len(sites))
	if err != nil {
		return 0, err
	}
	return radiusKm(sites, counts, centre, mostKm), nil
}

func radiusKm(sites []geo.Point, counts []float64, centre geo.Point, mostKm float64) float64 {
	const (
		enoughWords  = 1500 // over a hundred posts, in which a local word of one in a few hundred stands out
		enoughShare  = 0.01 // of a corpus too small for that
		partOfSpread = 0.2  // of the mean distance to all words, which leaves most of a city's corpus to compare with
	)
	var total, spread float64
	distances := make([]float64, len(sites))
	for i, site := range sites {
		distances[i] = geo.Km(centre, site)
		total, spread = total+counts[i], spread+float64(counts[i]*distances[i])
	}
	leastKm := min(geo.TownKm, partOfSpread*spread/max(1, total))
	for _, km := range [...]float64{0.5, 1, 2, 5, 10, 25, 50, 100} {
		var words float64
		for i, distance := range distances {
			if distance <= km {
				words += counts[i]
			}
		}
		if km >= leastKm && km < mostKm && words >= min(enoughWords, enoughShare*total) {
			return km
		}
	}
	return mostKm
}
