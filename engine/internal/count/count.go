// Package count sums the probabilities of located documents by area and period, and makes a table or a map of them.
package count

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"geokde/engine/corpus"
	"geokde/engine/geo"
	"geokde/engine/internal/locate"
	"geokde/engine/internal/method"
	"geokde/engine/internal/option"
	"geokde/engine/internal/pipeline"
)

// Options say what to count. The zero value is all posts, by country.
type Options struct {
	By    string   // country, region, district, place, or the path of a GeoJSON file
	Every Every    // with Input.ByUser, an author counts once in each period in which they post
	Word  []string // also count the documents that hold any of these words or phrases
}

// Counter is one count on its way.
type Counter struct {
	Options
	locator   *locate.Locator
	partition *partition
	within    func(geo.Point) bool
	activity  *activity // nil unless authors are counted by period or word

	mutex    sync.Mutex
	ledger   ledger
	clerks   []*clerk
	spreader method.Spreader // the search that answered: a fit to the input makes another

	heard map[areaID]*voices
}

// New checks the options. The locator's Within limits the areas, and not the answers: what lies outside is counted as Elsewhere.
func New(l *locate.Locator, o Options) (c *Counter, err error) {
	if err := cmp.Or(o.Every.check(), checkModel(&l.Traits)); err != nil {
		return nil, err
	}
	c = &Counter{Options: o, ledger: ledger{}, heard: map[areaID]*voices{}, within: l.Within}
	asked := l.Options
	asked.Spread, asked.Within, asked.Top, asked.MinConfidence = true, nil, 0, 0
	if c.locator, err = l.NewLocator(asked); err != nil {
		return nil, err
	}
	c.spreader = c.locator.Search.(method.Spreader)
	if _, err := c.newMatcher(); err != nil {
		return nil, err
	}
	if c.partition, err = newPartition(o.By); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Counter) areaAt(p geo.Point) areaID {
	if c.within != nil && !c.within(p) {
		return elsewhere
	}
	return c.partition.at(p)
}

func checkModel(t *method.Traits) error {
	const needs = "counting sums the probabilities of countries, regions and towns, and "
	switch {
	case t.Levelled:
		return nil
	case t.Calibrated:
		return errors.New(needs + "a model of format version 1 has none: train it again with this release")
	case t.Sparse:
		return errors.New(needs + "this model had too few authors to tell them: train on more, or add them to the starter with geokde adapt")
	}
	return errors.New(needs + "a paper model has none: train an adaptive model")
}

// newMatcher returns nil where there are no words.
func (c *Counter) newMatcher() (*matcher, error) {
	if len(c.Word) == 0 {
		return nil, nil
	}
	return newMatcher(&c.locator.File.Settings.Recipe, c.Word)
}

// Read counts an input.
func (c *Counter) Read(ctx context.Context, in pipeline.Input) (corpus.Summary, error) {
	if in.Raw || len(in.Keep) > 0 {
		return corpus.Summary{}, option.Errorf("a count has no rows of posts for {Keep} or {Raw}: leave them out")
	}
	if in.Times = in.Times || c.Every != ""; in.ByUser && (c.Every != "" || len(c.Word) > 0) {
		matcher, _ := c.newMatcher() // New has checked the words
		c.activity = &activity{every: c.Every, matcher: matcher}
		pipeline.WatchPool(&in, c.activity.add)
	}
	counting := pipeline.NewStage(ctx, "count")
	return pipeline.Run(ctx, c.locator, in, func() pipeline.Finish[[]voice] {
		clerk := c.newClerk(!in.ByUser)
		return func(b *pipeline.Batch[[]voice]) {
			counting.Enter()
			clerk.enter(b)
		}
	}, func(b *pipeline.Batch[[]voice]) error {
		for _, v := range b.Made {
			if c.heard[v.area] == nil {
				c.heard[v.area] = new(voices)
			}
			user := b.Docs[v.doc].User
			c.heard[v.area].add(user, xxhash.Sum64(user), int64(v.mass))
		}
		return nil
	})
}

// Counts returns the result of what was read.
func (c *Counter) Counts(byUser bool) (*Counts, error) {
	for _, k := range c.clerks {
		k.handIn()
	}
	if c.Every != "" && slices.Equal(c.ledger.periods(), []period{undated}) {
		return nil, errors.New("no post has a time, so there are no periods: name the column with --time-field")
	}
	counts := &Counts{options: c.Options, partition: c.partition, ledger: c.ledger, spreader: c.spreader, byUser: byUser}
	err := c.locator.File.Use(func() error {
		counts.portions = apportion(c.locator, c.partition, c.within)
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := newSheet()
	for s, from := range c.ledger {
		all.addSheet(from)
		if counts.Total += from.documents; c.Every != "" && s.period == undated {
			counts.Undated += from.documents
		}
	}
	s := counts.newSettler()
	s.add(all)
	expected := func(id areaID) float64 { return s.tally(id).expected }
	counts.Unknown, counts.Elsewhere, counts.Accounts = int64(expected(unknown)), expected(elsewhere), loudAccounts(c.heard, expected, c.partition)
	return counts, nil
}
