// Package explain turns a model's arithmetic into what people can read: why a
// text was placed where it was, and which words belong to a place.
// Everything here runs within the model's Use.
package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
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
	e = Explanation{Calibrated: w.Calibrated, NearKm: w.NearKm, RunnersUp: []Place{}, Words: []Word{}}
	queries, err := w.Builder.Build([]corpus.Document{*doc})
	if err != nil {
		return e, nil, err
	}
	q := &queries[0]
	if e.Unknown, err = unknownWords(w, doc, q); err != nil || !q.Informed {
		return e, nil, err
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
		if c.Slot == answer.Slot {
			e.Estimate = new(placeOf(w.SpotOf(answer), c))
		} else {
			e.RunnersUp = append(e.RunnersUp, placeOf(w.Spot(c.Slot), c))
		}
	}
	return e, posterior, e.weighWords(w, q, doc)
}

func placeOf(spot *geo.Spot, c method.Candidate) Place {
	return Place{spot.Point, spot.Place, spot.Country, c.Probability, c.Slot}
}

func (e *Explanation) weighWords(w *locate.Worker, q *query.Query, doc *corpus.Document) error {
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
	var singles []query.Query
	for _, term := range q.Terms {
		term.Count = 1
		singles = append(singles, query.Query{Terms: []query.Term{term}, Words: 1, Posts: 1, Informed: true})
	}
	if q.Home != nil {
		singles = append(singles, query.Query{Home: q.Home, Words: 1, Posts: 1, Informed: true})
	}
	alone, err := w.Answers(singles)
	if err != nil {
		return err
	}
	for i := range singles {
		word, field := Word{Word: strconv.Quote(strings.ToLower(string(doc.Location))), Count: 1, Push: here[i] - usual[i]}, token.Home
		if i < len(q.Terms) {
			key, err := w.File.Key(q.Terms[i].ID)
			if err != nil {
				return err
			}
			word.Word, word.Field = describe(w.File, key)
			if field = q.Terms[i].Field; field != token.Name { // whose count is its emphasis
				word.Count = int(q.Terms[i].Count)
			}
		}
		if field == token.LocationWords || field == token.Home {
			word.Field = fieldNames[token.Location]
		}
		if rival != nil {
			word.OverRunnerUp = new(here[i] - rival[i])
		}
		word.Alone = placeOf(w.SpotOf(&alone[i]), method.Candidate{Slot: alone[i].Slot, Probability: alone[i].Confidence})
		e.add(word, field == token.Location || field >= token.Name)
	}
	slices.SortStableFunc(e.Words, func(a, b Word) int { return cmp.Compare(b.Push, a.Push) })
	return nil
}

// add lists a word. One may count both as texts use it and as profiles or the gazetteer do, and is listed once.
func (e *Explanation) add(word Word, mayRepeat bool) {
	for i := 0; mayRepeat && i < len(e.Words); i++ {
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
func meanEvidence(s method.Scorer, q *query.Query) ([]float64, error) {
	const draws = 4096
	prior, err := s.Posterior(&query.Query{Posts: 1})
	if err != nil {
		return nil, err
	}
	mean, below, drawn := make([]float64, len(q.Terms)+1), 0.0, 0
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
		for i := range evidence {
			mean[i] += float64(evidence[i] * float64(n) / draws)
		}
		drawn += n
	}
	return mean, nil
}

// unknownWords lists each once, in order. A word that is part of a known name or profile is not among them.
func unknownWords(w *locate.Worker, doc *corpus.Document, q *query.Query) ([]string, error) {
	known := map[string]bool{}
	for _, term := range q.Terms {
		key, err := w.File.Key(term.ID)
		if err != nil {
			return nil, err
		}
		display, _ := describe(w.File, key)
		for word := range strings.FieldsSeq(display) {
			known[word] = true
		}
	}
	batch, words := w.Builder.Tokens()
	unknown := []string{}
	list := func(key []byte) {
		if !known[string(key)] {
			unknown, known[string(key)] = append(unknown, string(key)), true
		}
	}
	for i, word := range words[:batch.Ends[0][token.Text]] {
		if word.ID == format.Unknown {
			list(batch.Key(i))
		}
	}
	if recipe := &w.File.Settings.Recipe; recipe.Profile && !w.TextOnly && q.Home == nil {
		tokenizer, _ := token.New(recipe) // the worker has made one
		var location token.Batch
		for i := range tokenizer.AddText(&location, doc.Location) {
			list(location.Key(int(i)))
		}
	}
	return unknown, nil
}
