package adaptive

import (
	"math"
	"slices"

	"geokde/engine/internal/token"
	"geokde/kernels"
)

// gradient accumulates the slope of minus the log-likelihood by each coefficient.
type gradient struct {
	Weights
	memory       []float32
	passes       []pass
	scores, back []float32
	region       []float64
}

// pass is what the way forward leaves of one term for the way back.
type pass struct {
	traits               [wordTraits]float64
	factors              [mostBandwidths + 1]float32
	lifts, mixed, inBits []float32
}

func (g *gradient) add(e *example) {
	l := e.level
	if len(l.live) < 2 {
		return
	}
	tau, mass := l.taus(&e.makeup)
	g.forward(e, &tau)

	// From here on, scores holds the slope by each unit's score: the posterior less the truth.
	residual, top, total := g.scores, float32(math.Inf(-1)), 0.0
	for _, u := range l.live {
		residual[u] += float32(kernels.Dot(l.Prior[:], l.traits[u][:]) + float64(mass*lengthScale*kernels.Dot(l.Length[:], l.traits[u][:])))
		top = max(top, residual[u])
	}
	for u := range residual {
		if residual[u] = float32(kernels.Exp(max(float64(residual[u]-top), -30))); !l.units[u].live {
			residual[u] = 0
		}
		total += float64(residual[u])
	}
	for _, u := range l.live {
		residual[u] /= float32(total)
	}
	if e.regional {
		g.addRegion(e)
	}
	residual[e.truth]--
	var byTrait [unitTraits]float64
	for _, u := range l.live {
		kernels.AddScaled64(byTrait[:], l.traits[u][:], float64(residual[u]))
	}
	kernels.AddScaled64(g.Prior[:], byTrait[:], 1)
	kernels.AddScaled64(g.Length[:], byTrait[:], mass*lengthScale)

	byField := g.backward(e, &tau)
	for field, terms := range e.makeup.terms {
		if terms > 0 {
			traits := e.makeup.traits(field)
			kernels.AddScaled64(g.Field[field][:], traits[:], byField[field]+float64(tau[field]*float64(terms)*lengthScale*kernels.Dot(l.Length[:], byTrait[:])))
		}
	}
}

// addRegion turns the posterior into its part of the slope when the likelihood of the
// truth's surroundings counts too: error is distance, and a near miss beats a far one.
func (g *gradient) addRegion(e *example) {
	const weight = 2
	l, posterior, around := e.level, g.scores, 1e-30
	g.region = slices.Grow(g.region[:0], len(l.live))[:len(l.live)]
	l.closeness(g.region, int32(e.truth), l.BandwidthsKm[regionalStep])
	for i, u := range l.live {
		around += float64(g.region[i] * float64(posterior[u]))
	}
	for i, u := range l.live {
		posterior[u] = float32(float64(posterior[u]) * (1 + weight - weight*g.region[i]/around))
	}
}

// forward sums the terms' rows into scores.
func (g *gradient) forward(e *example, tau *[token.Fields]float64) {
	l, n := e.level, len(e.level.units)
	perTerm := l.width() + 2*n
	g.memory, g.passes = slices.Grow(g.memory[:0], perTerm*len(e.terms)), slices.Grow(g.passes[:0], len(e.terms))[:len(e.terms)]
	g.scores, g.back = slices.Grow(g.scores[:0], n)[:n], slices.Grow(g.back[:0], n)[:n]
	clear(g.scores)
	for i, term := range e.terms {
		p, memory := &g.passes[i], g.memory[i*perTerm:(i+1)*perTerm]
		p.mixed, p.inBits, p.lifts, p.traits = memory[:n], memory[n:2*n], term.tileLifts, term.traits
		sightings := term.tiles
		if term.block >= 0 {
			p.traits, sightings = term.within(term.block)
		}
		if term.block >= 0 || p.lifts == nil {
			p.lifts = l.lifts(memory[2*n:], term.density, sightings)
		}
		p.factors = l.mix(p.mixed, p.lifts, &p.traits)
		kernels.Log2p1(p.inBits, p.mixed, 1)
		kernels.AddScaled(g.scores, p.inBits, float32(tau[term.field]*math.Ln2)*p.factors[len(l.BandwidthsKm)])
	}
}

// backward adds the slopes of the words' coefficients, and returns the slope by each field's log τ.
func (g *gradient) backward(e *example, tau *[token.Fields]float64) (byField [token.Fields]float64) {
	residual, last := g.scores, len(e.level.BandwidthsKm)
	for i, term := range e.terms {
		p := &g.passes[i]
		weight := tau[term.field] * float64(p.factors[last])
		byWeight := float64(weight * math.Ln2 * dot32(residual, p.inBits))
		byField[term.field] += byWeight
		kernels.AddScaled64(g.Word[last][:], p.traits[:], byWeight)
		for u, mixed := range p.mixed {
			g.back[u] = residual[u] / (1 + mixed)
		}
		for s := range last {
			kernels.AddScaled64(g.Word[s][:], p.traits[:], weight*float64(p.factors[s])*dot32(g.back, p.lifts[s*len(g.back):]))
		}
	}
	return byField
}

// dot32 keeps four sums, so that the additions do not wait for one another.
func dot32(a, b []float32) float64 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+float32(a[0]*b[0]), s1+float32(a[1]*b[1]), s2+float32(a[2]*b[2]), s3+float32(a[3]*b[3])
	}
	return float64(s0 + s1 + s2 + s3)
}
