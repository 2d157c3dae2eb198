package adaptive

import (
	"cmp"
	"maps"
	"slices"

	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/query"
	"geokde/engine/internal/rows"
	"geokde/engine/internal/token"
	"geokde/engine/places"
	"geokde/kernels"
)

// How a model is fitted to an input. A seed is an author whose profile names one place beyond doubt.
const (
	leastAuthors = 50  // below which nothing is fitted
	halfAuthors  = 300 // with so many, half of what is found is applied
	leastSeeds   = 100
	mostSeeds    = 2500
	seedSure     = 0.85
	seedShare    = 0.8 // of its likeliest meaning

	// EM on the prior (Saerens, Latinne and Decaestecker 2002) drifts on text alone, so it gets more rounds only with profiles.
	textRounds, profileRounds = 2, 4
	textAllowance             = 0.4 // in nats: about how far it drifts on posts like the training data
	// The model's own prior keeps this share, and so many authors: a clear profile from elsewhere must still win.
	keptShare, keptAuthors = 0.04, 60
	tileAuthors            = 8 // a tile moves from its country's factor once it has about this many
	biasRounds             = 4
	biasAuthors            = 10
)

// textWeights are the logarithms of the factors that are tried on the weight of the text.
var textWeights = [...]float64{0, -0.3, -0.6, -1, -1.5}

// Adjust fits the model to a sample of an input's authors, one query each. It never sees a geotag.
func (m *Method) Adjust(sample []query.Query, source *rows.Source) (*method.Adjustment, error) {
	if !m.Traits().Calibrated {
		return nil, option.Errorf("{Fit} needs a confidence, and the model had too few authors to tell one: train on more")
	}
	sample = slices.DeleteFunc(slices.Clone(sample), func(q query.Query) bool { return !q.Informed })
	a := &method.Adjustment{Model: m.model.Fingerprint(), Authors: len(sample)}
	if len(sample) < leastAuthors {
		return a, nil
	}
	f := &adjuster{Method: m, source: source, strength: 1 / (1 + halfAuthors*halfAuthors/float64(len(sample)*len(sample)))}
	f.measurePrior()
	seeds := slices.DeleteFunc(slices.Clone(sample), func(q query.Query) bool { return !isSeed(&q) })
	a.Seeds, seeds = len(seeds), seeds[:min(len(seeds), mostSeeds)]
	bias := slices.Repeat([]float32{1}, m.Shape.Tiles)
	if len(seeds) >= leastSeeds {
		a.TextWeight, bias = f.trustText(seeds)
	}
	posteriors := f.posteriors(sample, a.TextWeight)
	rounds, allowance := textRounds, textAllowance
	if len(seeds) >= leastSeeds {
		rounds, allowance = textRounds+profileRounds, 0
	}
	factors, counts := f.expectationMaximization(posteriors, bias, rounds)
	for tile, factor := range factors {
		a.Prior = append(a.Prior, f.strength*beyond(kernels.Log(float64(factor*bias[tile])), allowance))
	}
	if a.Countries = f.countries(counts); len(seeds) >= leastSeeds {
		f.correct(a, seeds)
	}
	return a, f.err
}

func isSeed(q *query.Query) bool {
	return q.Home != nil && q.Home.Sure >= seedSure && q.Home.Likeliest().Share >= seedShare
}

// withoutProfile is the query of the same author, had the location been blank.
func withoutProfile(q query.Query) query.Query {
	q.Terms = slices.DeleteFunc(slices.Clone(q.Terms), func(t query.Term) bool { return t.Field == token.Location || t.Field == token.LocationWords })
	q.Home = nil
	return q
}

// adjuster holds what the steps of one fit share. The first error sticks.
type adjuster struct {
	*Method
	source   *rows.Source
	strength float64
	prior    []float64 // each tile's share of the training documents
	groups   []int32   // each tile's country, or itself
	err      error
}

func (f *adjuster) measurePrior() {
	total := 0.0
	f.prior, f.groups = make([]float64, f.Shape.Tiles), f.Tiles.Group
	for slot, documents := range f.model.Cells.Documents {
		f.prior[slot/f.Shape.TileCells] += float64(documents)
		total += float64(documents)
	}
	for tile := range f.prior {
		if f.prior[tile] = (f.prior[tile] + 1) / (total + 1); f.Tiles.Group == nil {
			f.groups = append(f.groups, int32(tile))
		}
	}
}

// posteriors has a row over the tiles for each query, under the model's own prior, up to a factor.
func (f *adjuster) posteriors(queries []query.Query, textWeight float64) [][]float32 {
	search, err := f.newSearch(method.Options{Adjustment: &method.Adjustment{Model: f.model.Fingerprint(), TextWeight: textWeight}})
	if f.err = cmp.Or(f.err, err); f.err != nil {
		return nil
	}
	s, all := search.newScorer(f.source), make([]float32, len(queries)*f.Shape.Tiles)
	s.reader.Begin(nil)
	defer s.reader.End()
	d := &s.pipeline[0]
	for i := range queries {
		if f.err = s.fetch(d, &queries[i]); f.err != nil {
			return nil
		}
		d.tiles.softmax(s.all.prior, tileParts)
		for tile, mass := range d.tiles.masses {
			all[i*f.Shape.Tiles+tile] = float32(mass)
		}
	}
	return slices.Collect(slices.Chunk(all, f.Shape.Tiles))
}

