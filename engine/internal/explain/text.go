// Package explain turns a model's arithmetic into what people can read: why a
// text was placed where it was, and which words belong to a place.
// Everything here runs within the model's Use.
package explain

import (
	"cmp"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Explanation is an estimate with its reasons. A text without a known word has only Unknown.
type Explanation struct {
	// Calibrated is false for a paper model, whose probabilities are its raw posterior, and far too sure.
	Calibrated bool     `json:"calibrated"`
	NearKm     float64  `json:"near_km"` // a probability is that of the truth lying this near
	Estimate   *Place   `json:"estimate"`
	RadiusKm   float64  `json:"radius_km,omitempty"` // holds the truth 90% of the time; only if Calibrated
	Levels     []Level  `json:"levels"`              // country, region and place; empty for a model without their confidences
	RunnersUp  []Place  `json:"runners_up"`          // likeliest first
	Words      []Word   `json:"words"`               // strongest push first
	Unknown    []string `json:"unknown"`             // the words of the text and the location that the model lacks
}

// Place is a named point, and the probability that a text is from near it.
type Place struct {
	geo.Point
	Name        string  `json:"place"`
	Country     string  `json:"country"`
	Probability float64 `json:"probability"`

	slot int
}

// Word is what a known word contributes. Pushes are natural logarithms of odds: 2.3 is ten times.
type Word struct {
	Word  string `json:"word"`  // ends in … where a stem stands in for an unknown word
	Field string `json:"field"` // text, location, language, or the name of a feature
	Count int    `json:"count"`
	// Push is the word's evidence for the estimate, less its mean evidence over the prior.
	Push float64 `json:"push"`
	// OverRunnerUp is its evidence for the estimate, less that for the first runner-up, if there is one.
	OverRunnerUp *float64 `json:"over_runner_up"`
	// Alone is the estimate that this word would give by itself. Its probability is 0 unless calibrated.
	Alone Place `json:"alone"`
}

// Text explains one document, and returns its posterior by slot too. The worker's Top is one more than runnersUp.
func Text(w *locate.Worker, doc *corpus.Document, runnersUp int) (e Explanation, posterior []float64, err error) {
	e = Explanation{Calibrated: countsAuthors(w.Model), NearKm: w.NearKm, RunnersUp: []Place{}, Words: []Word{}}
	queries, err := w.Queries([]corpus.Document{*doc})
	if err != nil {
		return e, nil, err
	}
	q := &queries[0]
	if e.Unknown = unknownWords(w.Keys()); q.Words == 0 {
		return e, nil, nil
	}
	if posterior, err = w.Scorer.Posterior(q); err != nil {
		return e, nil, err
	}
	answers, err := w.Answers(queries)
	if err != nil {
		return e, nil, err
	}
	answer := &answers[0]
	candidates := answer.Top
	if e.RadiusKm = answer.RadiusKm; !e.Calibrated {
		candidates = peaks(w.Locator, posterior, answer.Slot, 1+runnersUp)
	}
	for _, c := range candidates {
		if p := placeOf(w.Locator, c); c.Slot == answer.Slot {
			e.Estimate = &p
		} else {
			e.RunnersUp = append(e.RunnersUp, p)
		}
	}
	return e, posterior, e.weighWords(w, q)
}

func placeOf(l *locate.Locator, c query.Candidate) Place {
	spot := l.Spot(c.Slot)
	return Place{spot.Point, spot.Place, spot.Country, c.Probability, c.Slot}
}

func (e *Explanation) weighWords(w *locate.Worker, q *query.Query) error {
	here, err := w.Scorer.Evidence(q, e.Estimate.slot)
	if err != nil {
		return err
	}
	usual, err := meanEvidence(w.Scorer, q)
	if err != nil {
		return err
	}
	var rival []float64
	if len(e.RunnersUp) > 0 {
		if rival, err = w.Scorer.Evidence(q, e.RunnersUp[0].slot); err != nil {
			return err
		}
	}
	singles := make([]query.Query, len(q.Terms))
	for i, term := range q.Terms {
		term.Count = 1
		singles[i] = query.Query{Terms: []query.Term{term}, Words: 1, Posts: 1}
	}
	alone, err := w.Answers(singles)
	if err != nil {
		return err
	}
	for i, term := range q.Terms {
		word := Word{Count: int(term.Count), Push: here[i] - usual[i]}
		key := w.Key(term.Word)
		if isStem(w.Model, []byte{w.Model.FirstByte(term.ID)}) {
			key = token.AppendStem(nil, key)
		}
		word.Word, word.Field = describe(w.Model, key)
		if term.Field == token.LocationWords {
			word.Field = fieldNames[token.Location]
		}
		if rival != nil {
			word.OverRunnerUp = new(here[i] - rival[i])
		}
		word.Alone = placeOf(w.Locator, query.Candidate{Slot: alone[i].Slot, Probability: alone[i].Confidence})
		e.add(word, term.Field == token.Location)
	}
	slices.SortStableFunc(e.Words, func(a, b Word) int { return cmp.Compare(b.Push, a.Push) })
	return nil
}

// add lists a word. One of the location counts both as texts use it and as profiles do, and is listed once.
func (e *Explanation) add(word Word, ofProfiles bool) {
	for i := 0; ofProfiles && i < len(e.Words); i++ {
		if twin := &e.Words[i]; twin.Word == word.Word && twin.Field == word.Field {
			twin.Push, twin.Alone = twin.Push+word.Push, word.Alone
			if word.OverRunnerUp != nil {
				*twin.OverRunnerUp += *word.OverRunnerUp
			}
			return
		}
	}
	e.Words = append(e.Words, word)
}

// meanEvidence averages over evenly spaced quantiles of the prior, since a fine grid has too many cells to visit.
func meanEvidence(s query.Scorer, q *query.Query) ([]float64, error) {
	const draws = 4096
	prior, err := s.Posterior(&query.Query{Posts: 1})
	if err != nil {
		return nil, err
	}
	mean, below, drawn := make([]float64, len(q.Terms)), 0.0, 0
	for slot, p := range prior {
		below += p
		n := int(float64(below*draws)+0.5) - drawn
		if n == 0 {
			continue
		}
		evidence, err := s.Evidence(q, slot)
		if err != nil {
			return nil, err
		}
		for i := range mean {
			mean[i] += float64(evidence[i] * float64(n) / draws)
		}
		drawn += n
	}
	return mean, nil
}

// unknownWords lists each once, in order.
func unknownWords(batch *token.Batch, words []format.Word) []string {
	ends, skip := batch.Ends[0], map[string]bool{}
	knownToProfiles := map[string]bool{}
	for i := int(ends[token.LocationWords]); i < int(ends[token.Location]); i++ {
		knownToProfiles[token.Display(batch.Key(i))] = words[i].ID != format.Unknown
	}
	unknown := []string{}
	for i, word := range words[:ends[token.LocationWords]] {
		key := string(batch.Key(i))
		if word.ID == format.Unknown && !skip[key] && (i < int(ends[token.Text]) || !knownToProfiles[key]) {
			unknown, skip[key] = append(unknown, key), true
		}
	}
	return unknown
}
