package locate

import (
	"context"
	"runtime/pprof"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/query"
	"geokde/engine/internal/token"
	"geokde/format"
)

// Worker locates documents on one goroutine, and allocates nothing once its buffers have grown.
type Worker struct {
	*Locator
	Scorer query.Scorer

	tokenizer *token.Tokenizer
	batch     token.Batch
	finder    *format.Finder
	words     []format.Word // per key of the batch
	stems     stems
	merger    merger
	terms     []query.Term
	queries   []query.Query
	answers   []query.Answer

	tokenizing, scoring context.Context // nil unless stages are labelled
}

// stems are the keys that stand in for a batch's unknown words.
type stems struct {
	token.Batch
	of    []int // per key, which key of the batch it stands in for
	words []format.Word
}

// NewWorker returns a worker.
func (l *Locator) NewWorker() *Worker {
	tokenizer, _ := l.newTokenizer() // New has made one
	return &Worker{Locator: l, Scorer: l.newScorer(), tokenizer: tokenizer, finder: l.Model.NewFinder()}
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

// stride is how many of the documents go through the stages together: enough
// to overlap their cache misses, and few enough that what was fetched stays near.
func stride(docs []corpus.Document) int {
	const strideBytes = 8 << 10
	n := 0
	for bytes := 0; n < len(docs) && bytes < strideBytes; n++ {
		bytes += len(docs[n].Text) + len(docs[n].Location) + 16
	}
	return n
}

// Locate fills one estimate per document.
func (w *Worker) Locate(docs []corpus.Document, estimates []geo.Estimate) error {
	return w.inStrides(docs, func(first int, queries []query.Query) error { return w.Estimate(queries, estimates[first:]) })
}

func (w *Worker) inStrides(docs []corpus.Document, take func(first int, queries []query.Query) error) error {
	return w.Model.Use(func() error {
		for first := 0; first < len(docs); {
			if w.scoring != nil && w.scoring.Err() != nil { // with huge rows to make, a batch can take minutes
				return w.scoring.Err()
			}
			queries, err := w.Queries(docs[first : first+stride(docs[first:])])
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

// Queries returns the documents' known words, valid until the next call. Call it within the model's Use.
func (w *Worker) Queries(docs []corpus.Document) (_ []query.Query, err error) {
	label(w.tokenizing)
	w.tokenizer.Tokenize(&w.batch, docs)
	label(w.scoring)
	if w.words, err = w.finder.Lookup(w.words[:0], w.batch.Bytes, w.batch.Keys); err != nil {
		return nil, err
	}
	if w.rated {
		if err := w.backOff(); err != nil {
			return nil, err
		}
	}
	w.queries, w.terms = slices.Grow(w.queries[:0], len(docs))[:len(docs)], slices.Grow(w.terms[:0], len(w.words))
	start := int32(0)
	for i := range w.queries {
		ends, q, first := &w.batch.Ends[i], &w.queries[i], len(w.terms)
		var known int
		w.terms, known = w.merger.merge(w.terms, w.words[start:ends[token.Text]], token.Text)
		*q = query.Query{Words: known, Unknown: int(ends[token.Text]-start) - known, Posts: 1}
		if w.rated {
			q.Words = len(w.terms) - first
		}
		if ends[token.Extra] > ends[token.Text] {
			for field := token.LocationWords; field <= token.Extra; field++ {
				w.terms, _ = w.merger.merge(w.terms, w.words[ends[field-1]:ends[field]], field)
			}
			q.Words = w.knownWords(w.terms[first:])
		}
		q.Terms, start = w.terms[first:], ends[token.Extra]
	}
	return w.queries, nil
}

// backOff replaces each unknown word of a text by its stem.
func (w *Worker) backOff() (err error) {
	s, start := &w.stems, int32(0)
	s.Bytes, s.Keys, s.of = s.Bytes[:0], s.Keys[:0], s.of[:0]
	for i := range w.batch.Ends {
		ends := &w.batch.Ends[i]
		for k, word := range w.words[start:ends[token.Text]] {
			if word.ID != format.Unknown {
				continue
			}
			from := len(s.Bytes)
			if s.Bytes = token.AppendStem(s.Bytes, w.batch.Key(int(start)+k)); len(s.Bytes) > from {
				s.Keys, s.of = append(s.Keys, format.Span{Start: uint32(from), End: uint32(len(s.Bytes))}), append(s.of, int(start)+k)
			}
		}
		start = ends[token.Extra]
	}
	s.Bytes = append(s.Bytes, make([]byte, format.KeyPadding)...)
	s.words, err = w.finder.Lookup(s.words[:0], s.Bytes, s.Keys)
	for i, stem := range s.words {
		w.words[s.of[i]] = stem
	}
	return err
}

// knownWords counts the words of the text and the location. The paper's method counts repeats too.
func (w *Worker) knownWords(terms []query.Term) int {
	var known [token.Fields]int
	for _, term := range terms {
		switch {
		case !w.rated:
			known[term.Field] += int(term.Count)
		case term.Field != token.Location || token.IsLocationWord(w.Model.FirstByte(term.ID)):
			known[term.Field]++
		}
	}
	// A word of the location may be known in two ways, and is still one word.
	return known[token.Text] + max(known[token.LocationWords], known[token.Location])
}

// Key is the text of a word in the last call of Queries.
func (w *Worker) Key(word format.Word) []byte { return w.batch.Key(slices.Index(w.words, word)) }

// Answers scores queries. The result is valid until the next call. Call it within the model's Use.
func (w *Worker) Answers(queries []query.Query) ([]query.Answer, error) {
	label(w.scoring)
	w.answers = slices.Grow(w.answers[:0], len(queries))[:len(queries)]
	return w.answers, w.Scorer.Score(queries, w.answers)
}

// Estimate fills one estimate per query. One that is not placed still has the model's best point.
func (w *Worker) Estimate(queries []query.Query, estimates []geo.Estimate) error {
	answers, err := w.Answers(queries)
	if err != nil {
		return err
	}
	for i := range answers {
		a, e := &answers[i], &estimates[i]
		e.Spot, e.Words, e.Top = *w.Spot(a.Slot), queries[i].Words, e.Top[:0]
		e.Rated, e.Confidence, e.RadiusKm = w.rated && e.Words > 0, 0, 0
		if e.Rated {
			e.Confidence, e.RadiusKm = a.Confidence, a.RadiusKm
		}
		if e.Placed = e.Words > 0 && e.Confidence >= w.MinConfidence; e.Placed {
			for _, c := range a.Top {
				e.Top = append(e.Top, geo.Candidate{Spot: *w.Spot(c.Slot), Probability: c.Probability})
			}
		}
	}
	return nil
}
