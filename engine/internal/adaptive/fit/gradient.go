package fit

import (
	"math"
	"slices"

	"geokde/engine/internal/adaptive/density"
	"geokde/engine/internal/token"
	"geokde/kernels"
)

// gradient accumulates the slope of the loss by each coefficient. On the level of cells the loss is −log p(truth).
// On that of tiles it adds −regionWeight·log Σ K(truth, u)·p(u): error is distance, and a near miss beats a far one.
type gradient struct {
	density.Weights
	memory       []float32
	passes       []pass
	scores, back []float32
	region       []float64
}

const regionWeight = 2

func newGradient(of *density.Weights) *gradient {
	return &gradient{Weights: density.Weights{Word: make([]density.WordVector, len(of.Word))}}
}

// pass is what the way forward leaves of one term for the way back.
type pass struct {
	traits               density.WordVector
	factors              density.Factors
	lifts, mixed, inBits []float32
}

// add takes in one example, and returns its loss.
func (g *gradient) add(e *example) (loss float64) {
	l := e.level
	if len(l.Live) < 2 {
		return 0
	}
	tau, length := l.Taus(&e.counts)
	g.forward(e, &tau)
	g.softmax(l, length)
	// From here on, scores holds the slope by each unit's score: the posterior less the truth.
	residual := g.scores
	if loss = -kernels.Log(float64(residual[e.truth]) + 1e-30); e.regional {
		loss += g.addRegion(e)
	}
	residual[e.truth]--
	var byTrait density.UnitVector
	for _, u := range l.Live {
		kernels.AddScaled64(byTrait[:], l.Traits[u][:], float64(residual[u]))
	}
	kernels.AddScaled64(g.Prior[:], byTrait[:], 1)
	kernels.AddScaled64(g.Length[:], byTrait[:], length*density.LengthScale)

	byField := g.backward(e, &tau)
	for field, terms := range e.counts.Terms {
		if terms == 0 {
			continue
		}
		traits, slope := e.counts.Traits(token.Field(field)), byField[field]
		if token.Field(field) < token.Name {
			slope += float64(tau[field] * float64(terms) * density.LengthScale * kernels.Dot(l.Length[:], byTrait[:]))
		}
		kernels.AddScaled64(g.Field[field][:], traits[:], slope)
	}
	return loss
}

// softmax adds the prior and the term for length to the scores, and turns them into the posterior.
func (g *gradient) softmax(l *density.Level, length float64) {
	scores, top, total := g.scores, float32(math.Inf(-1)), 0.0
	coefficients := l.Prior
	kernels.AddScaled64(coefficients[:], l.Length[:], length*density.LengthScale)
	for _, u := range l.Live {
		g.back[u] = scores[u] + float32(kernels.Dot(coefficients[:], l.Traits[u][:]))
		top = max(top, g.back[u])
	}
	clear(scores)
	for _, u := range l.Live {
		scores[u] = float32(kernels.Exp(max(float64(g.back[u]-top), -30)))
		total += float64(scores[u])
	}
	for _, u := range l.Live {
		scores[u] /= float32(total)
	}
}

// addRegion turns the posterior into its part of the slope when the truth's surroundings count too, and returns their loss.
func (g *gradient) addRegion(e *example) float64 {
	l, posterior, around := e.level, g.scores, 1e-30
	g.region = slices.Grow(g.region[:0], len(l.Live))[:len(l.Live)]
	l.Kernel(g.region, int32(e.truth), l.RegionalKm())
	for i, u := range l.Live {
		around += float64(g.region[i] * float64(posterior[u]))
	}
	for i, u := range l.Live {
		posterior[u] = float32(float64(posterior[u]) * (1 + regionWeight - regionWeight*g.region[i]/around))
	}
	return -regionWeight * kernels.Log(around)
}

// forward sums the terms' rows into scores.
func (g *gradient) forward(e *example, tau *[token.QueryFields]float64) {
	l, n := e.level, e.level.Units()
	perTerm := l.Width() + 2*n
	g.memory, g.passes = slices.Grow(g.memory[:0], perTerm*len(e.terms)), slices.Grow(g.passes[:0], len(e.terms))[:len(e.terms)]
	g.scores, g.back = slices.Grow(g.scores[:0], n)[:n], slices.Grow(g.back[:0], n)[:n]
	clear(g.scores)
	for i, term := range e.terms {
		p, memory := &g.passes[i], g.memory[i*perTerm:(i+1)*perTerm]
		p.mixed, p.inBits, p.lifts, p.traits = memory[:n], memory[n:2*n], term.tileLifts, term.Traits
		sightings := term.Tiles
		if term.block >= 0 {
			p.traits, sightings = term.Within(int(term.block))
		}
		if term.block >= 0 || p.lifts == nil {
			p.lifts = l.Lifts(memory[2*n:], term.Background, sightings)
		}
		p.factors = l.Mix(p.mixed, p.lifts, &p.traits)
		kernels.Log2p1(p.inBits, p.mixed, 1)
		kernels.AddScaled(g.scores, p.inBits, float32(tau[term.field]*math.Ln2)*p.factors[len(l.BandwidthsKm)]*term.emphasis)
	}
}

// backward adds the slopes of the words' coefficients, and returns the slope by each field's log τ.
func (g *gradient) backward(e *example, tau *[token.QueryFields]float64) (byField [token.QueryFields]float64) {
	residual, last := g.scores, len(e.level.BandwidthsKm)
	for i, term := range e.terms {
		p := &g.passes[i]
		weight := tau[term.field] * float64(p.factors[last]*term.emphasis)
		var slopes [len(p.factors)]float64
		slopes[last] = float64(weight * math.Ln2 * kernels.Dot32(residual, p.inBits))
		byField[term.field] += slopes[last]
		for u, mixed := range p.mixed {
			g.back[u] = residual[u] / (1 + mixed)
		}
		for s := range last {
			slopes[s] = weight * float64(p.factors[s]) * kernels.Dot32(g.back, p.lifts[s*len(g.back):])
		}
		for t, trait := range p.traits {
			for s := 0; trait != 0 && s <= last; s++ {
				g.Word[s][t] += float64(trait * slopes[s])
			}
		}
	}
	return byField
}