// expect sums the posteriors, each reweighted by the factors and normalized.
func expect(posteriors [][]float32, factors []float32) []float32 {
	counts := make([]float32, len(factors))
	for _, p := range posteriors {
		kernels.AddScaled(counts, p, float32(1/(kernels.Dot32(p, factors)+1e-20)))
	}
	return times(counts, factors)
}

func times(a, b []float32) []float32 {
	product := slices.Clone(a)
	kernels.Multiply(product, b)
	return product
}

// byGroup gives each tile the sum over its group.
func byGroup[T float32 | float64](groups []int32, values []T) []float64 {
	sums, out := make([]float64, len(values)), make([]float64, len(values))
	for tile, value := range values {
		sums[groups[tile]] += float64(value)
	}
	for tile := range out {
		out[tile] = sums[groups[tile]]
	}
	return out
}

// expectationMaximization returns each tile's factor on the prior, and its expected number of authors.
func (f *adjuster) expectationMaximization(posteriors [][]float32, bias []float32, rounds int) (factors, counts []float32) {
	n, priors := float64(len(posteriors)), byGroup(f.groups, f.prior)
	kept := keptAuthors + float64(keptShare*n)
	factors = slices.Repeat([]float32{1}, len(bias))
	for range rounds {
		counts = expect(posteriors, times(factors, bias))
		for tile, inGroup := range byGroup(f.groups, counts) {
			due := inGroup * f.prior[tile] / priors[tile]
			ofCountry := inGroup / priors[tile] * (float64(counts[tile]) + tileAuthors) / (due + tileAuthors)
			factors[tile] = float32((ofCountry + kept) / (n + kept))
		}
	}
	return factors, expect(posteriors, times(factors, bias))
}

// trustText hides the seeds' profiles, and finds the weight of the text that makes their homes likeliest. A dump's topic
// makes its words sound like some countries, whoever writes them: the bias undoes that, by iterative scaling.
func (f *adjuster) trustText(seeds []query.Query) (weight float64, bias []float32) {
	homes, hidden := make([]query.Query, len(seeds)), make([]query.Query, len(seeds))
	for i, q := range seeds {
		homes[i], hidden[i] = query.Query{Home: q.Home, Posts: 1, Informed: true}, withoutProfile(q)
	}
	truths, even := f.posteriors(homes, 0), slices.Repeat([]float32{1}, f.Shape.Tiles)
	factors, counts := f.expectationMaximization(truths, even, profileRounds)
	wanted, bias, best := byGroup(f.groups, counts), even, 0.0
	for i, tried := range textWeights {
		posteriors, scaled := f.posteriors(hidden, tried), slices.Clone(even)
		for range biasRounds {
			for tile, got := range byGroup(f.groups, expect(posteriors, times(factors, scaled))) {
				scaled[tile] *= float32((wanted[tile] + biasAuthors) / (got + biasAuthors))
			}
		}
		likelihood := logLikelihood(posteriors, truths, times(factors, scaled))
		if i > 0 && likelihood <= best {
			break
		}
		weight, bias, best = tried*f.strength, scaled, likelihood
	}
	return weight, bias
}

// logLikelihood is that of the tiles where each truth has at least a tenth of its top mass.
func logLikelihood(posteriors, truths [][]float32, factors []float32) (sum float64) {
	const wrongProfile = 1e-3 // bounds what one can cost
	for i, p := range posteriors {
		right := 0.0
		for tile, truth := range truths[i] {
			if truth >= kernels.Exp2Top/10 {
				right += float64(p[tile] * factors[tile])
			}
		}
		sum += kernels.Log(right/(kernels.Dot32(p, factors)+1e-20) + wrongProfile)
	}
	return sum
}

// countries shares each tile's authors among its countries as its documents are, and lists those with a hundredth.
func (f *adjuster) countries(counts []float32) (list []method.CountryShare) {
	const leastShare = 0.01
	cells, shares, total := &f.model.Cells, map[string]float64{}, 1e-9
	g, _ := f.everywhere() // the posteriors have made it
	for _, count := range counts {
		total += float64(count)
	}
	for slot := 0; f.err == nil && slot < len(g.cellShares); slot++ {
		switch share := float64(g.cellShares[slot]*counts[slot/f.Shape.TileCells]) / total; {
		case share == 0:
		case cells.Region == nil:
			shares[places.Country(f.Point(slot))] += share
		default:
			key := cells.RegionKeys[cells.Region[slot]]
			shares[key[:min(2, len(key))]] += share
		}
	}
	for _, country := range slices.Sorted(maps.Keys(shares)) {
		if shares[country] >= leastShare {
			list = append(list, method.CountryShare{Country: country, Share: shares[country]})
		}
	}
	slices.SortStableFunc(list, func(a, b method.CountryShare) int { return cmp.Compare(b.Share, a.Share) })
	return list
}
