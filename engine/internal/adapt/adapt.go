// Package adapt teaches a model a dump's own words: from its geotags, and from the authors that the model can place.
package adapt

import (
	"context"
	"errors"
	"slices"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/metrics"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
	"geokde/engine/internal/train"
	"geokde/engine/places/profile"
	"geokde/engine/post"
	"geokde/format"
)

// Options say what model to make.
type Options struct {
	Shareable bool
	Stopwords []string
	Note      string
}

// Result tells what adapting had to learn from, and what it gained.
type Result struct {
	Summary   corpus.Summary `json:"input"`
	Geotagged int            `json:"geotagged"` // posts that were learnt from
	Authors   int            `json:"authors"`   // of the other posts, as far as they were sampled
	Placed    int            `json:"placed"`    // those of them that the model could place
	// Before and After are how the two models fared on posts of held-out authors. A placed author's
	// profile is hidden then, and is the truth. They are nil where too few could be held out.
	Before *metrics.Report `json:"before,omitempty"`
	After  *metrics.Report `json:"after,omitempty"`
}

// Run makes the adapted model, without rows.
func Run(ctx context.Context, base *locate.Model, in pipeline.Input, o Options) (_ *format.Model, r Result, err error) {
	c, options, err := newCorpus(base, o)
	if err != nil {
		return nil, r, err
	}
	locator, err := base.NewLocator(locate.Options{Fit: base.Calibrated})
	if err != nil {
		return nil, r, err
	}
	var tagged, others sample
	in.Features, in.FeaturesOptional, in.Links, in.Geotags, in.GeotagsOptional = locator.Features(), true, true, true, true
	r.Summary, err = pipeline.Read(ctx, in, pipeline.Borrow, func(docs *[]post.Document) error {
		for i := range *docs {
			if doc := &(*docs)[i]; doc.Geotagged {
				tagged.offer(doc)
			} else {
				others.offer(doc)
			}
		}
		return nil
	})
	if r.Geotagged, r.Summary.NoGeotag = len(tagged.docs), 0; err != nil {
		return nil, r, err
	}
	var placed [2][]post.Document
	if len(others.docs) > 0 && base.Calibrated {
		if locator, placed, err = r.place(ctx, locator, in, others.docs); err != nil {
			return nil, r, err
		}
	}
	if r.Geotagged+r.Placed == 0 {
		return nil, r, errors.New("there is nothing to learn from: no post has a geotag, and the model can place no author; give posts with their profiles' locations")
	}
	if err := errors.Join(c.AddAll(tagged.docs, train.Target), c.AddAll(placed[byProfile], train.Seed), c.AddAll(placed[byOther], train.Background)); err != nil {
		return nil, r, err
	}
	if _, err := c.Whereabouts(); err != nil {
		return nil, r, err
	}
	if options.Workers = pipeline.Workers(in.Workers); len(placed[byProfile]) > r.Geotagged {
		options.Threshold = leastSeedAuthors
	}
	pipeline.NewStage(ctx, "fit").Enter()
	defer pipeline.LeaveStage(ctx)
	var made train.Adapted
	err = base.File.Use(func() (err error) {
		made, err = c.Adaptive(ctx, options)
		return err
	})
	if r.After = made.HeldOut; err == nil && r.After != nil {
		r.Before, err = measure(locator, made.HeldOutPosts)
	}
	return made.Model, r, err
}

// leastSeedAuthors is how many placed authors a new word needs. With one, it would only hand an author their own profile back, as if the text agreed.
const leastSeedAuthors = 2

func newCorpus(base *locate.Model, o Options) (*train.Corpus, train.AdaptiveOptions, error) {
	theirs := &base.File.Settings
	switch {
	case !base.Sparse:
		return nil, train.AdaptiveOptions{}, option.Errorf("a paper model cannot be adapted: give an adaptive one")
	case o.Shareable && !theirs.Provenance.Shareable:
		return nil, train.AdaptiveOptions{}, option.Errorf("{Shareable} needs a model that is shareable itself, and this one may hold single authors' words")
	}
	reading := train.Reading{Recipe: train.AdaptiveRecipe(theirs.Recipe.Profile, theirs.Recipe.Features), Shareable: o.Shareable, Note: o.Note, HoldOut: true}
	reading.Recipe.Stopwords = theirs.Recipe.Stopwords
	if err := train.Stop(&reading.Recipe, o.Stopwords); err != nil {
		return nil, train.AdaptiveOptions{}, err
	}
	c, err := train.NewCorpus(reading)
	if err != nil {
		return nil, train.AdaptiveOptions{}, err
	}
	options, err := c.Adapt(base.File)
	return c, options, err
}

// How an author was placed. Only a profile is a truth apart from the text, so only such authors can be held out.
const (
	byProfile = iota
	byOther
)

// leastConfidence is what an author needs, of being within the model's near distance.
var leastConfidence = [...]float64{byProfile: 0.6, byOther: 0.8}

// place locates the authors, and returns the fitted locator and the posts of those that are sure, tagged with their place and without their profile.
func (r *Result) place(ctx context.Context, l *locate.Locator, in pipeline.Input, docs []post.Document) (_ *locate.Locator, placed [2][]post.Document, err error) {
	var estimates []geo.Estimate
	l, authors, err := pipeline.LocateAuthors(ctx, l, in, docs, func(batch []geo.Estimate) { estimates = append(estimates, batch...) })
	if err != nil {
		return nil, placed, err
	}
	var reader profile.Reader
	ways := make([]int, len(estimates))
	for i := range ways {
		ways[i] = byOther
	}
	for i := range docs {
		if e := &estimates[authors[i]]; ways[authors[i]] == byOther && e.Confidence >= leastConfidence[byProfile] && agrees(reader.Read(docs[i].Location), e, l.NearKm) {
			ways[authors[i]] = byProfile
		}
	}
	sure := func(author uint32) bool { return estimates[author].Confidence >= leastConfidence[ways[author]] }
	for i, doc := range docs {
		if author := authors[i]; sure(author) {
			doc.Geotag, doc.Geotagged, doc.Location = estimates[author].Point, true, nil
			placed[ways[author]] = append(placed[ways[author]], doc)
		}
	}
	for author := range uint32(len(estimates)) {
		if r.Authors++; sure(author) {
			r.Placed++
		}
	}
	return l, placed, nil
}

func agrees(read profile.Reading, e *geo.Estimate, nearKm float64) bool {
	return slices.ContainsFunc(read.Places, func(p profile.Place) bool { return geo.Km(p.Point, e.Point) <= nearKm })
}

func measure(l *locate.Locator, docs []post.Document) (*metrics.Report, error) {
	var baseline geo.Point
	estimates := make([]geo.Estimate, len(docs))
	err := errors.Join(l.NewWorker().Locate(docs, estimates), l.File.Use(func() error { baseline = l.Baseline(); return nil }))
	var results metrics.Tally
	for i := range docs {
		results.Add(new(metrics.Measure(&estimates[i], docs[i].Geotag, baseline)))
	}
	return new(results.Report(l.NearKm)), err
}
