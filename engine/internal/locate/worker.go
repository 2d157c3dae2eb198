package locate

import (
	"context"
	"runtime/pprof"
	"slices"

	"geokde/engine/geo"
	"geokde/engine/internal/method"
	"geokde/engine/internal/query"
	"geokde/engine/places"
	"geokde/engine/post"
	"geokde/kernels"
)

// Worker locates documents on one goroutine, and allocates nothing once its buffers have grown.
type Worker struct {
	*Locator
	Builder *query.Builder
	Scorer  method.Scorer
	// Spreads, if the options ask for them, has one for each estimate of the last Locate or LocateAuthors.
	Spreads Spreads

	terms   []query.Term
	heard   []kernels.Sparse
	queries []query.Query
	answers []method.Answer

	tokenizing, scoring context.Context // nil unless stages are labelled
}

// NewWorker returns a worker.
func (l *Locator) NewWorker() *Worker {
	builder, _ := query.NewBuilder(l.File, l.gazetteer, l.TextOnly) // Open has checked the recipe
	return &Worker{Locator: l, Builder: builder, Scorer: l.NewScorer(l.Source)}
}

// Follow makes the worker answer as another locator of the same model and recipe does.
func (w *Worker) Follow(l *Locator) {
	if w.Locator != l {
		w.Locator, w.Scorer = l, l.NewScorer(l.Source)
	}
}

// LabelStages makes the worker set the profile label "stage" on its goroutine, beside ctx's labels, and stop when ctx ends.
func (w *Worker) LabelStages(ctx context.Context) {
	w.tokenizing, w.scoring = pprof.WithLabels(ctx, pprof.Labels("stage", "tokenize")), pprof.WithLabels(ctx, pprof.Labels("stage", "score"))
}

func label(stage context.Context) {
	if stage != nil {
		pprof.SetGoroutineLabels(stage)
	}
}

// Locate fills one estimate per document.
func (w *Worker) Locate(docs []post.Document, estimates []geo.Estimate) error {
	w.Spreads.reset()
	err := w.EachStride(docs, func(first int, queries []query.Query) error { return w.Estimate(queries, estimates[first:]) })
	w.TakeGeotags(docs, estimates)
	return err
}

// EachStride builds the documents' queries a few at a time, and hands them over within the model's Use.
func (w *Worker) EachStride(docs []post.Document, take func(first int, queries []query.Query) error) error {
	return w.File.Use(func() error {
		for first := 0; first < len(docs); {
			if w.scoring != nil && w.scoring.Err() != nil { // with huge rows to make, a batch can take minutes
				return w.scoring.Err()
			}
			label(w.tokenizing)
			queries, err := w.Builder.Build(docs[first : first+query.Stride(docs[first:])])
			if err == nil {
				err = take(first, queries)
			}
			if err != nil {
				return err
			}
			first += len(queries)
		}
		return nil
	})
}

// Answers scores queries. The result is valid until the next call. Call it within the model's Use.
func (w *Worker) Answers(queries []query.Query) ([]method.Answer, error) {
	label(w.scoring)
	w.answers = slices.Grow(w.answers[:0], len(queries))[:len(queries)]
	return w.answers, w.Scorer.Score(queries, w.answers)
}

// Estimate fills one estimate per query. One that is not placed still has the model's best point. Call it within the model's Use.
func (w *Worker) Estimate(queries []query.Query, estimates []geo.Estimate) error {
	answers, err := w.Answers(queries)
	for i := 0; i < len(answers) && err == nil; i++ {
		w.Fill(&estimates[i], &queries[i], &answers[i])
	}
	return err
}

// Fill turns an answer into an estimate. Call it within the model's Use.
func (w *Worker) Fill(e *geo.Estimate, q *query.Query, a *method.Answer) {
	e.Spot, e.Words, e.Posts, e.Top, e.FromGeotag = *w.SpotOf(a), q.Words, q.Posts, e.Top[:0], false
	e.Rated, e.Levelled, e.Confidence, e.RadiusKm, e.Levels = w.Calibrated && q.Informed, w.Levelled && q.Informed, 0, 0, geo.Levels{}
	if e.Rated {
		e.Confidence, e.RadiusKm = a.Confidence, a.RadiusKm
	}
	if e.Placed = q.Informed && e.Confidence >= w.MinConfidence; e.Placed {
		for _, c := range a.Top {
			spot := &e.Spot
			if c.Slot != a.Slot {
				spot = w.Spot(c.Slot)
			}
			e.Top = append(e.Top, geo.Candidate{Spot: *spot, Probability: c.Probability})
		}
	}
	if w.Spread {
		w.Spreads.add(&a.Spread)
	}
	if e.Levelled {
		e.Levels = a.Levels
		w.hideUnlikelyNames(e)
	}
}

func (w *Worker) hideUnlikelyNames(e *geo.Estimate) {
	if e.PlaceConfidence < w.NameAbove {
		e.Place, e.GeonamesID, e.District, e.DistrictCode = "", 0, "", ""
	}
	if e.RegionConfidence < w.NameAbove {
		e.Region, e.RegionCode = "", ""
	}
	if e.CountryConfidence < w.NameAbove {
		e.Country = ""
	}
}

// TakeGeotags replaces the estimates of documents that have a geotag, if the options say so.
func (w *Worker) TakeGeotags(docs []post.Document, estimates []geo.Estimate) {
	for i := 0; w.UseGeotags && i < len(docs); i++ {
		if e := &estimates[i]; docs[i].Geotagged {
			*e = geo.Estimate{
				Spot: places.Describe(docs[i].Geotag), Placed: true, Rated: true, Levelled: true, FromGeotag: true, Words: e.Words, Posts: e.Posts,
				Confidence: 1, Levels: geo.Levels{CountryConfidence: 1, RegionConfidence: 1, PlaceConfidence: 1}, Top: e.Top[:0],
			}
			if w.Top > 0 {
				e.Top = append(e.Top, geo.Candidate{Spot: e.Spot, Probability: 1})
			}
		}
	}
}
