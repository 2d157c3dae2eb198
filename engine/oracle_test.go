package engine_test

import (
	"math"
	"slices"
	"strings"

	"geokde/engine"
	"geokde/engine/geo"
	"geokde/engine/internal/synthetic"
)

// oracle is the paper's equations in float64. It shares no arithmetic with the engine.
type oracle struct {
	engine.PaperParameters
	size             float64
	documents, words map[gridCell]float64            // f(c) and N(c)
	mass             map[string]map[gridCell]float64 // f(w, c)
	members          map[gridCell][]geo.Point
}

type gridCell struct{ x, y int }

func newOracle(posts []synthetic.Post, o engine.TrainOptions) *oracle {
	r := &oracle{
		PaperParameters: *o.Paper, size: o.Grid, documents: map[gridCell]float64{}, words: map[gridCell]float64{},
		mass: map[string]map[gridCell]float64{}, members: map[gridCell][]geo.Point{},
	}
	seen := map[string]int{}
	for _, post := range posts {
		for word := range strings.FieldsSeq(post.Text) {
			if seen[word]++; seen[word] == r.Threshold && !slices.Contains(o.Stopwords, word) {
				r.mass[word] = map[gridCell]float64{}
			}
		}
	}
	for _, post := range posts {
		p := geo.Point{Lat: float64(float32(post.Lat)), Lon: float64(float32(post.Lon))}
		if p.Lon == 180 {
			p.Lon = -180
		}
		r.members[r.cellOf(p)] = append(r.members[r.cellOf(p)], p)
		words := strings.Fields(post.Text)
		for c, density := range r.kernel(p) {
			r.documents[c] += density
			for _, word := range words {
				if mass, known := r.mass[word]; known {
					mass[c] += density
					r.words[c] += density
				}
			}
		}
	}
	return r
}

func (r *oracle) rows() int { return int(math.Round(180 / r.size)) }

func (r *oracle) cellOf(p geo.Point) gridCell {
	rows := float64(r.rows())
	return gridCell{int((p.Lon + 180) * rows / 180), min(int((p.Lat+90)*rows/180), r.rows()-1)}
}

func (r *oracle) midpoint(c gridCell) geo.Point {
	return geo.Point{Lat: (float64(c.y)+0.5)*r.size - 90, Lon: (float64(c.x)+0.5)*r.size - 180}
}

func (r *oracle) gaussian(dLat, dLon float64) float64 {
	return math.Exp(-(dLat*dLat+dLon*dLon)/(2*r.Sigma*r.Sigma)) / (2 * math.Pi * r.Sigma * r.Sigma)
}

// kernel is what a document adds to each cell, within the window of the paper's program.
func (r *oracle) kernel(p geo.Point) map[gridCell]float64 {
	own := r.cellOf(p)
	if r.Sigma == 0 {
		return map[gridCell]float64{own: 1}
	}
	radius := 0
	for r.gaussian(float64(radius)*r.size, 0) >= 0.001 {
		radius++
	}
	if r.Sigma > 5 {
		radius = int(math.Ceil(2 * r.Sigma / r.size))
	}
	densities, columns := map[gridCell]float64{}, 2*r.rows()
	for y := max(0, own.y-radius); y < min(r.rows(), own.y+radius); y++ {
		for x := own.x - radius; x < own.x+radius; x++ {
			mid := r.midpoint(gridCell{x, y})
			densities[gridCell{(x + columns) % columns, y}] = r.gaussian(mid.Lat-p.Lat, mid.Lon-p.Lon)
		}
	}
	return densities
}

func (r *oracle) point(c gridCell, o engine.Options) (p geo.Point) {
	members := r.members[c]
	if o.Point == engine.Midpoint || len(members) == 0 {
		return r.midpoint(c)
	}
	for _, member := range members {
		p.Lat, p.Lon = p.Lat+member.Lat/float64(len(members)), p.Lon+member.Lon/float64(len(members))
	}
	return p
}

// scorer returns a text's score in nats for any cell, and how many of its words are known.
// For Kullback-Leibler the score is minus the divergence, times that number.
func (r *oracle) scorer(text string, o engine.Options) (score func(gridCell) float64, known int) {
	beta, vocabulary, kl := r.Beta, float64(len(r.mass)+1), o.Classifier == engine.KullbackLeibler
	if o.Beta != 0 {
		beta = o.Beta
	}
	if o.ScoreUnknown {
		vocabulary++
	}
	counts := map[string]float64{}
	for word := range strings.FieldsSeq(text) {
		if r.mass[word] != nil {
			known++
		}
		if r.mass[word] != nil || o.ScoreUnknown && !kl {
			counts[word]++
		}
	}
	return func(c gridCell) (nats float64) {
		for word, count := range counts {
			likelihood := (r.mass[word][c] + beta) / (r.words[c] + beta*vocabulary)
			if kl {
				nats -= count * math.Log(count/float64(known)/likelihood)
			} else {
				nats += count * math.Log(likelihood)
			}
		}
		if !kl || known == 0 {
			nats += math.Log(r.documents[c] + r.Alpha)
		}
		return nats
	}, known
}
